package benchmarks

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/launch/kubernetes"
	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
	"github.com/emulator/emulator/server/servertest"
)

// BenchmarkKubernetes sets the time from a cluster's first connection to its list of three nodes beside that
// until a bare etcd and kube-apiserver are ready. The programs must be in $KUBEBUILDER_ASSETS.
func BenchmarkKubernetes(b *testing.B) {
	backEnd, err := kubernetes.Find()
	if err != nil || os.Getenv("KUBEBUILDER_ASSETS") == "" {
		b.Skipf("set KUBEBUILDER_ASSETS: %v", err)
	}
	results := figures{}
	for b.Loop() {
		first, bare := firstAnswer(b, backEnd).Seconds(), bareStart(b).Seconds()
		results.add("first-answer/bare", first/bare)
		results.add("bare-s", bare)
	}
	results.report(b)
}

func answers(proxy *url.URL, address string) bool {
	transport := &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
	request, _ := http.NewRequest(http.MethodGet, "https://"+address, nil)
	request.Header.Set("Authorization", "Bearer "+identity.Token)
	response, err := transport.RoundTrip(request)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

func firstAnswer(b *testing.B, backEnd *server.Kubernetes) time.Duration {
	const clusters = "/v1/projects/p/locations/us-central1/clusters"
	emulator := servertest.StartWith(b, server.Options{Kubernetes: backEnd})
	defer emulator.Close()
	gke := apitest.New(b, emulator, "container")
	gke.Do("POST", clusters, `{"cluster": {"name": "c", "initialNodeCount": 1}}`)
	endpoint, began := gke.Get(clusters+"/c").Get("endpoint").Text, time.Now()
	if !answers(&url.URL{Scheme: "http", Host: emulator.Addr()}, endpoint+"/api/v1/nodes") {
		b.Fatal("the cluster does not answer")
	}
	return time.Since(began)
}

// bareStart gives etcd the same quick election as the emulator does.
func bareStart(b *testing.B) time.Duration {
	folder, address := b.TempDir(), freeAddress(b)
	_, port, _ := net.SplitHostPort(address)
	key, noKey := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	der, noDER := x509.MarshalECPrivateKey(key)
	if err := errors.Join(noKey, noDER,
		os.WriteFile(filepath.Join(folder, "key"), pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}), 0o600),
		os.WriteFile(filepath.Join(folder, "tokens"), []byte(identity.Token+",u,u,system:masters"), 0o600),
	); err != nil {
		b.Fatal(err)
	}
	store, began := "http://"+freeAddress(b), time.Now()
	for _, line := range []string{
		"etcd --heartbeat-interval 10 --election-timeout 100 --listen-peer-urls http://127.0.0.1:0 --listen-client-urls " + store + " --advertise-client-urls " + store,
		"kube-apiserver --cert-dir . --bind-address 127.0.0.1 --advertise-address 192.0.2.1 --authorization-mode RBAC --token-auth-file tokens " +
			"--service-account-issuer i --service-account-key-file key --service-account-signing-key-file key --secure-port " + port + " --etcd-servers " + store,
	} {
		words := strings.Fields(line)
		p := process{Cmd: exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), words[0]), words[1:]...)}
		if p.Dir = folder; p.Start() != nil {
			b.Fatalf("%s does not start", words[0])
		}
		defer p.stop()
	}
	for ; !answers(nil, address+"/readyz"); time.Sleep(25 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			b.Fatal("the bare kube-apiserver does not get ready")
		}
	}
	return time.Since(began)
}
