package trial

import (
	"encoding/json"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/emulator/emulator/internal/triage/intent"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

func TestFieldOf(t *testing.T) {
	for attribute, want := range map[string]string{
		"google_dataproc_cluster cluster_config[0].preemptible_worker_config[0].num_instances": "config.secondaryWorkerConfig.numInstances",
		"google_dataproc_cluster cluster_config[0].master_config[0].machine_type":              "config.masterConfig.machineTypeUri",
		"google_dataproc_cluster cluster_config[0].initialization_action[1].script":            "config.initializationActions[1].executableFile",
		"google_dataproc_cluster graceful_decommission_timeout":                                "",
		"google_container_cluster dns_config[0].cluster_dns":                                   "networkConfig.dnsConfig.clusterDns",
		"google_container_cluster enable_shielded_nodes":                                       "shieldedNodes.enabled",
		"google_container_cluster enable_l4_ilb_subsetting":                                    "networkConfig.enableL4ilbSubsetting",
		"google_container_cluster cluster_autoscaling[0].enabled":                              "autoscaling.enableNodeAutoprovisioning",
		"google_container_cluster deletion_protection":                                         "",
		"google_container_node_pool node_config[0].taint[0].key":                               "config.taints[0].key",
		"google_container_node_pool max_pods_per_node":                                         "maxPodsConstraint.maxPodsPerNode",
	} {
		kind, path, _ := strings.Cut(attribute, " ")
		if got := fieldOf((&resource{address: kind + ".x"}).message(), jsontree.ParsePath(path)).String(); got != want {
			t.Errorf("%s is %q, want %q", attribute, got, want)
		}
	}
}

func TestSentIn(t *testing.T) {
	for _, c := range []struct {
		request, field, want string
		isCreate             bool
	}{
		{`{"cluster": {"a": {"b": false}}}`, "a.b", "false", true},
		{`{"cluster": {"master": {"size": 1}}}`, "worker.size", "", true},
		{`{"update": {"desiredDnsConfig": {"scope": "x"}}}`, "networkConfig.dnsConfig.scope", "x", false},
		{`{"labels": {"labels": {"a": "b"}}}`, "config.labels.a", "b", false},
		{`{"gvnic": {"enabled": true}}`, "config.gcfsConfig.enabled", "", false},
	} {
		if got := sentIn(jsontree.MustParse(c.request), jsontree.ParsePath(c.field), c.isCreate); got.Text != c.want {
			t.Errorf("%s in %s is %s, want %q", c.field, c.request, got, c.want)
		}
	}
}

func TestDifferences(t *testing.T) {
	for change, want := range map[string]string{
		`"actions": ["update"], "before": {"a": [{"b": 1, "c": ""}], "d": false}, "after": {"a": [{"b": 2}], "d": null}`:                             "a.b",
		`"actions": ["update"], "before": {"a": [{"b": 1}], "id": "x"}, "after": {"a": []}, "after_unknown": {"id": true}`:                           "a.b",
		`"actions": ["update"], "before": {"a": [{"b": false}]}, "after": {"a": []}`:                                                                 "a",
		`"actions": ["update"], "before": {"m": {"a": "1"}}, "after": {"m": {"a": "1"}}, "after_unknown": {"m": {"b": true}}`:                        "m",
		`"actions": ["delete", "create"], "before": {"a": [{"b": 1}], "c": 1}, "after": {"a": [{"b": 2}], "c": 2}, "replace_paths": [["a", 0, "b"]]`: "a.b",
	} {
		var parsed tfjson.Change
		if err := json.Unmarshal([]byte("{"+change+"}"), &parsed); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, d := range differences(&parsed) {
			got = append(got, spell(d.path))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %s", change, got, want)
		}
	}
}

// plannedFor explains a plan that replaces one batch.
func plannedFor(t *testing.T, r *resource, change string) []Sign {
	r.address = "google_dataproc_batch.b"
	planned := &tfjson.ResourceChange{Address: r.address, Type: typeOf(r.address), Mode: tfjson.ManagedResourceMode}
	if err := json.Unmarshal([]byte(`{"actions": ["delete", "create"], `+change+"}"), &planned.Change); err != nil {
		t.Fatal(err)
	}
	return new(Trial).planned(&tfjson.Plan{ResourceChanges: []*tfjson.ResourceChange{planned}}, map[string]*resource{r.address: r})
}

func TestAnEntryThatIsLeftOutIsNotPutDownToTheRuleThatAddsOthers(t *testing.T) {
	create := server.Exchange{Method: "CreateBatch", Sent: []byte(`{"batch": {}}`), Findings: []server.Finding{{Rule: "adds", Field: "labels", Stored: []byte(`{"goog": "x"}`)}}}
	r := &resource{
		Resource: intent.Resource{Value: jsontree.MustParse(`{"labels": {"a": ""}}`)}, stored: jsontree.MustParse(`{"labels": {"goog": "x"}}`), writes: []server.Exchange{create},
	}
	signs := plannedFor(t, r, `"before": {"effective_labels": {"goog": "x"}}, "after": {"effective_labels": {"a": ""}}, "replace_paths": [["effective_labels"]]`)
	if len(signs) != 1 || signs[0].Fault != LeftOut || signs[0].Rule != "" || signs[0].Stored.Exists() {
		t.Errorf("got %+v", signs)
	}
}

func TestAnIDWithNoNameIsTheOnlyCause(t *testing.T) {
	r := &resource{state: jsontree.MustParse(`{"id": "projects/p/locations/l/batches/"}`)}
	signs := plannedFor(t, r, `"before": {"a": ""}, "after": {"a": "x"}, "replace_paths": [["a"]]`)
	if len(signs) != 1 || signs[0].Attribute != "" || !strings.Contains(signs[0].Provider, "an id with no name") {
		t.Errorf("got %+v", signs)
	}
}

func TestWhatCountsAsMissing(t *testing.T) {
	for name, c := range map[string]struct {
		configured, state, stored string
		want                      bool
	}{
		"stored":                  {`{"description": "some text"}`, `{}`, `{"description": "some text"}`, false},
		"never sent":              {`{"description": "some text"}`, `{"description": "some text"}`, `{}`, true},
		"in another field":        {`{"description": "some text"}`, `{}`, `{"other": "some text"}`, false},
		"respelled":               {`{"network": "vpc"}`, `{}`, `{"network": "projects/p/global/networks/vpc"}`, false},
		"a zero":                  {`{"enable_tpu": false}`, `{}`, `{}`, false},
		"a false that is true":    {`{"enable_tpu": false}`, `{"enable_tpu": true}`, `{"enableTpu": true}`, true},
		"not worked out":          {`{"description": null}`, `{}`, `{}`, false},
		"only the provider's own": {`{"deletion_protection": true}`, `{}`, `{}`, false},
	} {
		r := &resource{
			address: "google_container_cluster.c", Resource: intent.Resource{Value: jsontree.MustParse(c.configured)},
			state: jsontree.MustParse(c.state), stored: jsontree.MustParse(c.stored),
		}
		path := jsontree.Path{{Key: r.Value.Members[0].Key}}
		if got := r.isMissing(path); got != c.want {
			t.Errorf("%s: missing is %t", name, got)
		}
		if r.Ignored = []jsontree.Path{path}; r.isMissing(path) {
			t.Errorf("%s: it is missing though its changes are ignored", name)
		}
	}
}
