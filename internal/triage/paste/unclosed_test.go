package paste_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestABodyThatIsNeverClosedHidesNothing(t *testing.T) {
	const (
		want     = `{"clusterName":"next","config":{}}`
		begun    = "{\n  \"clusterName\": \"cut\",\n  \"config\": {\n    \"gceClusterConfig\": {"
		provider = "2024-01-02T03:04:05.678Z [DEBUG] provider.terraform-provider-google_v5.0.0: "
	)
	unclosed := map[string]string{
		"after a brace":     create + begun,
		"after a key":       create + begun + `"zoneUri":`,
		"after a value":     create + begun + `"zoneUri": "z"`,
		"in a list":         create + begun + `"tags": ["a",`,
		"in a string":       create + begun + `"zoneUri": "us-`,
		"in a long string":  create + begun + `"zoneUri": """us-`,
		"on one line":       create + `{"clusterName": "cut", "config": {`,
		"in a provider log": prefixed(provider)(create + begun),
		"without a URL":     begun,
		"a list, no URL":    begun + `"tags": [`,
		"proto text":        "cluster_name: \"cut\"\nconfig {\n  gce_cluster_config {\n    zone_uri:",
		"from gcloud":       "uri: " + clusters + "\nmethod: POST\n== body start ==\n" + begun,
		"curl's quote":      "curl " + clusters + " -d '" + begun,
		"a here-document":   "curl " + clusters + " -d @- <<END\n" + begun,
		"a Go map":          pulumi + "map[clusterName:cut config:map[",
	}
	following := map[string]string{
		"a dump":     create + want,
		"curl":       "curl " + clusters + " -d '" + want + "'",
		"gcloud":     "uri: " + clusters + "\nmethod: POST\n== body start ==\n" + want,
		"a Go map":   pulumi + "map[clusterName:next config:map[]]",
		"plain JSON": want,
	}
	for first, cut := range unclosed {
		for second, whole := range following {
			for layout, text := range map[string]string{
				"next line": cut + "\n" + whole, "a gap": cut + "\n\n" + whole, "indented": prefixed("    ")(cut + "\n" + whole),
			} {
				t.Run(first+"/"+second+"/"+layout, func(t *testing.T) {
					found := mustRead(t, text)
					if len(found.Requests) != 1 || body(found.Requests[0]) != want || len(found.Warnings) != 1 ||
						!strings.Contains(fmt.Sprint(found.Warnings), "truncated") {
						t.Errorf("%d requests, the first %s; warnings %v", len(found.Requests), body(found.Requests[0]), found.Warnings)
					}
				})
			}
		}
	}
}

func TestOtherThingsThatAreNeverClosedHideNothing(t *testing.T) {
	const want = `{"clusterName":"next"}`
	const curl = "curl " + clusters + " -d '" + want + "'"
	check(t, body, map[string]reading{
		"an answer":         {ok + "{\n  \"name\":\n" + create + want, want},
		"another API's":     {"POST https://compute.googleapis.com/compute/v1/projects/p/global/networks\n{\"name\":\n" + create + want, want},
		"a continued curl":  {"curl https://example.com \\\n" + curl, want},
		"cmd.exe's caret":   {"curl https://example.com ^\n" + curl, want},
		"an assigned quote": {"NOTE='it\n" + curl, want},
	})
}

func TestAScriptInAWholeBodyIsNoRequest(t *testing.T) {
	const script = "curl -X DELETE " + clusters + "/c"
	check(t, requestLine, map[string]reading{
		"Python": {create + "{'config': {'gceClusterConfig': {'metadata': {'run': '''\n" + script + "\n'''}}}}", "POST " + clusters[len("https://"):]},
	})
}
