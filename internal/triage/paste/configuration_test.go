package paste_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/triage/paste"
)

var configurations = map[string]string{
	"a fragment":            "cluster_config {\n  gce_cluster_config {\n    shielded_instance_config {\n      enable_vtpm = false\n    }\n  }\n}",
	"empty blocks first":    "master_config {}\nworker_config {}\nsoftware_config {\n  image_version = \"2.2\"\n}",
	"comments and dots":     "cluster_config {\n  # zone: any\n  ...\n  master_config {\n    disk_config {\n      ...\n      num_local_ssds = 1\n    }\n  }\n}",
	"never closed":          "cluster_config {\n  master_config {\n    disk_config {\n      num_local_ssds = 1",
	"a dynamic block":       "cluster_config {\n  master_config {}\n  dynamic \"worker_config\" {\n    content {}\n  }\n}",
	"named like a request":  "node_pool {\n  management {}\n  autoscaling {\n    max_node_count = 3\n  }\n}",
	"in a sentence":         "I set `cluster_config { master_config { disk_config { num_local_ssds = 1 } } }` and applied.",
	"a module's variable":   "settings = {\n  region = \"us-east4\"\n  sizes = {\n    master_config: {num_instances: 1},\n    worker_config: {num_instances: 2}\n  }\n}",
	"a plan":                "  + resource \"google_dataproc_cluster\" \"c\" {\n      + cluster_config {\n          + master_config {}\n        }\n    }",
	"a part of a plan":      "  ~ cluster_config {\n        master_config {\n            disk_config {\n              ~ num_local_ssds = 1 -> 2\n            }\n        }\n    }",
	"a plan of 0.11":        "-/+ google_dataproc_cluster.c (new resource required)\n      cluster_config.0.master_config.#: \"1\" => \"1\"",
	"a plan as JSON":        `{"resource_changes": [{"type": "google_dataproc_cluster", "change": {"after": {"cluster_config": [{"master_config": [{"num_instances": 1}]}]}}}]}`,
	"a .tf.json":            `{"resource": {"google_container_cluster": {"c": {"name": "c", "initial_node_count": 1}}}}`,
	"TypeScript":            "new gcp.container.Cluster(\n  \"c\",\n  {\n    name: \"c\",\n    initialNodeCount: 1,\n    nodeConfig: {\n      diskSizeGb: 20\n    }\n  }\n);",
	"Python":                "c = gcp.dataproc.Cluster(\"c\",\n    cluster_config={\n        \"master_config\": {\"num_instances\": 1},\n    })",
	"Python's short import": "from pulumi_gcp import dataproc\n\ndataproc.Cluster(\"c\", cluster_config={\"master_config\": {\"num_instances\": 1}})",
	"Pulumi's preview":      "    ~ gcp:dataproc/cluster:Cluster: (update)\n      ~ clusterConfig: {\n            masterConfig: {\n                numInstances: 1\n            }\n        }",
	"Pulumi's YAML":         "resources:\n  c:\n    type: gcp:container:Cluster\n    properties:\n      name: c\n      initialNodeCount: 1",
}

func layouts(text string) map[string]string {
	laidOut := map[string]string{"plain": text, "fenced": "```\n" + text + "\n```", "quoted": prefixed("> ")(text)}
	if !strings.HasPrefix(text, "resources:") { // YAML has nothing but its indentation
		laidOut["flattened"] = regexp.MustCompile(`(?m)^ +`).ReplaceAllString(text, "")
	}
	return laidOut
}

func TestAConfigurationIsNoBody(t *testing.T) {
	for name, configuration := range configurations {
		for layout, text := range layouts(configuration) {
			t.Run(name+"/"+layout, func(t *testing.T) {
				if _, err := read("It fails.\n\n" + text + "\n"); !errors.Is(err, paste.ErrNoRequest) || !strings.Contains(err.Error(), "emulator repro") {
					t.Errorf("error %v", err)
				}
			})
		}
	}
}

func TestARequestAfterAConfigurationIsRead(t *testing.T) {
	const want = `{"clusterName":"sent","config":{}}`
	for name, configuration := range configurations {
		for layout, text := range layouts(configuration) {
			for notation, request := range map[string]string{
				"a dump": create + want, "JSON": want, "YAML": "It sent this.\n\nclusterName: sent\nconfig: {}", "proto text": "cluster_name: \"sent\"\nconfig {}",
			} {
				t.Run(name+"/"+layout+"/"+notation, func(t *testing.T) {
					if found := mustRead(t, text+"\n\n"+request); len(found.Requests) != 1 || body(found.Requests[0]) != want || found.Warnings != nil {
						t.Errorf("%d requests, the first %s; warnings %v", len(found.Requests), body(found.Requests[0]), found.Warnings)
					}
				})
			}
		}
	}
}

func TestWhatOnlyResemblesAConfiguration(t *testing.T) {
	const want = `{"config":{"workerConfig":{}}}`
	check(t, body, map[string]reading{
		"proto text without values": {"config {\n  worker_config {}\n}", want},
		"a block of JavaScript":     {"try {\n  cluster = {config: {workerConfig: {}}};\n}", want},
		"a function":                {"function make() {\n  cluster = {config: {workerConfig: {}}};\n}", want},
		"an empty dictionary":       {"my_labels = {}\nmy_cluster = {'config': {'worker_config': {}}}", want},
	})
}

func TestOnlyATextWithoutRequestsIsErrNoRequest(t *testing.T) {
	for text, want := range map[string]bool{"": true, "It fails.": true, "cluster_config {\n  master_config {\n    disk_config {}\n  }\n}": true, create + "{": false} {
		if _, err := read(text); err == nil || errors.Is(err, paste.ErrNoRequest) != want || strings.Contains(err.Error(), "emulator repro") {
			t.Errorf("%q: error %v", text, err)
		}
	}
}
