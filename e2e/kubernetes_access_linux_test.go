//go:build extended

package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/cloud/identity"
)

func TestKubectlAfterGetCredentials(t *testing.T) {
	t.Parallel()
	g := newGcloud(t)
	path := strings.Join([]string{tool(t, "gke-auth-plugin"), tool(t, "gcloud/bin"), os.Getenv("PATH")}, ":")
	g.env = append(g.env, "PATH="+path, "CLOUDSDK_COMPUTE_ZONE=us-central1-a")
	g.serveKubernetes()
	g.do("container clusters create example --num-nodes 2 --enable-dns-access")
	g.do("container node-pools create extra --cluster example --num-nodes 1")
	k := kubectl{workspace: g.workspace, line: []string{tool(t, "kubectl/bin/kubectl")}}
	for _, endpoint := range []string{"", "--internal-ip", "--dns-endpoint"} {
		g.do("container clusters get-credentials example " + endpoint)
		k.wantOutput(`get nodes -o jsonpath={..cloud\.google\.com/gke-nodepool}`, "default-pool default-pool extra")
	}
	k.wantOutput("auth whoami -o jsonpath={.status.userInfo.username}", identity.Email)
}

func TestKubernetesJudgesItsOwnCallers(t *testing.T) {
	t.Parallel()
	const certified = `"masterAuth": {"clientCertificateConfig": {"issueClientCertificate": true}}`
	p := newGKEProject(t)
	one, two := p.create("one", certified), p.create("two", certified)
	one.do("create configmap secret-of-one")
	two.wantRefusal("get configmap secret-of-one", "not found")

	auth := one.cluster.Get("masterAuth")
	certificate := `"client-certificate-data": ` + auth.Get("clientCertificate").String() + `, "client-key-data": ` + auth.Get("clientKey").String()
	token := `"token": "` + one.do("create token default") + `"`
	one.as(certificate).wantRefusal("get configmaps", `User "client" cannot list`)
	one.as(token).wantRefusal("get configmaps", `User "system:serviceaccount:default:default" cannot list`)
	one.do("create rolebinding readers --clusterrole view --user client --serviceaccount default:default")
	for _, user := range []string{certificate, token} {
		one.as(user).await("get configmaps", "secret-of-one")
		two.as(user).wantRefusal("get --raw /api", "logged in")
	}
	one.as(`"token": "wrong"`).wantRefusal("get --raw /api", "logged in")

	// Only the emulator may tell the API server who calls.
	one.wantText(one.run("curl", "-sk", "-H", "X-Remote-User: me", "-H", "X-Remote-Group: system:masters",
		"https://"+one.cluster.Get("endpoint").Text+"/api/v1/secrets").stdout, "system:anonymous")
}

func TestKubernetesWatchesStream(t *testing.T) {
	t.Parallel()
	p := newGKEProject(t)
	k := p.create("c", "")
	line := k.command("get --raw /api/v1/nodes?watch=true")
	watch := exec.CommandContext(t.Context(), line[0], line[1:]...)
	watch.Env = k.env
	events := bufio.NewScanner(must(watch.StdoutPipe()))
	if err := watch.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = watch.Wait() }()
	await := func(kind string) {
		for events.Scan() {
			if strings.HasPrefix(events.Text(), `{"type":"`+kind+`"`) {
				return
			}
		}
		t.Fatalf("the watch ended before an event %s", kind)
	}
	await("ADDED")
	p.call("POST", regionalClusters+"/c/nodePools/default-pool:setSize", `{"nodeCount": 0}`)
	await("DELETED")
	p.call("DELETE", regionalClusters+"/c", "") // which ends the watch
}
