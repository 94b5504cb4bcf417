package servertest

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/launch/kubernetes"
	"github.com/emulator/emulator/server"
)

// Kubernetes returns the value of Options.Kubernetes. It fails the test unless etcd, kube-apiserver,
// kube-controller-manager and kube-scheduler are in $KUBEBUILDER_ASSETS or on PATH.
func Kubernetes(t testing.TB) *server.Kubernetes {
	t.Helper()
	found, err := kubernetes.Find()
	if err != nil {
		t.Fatalf("finding Kubernetes: %v", err)
	}
	return found
}

const kubeconfig = `{"apiVersion": "v1", "kind": "Config", "current-context": "emulator",
	"clusters": [{"name": "emulator", "cluster": {"server": %q, "certificate-authority-data": %q, "proxy-url": %q}}],
	"users": [{"name": "emulator", "user": {"token": %q}}],
	"contexts": [{"name": "emulator", "context": {"cluster": "emulator", "user": "emulator"}}]}`

// Kubeconfig returns all that a Kubernetes client needs to administer the cluster projects/P/locations/L/clusters/C.
func (e *Emulator) Kubeconfig(cluster string) []byte {
	e.t.Helper()
	response, err := e.client.Get(e.URL() + "/container/v1/" + cluster)
	if err != nil {
		e.t.Fatalf("reading %s: %v", cluster, err)
	}
	defer func() { _ = response.Body.Close() }()
	var read struct {
		Endpoint   string
		MasterAuth struct{ ClusterCACertificate []byte }
		Error      struct{ Message string }
	}
	if err := json.NewDecoder(response.Body).Decode(&read); err != nil || response.StatusCode != http.StatusOK {
		e.t.Fatalf("reading %s: %s: %s", cluster, response.Status, read.Error.Message)
	}
	// The proxy's CA signs the endpoint of a cluster that has only the DNS one.
	public, err := e.CACertificate()
	if err != nil {
		e.t.Fatalf("making the emulator's CA: %v", err)
	}
	roots := base64.StdEncoding.EncodeToString(append(read.MasterAuth.ClusterCACertificate, public...))
	return fmt.Appendf(nil, kubeconfig, "https://"+read.Endpoint, roots, e.URL(), identity.Token)
}
