package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emulator/emulator/server"
)

// listed returns one field of each item in a control route's list.
func (r rig) listed(route, list, field string) string {
	var values []string
	for _, item := range r.control.Get("/_emulator/" + route).Get(list).Items {
		values = append(values, item.Get(field).Text)
	}
	return strings.Join(values, " ")
}

func TestTheJournalCanBeSearched(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "etl", "labels": {"team": "billing"},
		"config": {"gceClusterConfig": {"serviceAccountScopes": ["https://www.googleapis.com/auth/pubsub"]}}}`)
	r.dataproc.Try("PATCH", clusters+"/etl?updateMask=config", `{}`)
	r.control.Do("POST", "/_emulator/faults", `{"preset": "zone-out-of-capacity"}`)
	r.dataproc.Do("POST", otherClusters, `{"clusterName": "doomed"}`)
	r.dataproc.Try("GET", clusters+"/none", "")
	r.dataproc.Do("POST", clusters, `{"clusterName": "plain"}`)
	for query, sequences := range map[string]string{
		"outcome=refused": "2 4", "outcome=refused&writes=true": "2", "outcome=failed": "3", "outcome=succeeded&last=1": "5",
		"kind=changed": "1", "kind=defaulted&last=2": "3 5", "kind=defaulted&project=p&before=5": "1",
		"search=BILLING": "1", "search=service_account_scopes": "1", "search=required-scopes+etl": "1", "search=fieldmask+400": "2",
		"search=enough+resources": "3", "search=billing+doomed": "", "search=gce_cluster_config.service_account_scopes": "1",
		`search="projects/p/regions/us-central1/clusters/etl"`: "1 2", `search="projects/p/regions/us-central1/clusters/et"`: "",
		"before=4&last=2": "2 3", "after=2&before=4": "3", "after=4&before=2": "",
	} {
		if got := r.listed("journal?"+query, "exchanges", "sequence"); got != sequences {
			t.Errorf("%s picks %q, want %q", query, got, sequences)
		}
	}
	r.control.Get("/_emulator/journal?brief=true").Has(want{
		"exchanges[0].kinds": `["changed", "defaulted"]`, "exchanges[0].sent": "", "exchanges[0].stored": "", "exchanges[0].findings": "",
	})
	r.control.Get("/_emulator/overview").Has(want{
		"projects": `["p", "q"]`, "requests.writes": `{"succeeded": 2, "refused": 1, "failed": 1}`, "requests.reads.refused": "1", "requests.newest": "5",
	})
	r.control.Get("/_emulator/overview?project=q").Has(want{"projects": `["p", "q"]`, "requests.newest": "3"})
}

func TestTheJournalSaysWhenAnOperationFails(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "late", "config": {"masterConfig":
		{"machineTypeUri": "n4-standard-4", "diskConfig": {"bootDiskType": "pd-standard"}}}}`)
	r.control.Do("POST", "/_emulator/faults", `{"failOperation": {"message": "No luck."}, "times": 2}`)
	_, err := r.call(t.Context(), "ClusterController/CreateCluster", newCluster)
	check(t, err)
	r.dataproc.Try("POST", clusters, `{"clusterName": "c"}`).Refused(409, "")
	r.dataproc.Do("POST", clusters, `{"clusterName": "well"}`)
	r.control.Do("POST", "/_emulator/faults", `{"failJob": {"message": "Exit 1."}}`)
	r.dataproc.Do("POST", region+"/jobs:submit", `{"job": {"placement": {"clusterName": "well"}, "sparkJob": {"mainClass": "Main"}}}`)
	journal := r.control.Get("/_emulator/journal").Has(want{
		"exchanges[1].operationError": `"No luck."`, "exchanges[2].operationError": "", "exchanges[3].operationError": "",
		"exchanges[4].operationError": `"Exit 1."`,
	})
	if got := journal.At("exchanges[0].operationError").Text; !strings.Contains(got, "pd-standard") {
		t.Errorf("a disk that the machine cannot have fails the operation with %q", got)
	}
}

func TestOnlyTheRunTellsTwoEmulatorsApart(t *testing.T) {
	first, second := start(t), start(t)
	run := func(r rig) string { return r.control.Get("/_emulator/overview").Get("run").Text }
	before := run(first)
	if first.Reset(server.AllProjects); run(first) != before || run(second) == before {
		t.Errorf("the runs are %s, after a reset %s, and of another emulator %s", before, run(first), run(second))
	}
}

func TestResourcesCanBeFoundPastTheListsLimit(t *testing.T) {
	r := start(t)
	for i := range 1001 {
		r.dataproc.Do("POST", region+"/autoscalingPolicies", fmt.Sprintf(`{"id": "policy-%04d", "workerConfig": {"maxInstances": 3},
			"basicAlgorithm": {"yarnConfig": {"gracefulDecommissionTimeout": "1s"}}}`, i))
	}
	r.gke.Do("POST", gkeClusters, `{"cluster": {"name": "web", "nodePools": [{"name": "small"}, {"name": "large"}]}}`)
	web := strings.TrimPrefix(gkeClusters, "/v1/") + "/web"
	r.control.Get("/_emulator/resources?brief=true").Has(want{"truncated": "true", "resources[1000]": "", "resources[0].value": ""})
	r.control.Get("/_emulator/resources?search=policy-").Has(want{"truncated": "true", "resources[1000]": ""})
	r.control.Get("/_emulator/resources?search=policy-1000").Has(want{"truncated": "false", "resources[0].value.id": `"policy-1000"`})
	for query, kinds := range map[string]string{
		"search=gke.": "gke.cluster", "search=gke.&pools=true": "gke.cluster gke.node-pool gke.node-pool",
		"name=" + web + "&pools=true": "gke.cluster", "name=" + web + "/nodePools/gone&pools=true": "",
	} {
		if got := r.listed("resources?"+query, "resources", "kind"); got != kinds {
			t.Errorf("%s lists %q, want %q", query, got, kinds)
		}
	}
	r.control.Get("/_emulator/resources?pools=true&brief=true&name=" + web + "/nodePools/large").Has(want{"resources[0].state": `"RUNNING"`})
}

func TestTheVerdictHidesSecretsAndNamesAConfiguration(t *testing.T) {
	r := start(t)
	verdict := r.control.Do("POST", "/_emulator/replay?verdict=true",
		"POST "+clusters+` {"clusterName": "c", "config": {"softwareConfig": {"properties": {"hive:db.password": "hunter2"}}}}`)
	if text := verdict.Has(want{"steps[0].outcome": `"200 OK"`}).String(); strings.Contains(text, "hunter2") || !strings.Contains(text, "REDACTED") {
		t.Errorf("the verdict is %s", text)
	}
	r.control.Try("POST", "/_emulator/replay", "resource \"google_dataproc_cluster\" \"c\" {\n  name = \"c\"\n}").
		Refused(400, "emulator repro").Has(want{"error.details[0].reason": `"ONLY_CONFIGURATION"`})
}
