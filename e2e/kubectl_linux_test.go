//go:build extended

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// gkeProject is a project of an emulator that runs Kubernetes.
type gkeProject struct {
	*workspace
	served
}

func newGKEProject(t *testing.T) gkeProject {
	w := newWorkspace(t)
	return gkeProject{w, w.serveKubernetes()}
}

const regionalClusters = "/container/v1/projects/p/locations/us-central1/clusters"

func (p gkeProject) call(verb, path, body string) jsontree.Value {
	p.t.Helper()
	response := must(new(http.Transport).RoundTrip(must(http.NewRequest(verb, p.url+path, strings.NewReader(body)))))
	defer func() { _ = response.Body.Close() }()
	text := string(must(io.ReadAll(response.Body)))
	if response.StatusCode >= http.StatusMultipleChoices {
		p.t.Fatalf("%s %s: %s", verb, path, text)
	}
	answer, _ := jsontree.ParseRequest([]byte(text)) // some have no body
	return answer
}

// kubectl calls one cluster with the emulator's token.
type kubectl struct {
	*workspace
	cluster jsontree.Value
	line    []string
}

// create makes a cluster in two zones, with a node in each unless its members say otherwise.
func (p gkeProject) create(name, members string) kubectl {
	p.t.Helper()
	sent := jsontree.MustParse(`{"name": "` + name + `", "initialNodeCount": 1, "locations": ["us-central1-a", "us-central1-b"]}`)
	p.call("POST", regionalClusters, `{"cluster": `+sent.Patched(jsontree.MustParse("{"+members+"}")).String()+`}`)
	k := kubectl{workspace: p.workspace, cluster: p.call("GET", regionalClusters+"/"+name, "")}
	return k.as(`"token": "` + identity.Token + `"`)
}

// as returns a kubectl with the members of a kubeconfig's user.
func (k kubectl) as(user string) kubectl {
	config := k.write(fmt.Sprint("kubeconfig-", time.Now().UnixNano()), fmt.Sprintf(`{"current-context": "c", "users": [{"name": "c", "user": {%s}}],
		"clusters": [{"name": "c", "cluster": {"server": "https://%s", "certificate-authority-data": %s}}],
		"contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}]}`,
		user, k.cluster.Get("endpoint").Text, k.cluster.At("masterAuth.clusterCaCertificate")))
	k.line = []string{tool(k.t, "kubectl/bin/kubectl"), "--kubeconfig", config}
	return k
}

// command takes arguments that hold no spaces.
func (k kubectl) command(args string) []string { return slices.Concat(k.line, strings.Fields(args)) }

// do returns what a command prints, on one line.
func (k kubectl) do(args string) string {
	k.t.Helper()
	return strings.Join(strings.Fields(k.run(k.command(args)...).stdout), " ")
}

func (k kubectl) apply(manifest string) {
	k.t.Helper()
	k.do("apply -f " + filepath.Base(k.write("manifest.yaml", manifest)))
}

func (k kubectl) wantOutput(args, want string) {
	k.t.Helper()
	if got := k.do(args); got != want {
		k.t.Errorf("kubectl %s printed %q, want %q", args, got, want)
	}
}

func (k kubectl) wantRefusal(args string, parts ...string) {
	k.t.Helper()
	k.wantText(k.try(k.command(args)...).stderr, parts...)
}

// await runs a command until its output has a text.
func (k kubectl) await(args, part string) {
	k.t.Helper()
	eventually(k.t, "kubectl "+args+" prints "+part, func() bool {
		o := k.try(k.command(args)...)
		return strings.Contains(o.stdout+o.stderr, part)
	})
}
