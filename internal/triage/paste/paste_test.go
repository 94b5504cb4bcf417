package paste_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/emulator/emulator/fakes"
	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/paste"
)

var router = rest.NewRouter(fakes.APIs(inside.Key{}))

func read(text string) (*paste.Paste, error) { return paste.Read(strings.NewReader(text), router) }

const (
	clusters     = "https://dataproc.googleapis.com/v1/projects/p/regions/us-east4/clusters"
	create       = "POST " + clusters + "\n"
	pulumi       = `"` + clusters + `" `
	ok           = "HTTP/2.0 200 OK\n\n"
	listNetworks = `{"method": "GET", "url": "https://compute.googleapis.com/compute/v1/projects/p/global/networks"}`
)

func mustRead(t *testing.T, text string) *paste.Paste {
	t.Helper()
	found, err := read(text)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func wantError(t *testing.T, text, want string) {
	t.Helper()
	if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

// reading is a text, and a part of what it must give.
type reading struct{ text, want string }

// check compares one aspect of each text's only request.
func check(t *testing.T, aspect func(*paste.Request) string, cases map[string]reading) {
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			found := mustRead(t, tc.text)
			if got := aspect(found.Requests[0]); len(found.Requests) != 1 || got != tc.want {
				t.Errorf("%d requests, the first with\n%s, want\n%s", len(found.Requests), got, tc.want)
			}
		})
	}
}

func body(r *paste.Request) string { return r.Body.String() }

func requestLine(r *paste.Request) string {
	return strings.TrimSuffix(r.Method+" "+r.Host+r.Path+"?"+r.Values.Encode(), "?")
}

// forms returns the texts in testdata/forms whose names match a pattern.
func forms(t testing.TB, pattern string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../../testdata/forms/" + pattern + ".txt")
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[strings.TrimSuffix(filepath.Base(path), ".txt")] = string(text)
	}
	if len(texts) == 0 {
		t.Fatalf("no form matches %s", pattern)
	}
	return texts
}

func prefixed(prefix string) func(string) string {
	return func(text string) string { return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix) }
}

var wrappers = map[string]func(string) string{
	"plain":              func(text string) string { return text },
	"CRLF":               strings.NewReplacer("\n", "\r\n").Replace,
	"no-break":           strings.NewReplacer(" ", "\u00a0").Replace,
	"spaces at the ends": strings.NewReplacer("\r\n", " \t\r\n", "\n", " \n").Replace,
	"quoted":             prefixed("> > "),
	"indented":           prefixed("    "),
	"CI":                 prefixed("test\tRun it\t2024-01-02T03:04:05.6789012Z \x1b[36m"),
	"UTF-16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
	"issue": func(text string) string {
		return "### What happened\nIt's broken {again}.\n```hcl\nlabels = {\n  a = \"b\"\n}\n```\n```\n" + text + "\n```\nThanks!\n"
	},
	"issue as JSON": func(text string) string {
		encoded, _ := json.Marshal(map[string]string{"title": "It fails", "body": text})
		return string(encoded)
	},
}

func TestEveryFormInEveryWrapper(t *testing.T) {
	for name, text := range forms(t, "*") {
		var want struct {
			Requests []map[string]any
			Error    string
		}
		wanted, _ := os.ReadFile("../../../testdata/forms/" + name + ".want.json")
		if err := json.Unmarshal(wanted, &want); err != nil {
			t.Fatal(name, err)
		}
		for wrapper, wrap := range wrappers {
			t.Run(name+"/"+wrapper, func(t *testing.T) {
				if want.Error != "" {
					wantError(t, wrap(text), want.Error)
					return
				}
				found := mustRead(t, wrap(text))
				var got []map[string]any
				encoded, _ := json.Marshal(found.Requests)
				if err := json.Unmarshal(encoded, &got); err != nil {
					t.Fatal(err)
				}
				for i := range min(len(got), len(want.Requests)) {
					if want.Requests[i]["path"] == nil { // the form has none, so it is an assumption
						delete(got[i], "path")
					}
				}
				if diff := cmp.Diff(want.Requests, got); diff != "" {
					t.Errorf("requests (-want +got):\n%s", diff)
				}
			})
		}
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	const closing = `{"protoPayload": {"serviceName": "dataproc.googleapis.com",
		"methodName": "google.cloud.dataproc.v1.ClusterController.CreateCluster"}, "operation": {"last": true}}`
	for name, tc := range map[string]reading{
		"nothing":             {" \n", "the text is empty"},
		"prose":               {"It fails. See GET " + clusters + " for more.", "TF_LOG"},
		"other APIs":          {"GET https://compute.googleapis.com/compute/v1/projects/p/zones", "only calls to compute"},
		"another API's audit": {`{"serviceName": "iam.googleapis.com", "methodName": "google.iam.CreateRole"}`, "only calls to iam"},
		"a closing entry":     {closing, "the first entry of an operation does"},
		"a manifest":          {"apiVersion: v1\nkind: DataprocCluster\nspec:\n  config:\n    workerConfig: {}\n", "found no Dataproc"},
		"no body":             {"\n" + create, "line 2: the request has no body"},
		"none from gcloud":    {"uri: " + clusters + "\nmethod: POST\n", "line 1: the request has no body"},
		"none from curl":      {"curl -X POST " + clusters + ` -d "$BODY"`, "the body is in $BODY"},
		"none from a pipe":    {"jq . | curl -d @- " + clusters, "comes from standard input"},
		"a piped file":        {"cat body.json | curl -d @- " + clusters, "in the file body.json"},
		"an echo is no file":  {"echo '{}' | curl -d @body.json " + clusters, "in the file body.json"},
		"an elided part":      {create + "{\n \"clusterName\": \"c\",\n ...\n \"config\": {}\n}", "line 4: the body that starts on line 2 is"},
		"a snipped value":     {create + `{"config": <snip>}`, "stands for a part that was left out"},
		"no beginning":        {"\"clusterName\": \"c\",\n\"config\": {\"workerConfig\": {}}\n}", "its beginning is missing"},
		"an open long string": {create + `{"clusterName": """c` + "\n}", "it ends inside a string"},
		"elided YAML":         {"clusterName: c\nconfig:\n  workerConfig: {}\n  ...\nlabels: {}\n", "line 4: the body that starts on line 1"},
		"YAML that fails early": {
			"description: a\x00b\nname: c\nnodePools:\n- name: n\n  initialNodeCount: 1\n", "control characters are not allowed",
		},
		"YAML that fails late":  {"config:\n  workerConfig: {}\n  masterConfig: {}\n  tempBucket: a: b\n", "counting from there, yaml: line 4"},
		"a cut Go map":          {pulumi + "map[clusterName:c config:map[", "truncated"},
		"dots in a Go map":      {pulumi + "map[clusterName:c ...]", "truncated"},
		"a Go map without keys": {pulumi + "map[? ?]", "stands where a key belongs"},
		"an open quote":         {"curl " + clusters + " -d '{\n\"clusterName\":", "truncated"},
		"bad shell":             {"curl " + clusters + " -d )", "the curl command cannot be read"},
		"text after a body":     {"curl " + clusters + ` -d '{} {}'`, "stands where the end belongs"},
		"no method":             {`{"url": "` + clusters + `", "body": {"clusterName": "c", "config": {}}}`, "the request's method is"},
		"binary":                {"\x1f\x8b\x08" + strings.Repeat("\x00", 20), "not text"},
	} {
		t.Run(name, func(t *testing.T) { wantError(t, tc.text, tc.want) })
	}
}

func TestAFailedReadIsNoEndOfText(t *testing.T) {
	broken := io.MultiReader(strings.NewReader(create+"{}\n"), iotest.ErrReader(io.ErrClosedPipe))
	if _, err := paste.Read(broken, router); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("error %v", err)
	}
}

func TestWhatIsPassedOverIsWarnedOf(t *testing.T) {
	const whole = create + `{"clusterName": "c"}` + "\n"
	for name, tc := range map[string]reading{
		"a cut body":   {create + "{\n \"clusterName\": \"b\",\n" + whole, "not replayed: the body that starts on line 2 is truncated"},
		"a neighbour":  {listNetworks + "\n" + whole, "line 1: requests to other APIs, such as this one to compute, are not replayed"},
		"a short body": {create + "Content-Length: 900\n\n" + `{"clusterName": "c"}`, "far shorter than its Content-Length of 900"},
	} {
		t.Run(name, func(t *testing.T) {
			if found := mustRead(t, tc.text); len(found.Requests) != 1 || !strings.Contains(fmt.Sprint(found.Warnings), tc.want) {
				t.Errorf("%d requests, warnings %v", len(found.Requests), found.Warnings)
			}
		})
	}
}
