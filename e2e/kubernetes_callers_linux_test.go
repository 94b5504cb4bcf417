//go:build extended

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
	"github.com/emulator/emulator/server/servertest"
)

func TestKubernetesInAGoTest(t *testing.T) {
	t.Setenv("KUBEBUILDER_ASSETS", tool(t, "kubernetes/bin"))
	emulator := servertest.StartWith(t, server.Options{Kubernetes: servertest.Kubernetes(t)})
	const parent = "projects/p/locations/us-central1-a/clusters"
	w := newWorkspace(t)
	w.prefix = nil
	for name, endpoints := range map[string]string{
		"plain": `{}`, "dns": `{"ipEndpointsConfig": {"enabled": false}, "dnsEndpointConfig": {"allowExternalTraffic": true}}`,
	} {
		apitest.New(t, emulator, "container").Do("POST", "/v1/"+parent,
			`{"cluster": {"name": "`+name+`", "initialNodeCount": 1, "controlPlaneEndpointsConfig": `+endpoints+`}}`)
		config := w.write("kubeconfig", string(emulator.Kubeconfig(parent+"/"+name)))
		w.wantText(w.run(tool(t, "kubectl/bin/kubectl"), "--kubeconfig", config, "get", "nodes").stdout, "gke-"+name+"-default-pool")
	}
}

func TestKubernetesUnderCheck(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, latestProvider)
	m.env = append(m.env, "KUBEBUILDER_ASSETS="+tool(t, "kubernetes/bin"))
	for _, name := range []string{"kubernetes", "helm"} {
		if err := os.Symlink(tool(t, "provider-kubernetes/plugins/*/hashicorp/"+name), filepath.Join(m.mirror, "registry.terraform.io/hashicorp", name)); err != nil {
			t.Fatal(err)
		}
	}
	folder := must(filepath.Abs("../testdata/terraform/kubernetes"))
	m.want(m.check(folder), "cannot-tell", 2, "no Kubernetes API runs, use --kubernetes")
	m.want(m.check(folder, "--kubernetes"), "not-reproduced", 0)
}
