package kubernetes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/emulator/emulator/internal/cloud/clusterca"
	"github.com/emulator/emulator/internal/cloud/controlplane"
)

// etcd listens on sockets in the private folder. It wants their names to look like a host and a port.
const etcdSocket = "etcd:1"

// The headers in which the API server is told of a caller.
const userHeader, groupHeader = "X-Remote-User", "X-Remote-Group"

// egress sends whatever the API server would dial, but for etcd, to a socket that does not exist, and whose name its errors show.
const egress = `{"apiVersion": "apiserver.k8s.io/v1beta1", "kind": "EgressSelectorConfiguration", "egressSelections": [
	{"name": "cluster", "connection": {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": "the-emulator-runs-no-container"}}}},
	{"name": "controlplane", "connection": {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": "the-emulator-never-dials-out"}}}}]}`

const kubeconfig = `{"apiVersion": "v1", "kind": "Config", "current-context": "c",
	"clusters": [{"name": "c", "cluster": {"server": %q, "certificate-authority": "own.crt"}}],
	"users": [{"name": "c", "user": {"token": %q}}],
	"contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}]}`

// writeFiles fills the folder with what the arguments name.
func writeFiles(folder, url string, s secrets, ca *clusterca.CA) (err error) {
	for name, content := range map[string][]byte{
		"own.crt": s.certificate, "own.key": s.key, "ca.crt": ca.Certificate, "ca.key": ca.Key, "egress.json": []byte(egress),
		"tokens.csv": []byte(s.token + ",system:gke,system:gke,system:masters\n"), "kubeconfig": fmt.Appendf(nil, kubeconfig, url, s.token),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), content, 0o600))
	}
	return err
}

var etcdArguments = []string{
	"--data-dir=data", "--listen-client-urls=unix://" + etcdSocket, "--advertise-client-urls=unix://" + etcdSocket,
	"--listen-peer-urls=unix://etcd:2", "--initial-advertise-peer-urls=unix://etcd:2", "--initial-cluster=default=unix://etcd:2",
	"--heartbeat-interval=10", "--election-timeout=100", // a lone member still waits for an election
}

func apiServerArguments(cluster controlplane.Cluster, port int) []string {
	services := cluster.ServiceRange.String()
	if cluster.DualStack {
		services += ",2001:db8::/112" // reserved for documentation
	}
	return []string{
		"--etcd-servers=unix://" + etcdSocket, "--bind-address=127.0.0.1", "--secure-port=" + strconv.Itoa(port),
		"--advertise-address=" + cluster.Address.String(), "--service-cluster-ip-range=" + services,
		"--tls-cert-file=own.crt", "--tls-private-key-file=own.key", "--egress-selector-config-file=egress.json",

		"--authorization-mode=RBAC", "--token-auth-file=tokens.csv",
		"--requestheader-client-ca-file=own.crt", "--requestheader-username-headers=" + userHeader, "--requestheader-group-headers=" + groupHeader,
		"--service-account-issuer=" + cluster.Issuer, "--service-account-key-file=own.key", "--service-account-signing-key-file=own.key",

		"--allow-privileged", "--enable-admission-plugins=ExtendedResourceToleration", // as on GKE, a pod that asks for GPUs tolerates their taint
		"--watch-cache=false", // with an etcd before 3.4.31, the cache fails each watch that names no version
		// No container answers a webhook, and nodes are ready from the start.
		"--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook,TaintNodesByCondition",
	}
}

var schedulerArguments = []string{"--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false"}

var controllerManagerArguments = []string{
	"--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false", "--kube-api-qps=500", "--kube-api-burst=1000",
	"--service-account-private-key-file=own.key", "--root-ca-file=ca.crt", "--cluster-signing-cert-file=ca.crt", "--cluster-signing-key-file=ca.key",
	"--flex-volume-plugin-dir=plugins",   // or it makes one under /usr
	"--node-monitor-grace-period=87600h", // nodes send no heartbeat
}
