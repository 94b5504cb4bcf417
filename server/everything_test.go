package server_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/fakes"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/testkit/apitest"
)

// write is a valid request, and the path that reads what it made.
type write struct {
	api, verb, path, body string
	read                  string
	takes                 string // the operation time
}

const (
	sparkStep = `"jobs": [{"stepId": "one", "sparkJob": {"mainClass": "a.B"}}]`
	onItem    = `"placement": {"clusterSelector": {"clusterLabels": {"team": "data"}}}`
)

// everything leaves an object of every kind, and an event of every kind that can be pending.
var everything = []write{
	{api: "dataproc", verb: "POST", path: region + "/autoscalingPolicies", read: region + "/autoscalingPolicies/item", body: `{"id": "item",
		"workerConfig": {"maxInstances": 4}, "basicAlgorithm": {"sparkStandaloneConfig": {"gracefulDecommissionTimeout": "60s", "scaleUpFactor": 1, "scaleDownFactor": 0.5}}}`},
	{api: "dataproc", verb: "POST", path: clusters + "?requestId=first", read: clusters + "/item", body: `{"clusterName": "item", "labels": {"team": "data", "empty": ""},
		"config": {"diagnosticBucket": "rest-only", "lifecycleConfig": {"autoDeleteTtl": "86400s"},
		"auxiliaryNodeGroups": [{"nodeGroupId": "item", "nodeGroup": {"roles": ["DRIVER"], "nodeGroupConfig": {"numInstances": 2}}}]}}`},
	{api: "dataproc", verb: "POST", path: clusters + "/item:setIamPolicy", body: `{"policy": {"bindings": [{"role": "roles/viewer", "members": ["allUsers"]}]}}`},
	{api: "dataproc", verb: "POST", path: clusters, read: clusters + "/spare", body: `{"clusterName": "spare", "config": {"lifecycleConfig": {"idleDeleteTtl": "600s"}}}`},
	{api: "dataproc", verb: "PATCH", path: clusters + "/spare?updateMask=config.lifecycle_config.idle_delete_ttl", body: `{}`},
	{api: "dataproc", verb: "POST", path: clusters, read: clusters + "/slow", body: `{"clusterName": "slow"}`, takes: "10m"},
	{api: "dataproc", verb: "POST", path: region + "/jobs:submit", read: region + "/jobs/spare",
		body: `{"job": {"reference": {"jobId": "spare"}, "placement": {"clusterName": "item"}, "sparkJob": {"mainClass": "a.B"}}}`},
	{api: "dataproc", verb: "POST", path: region + "/jobs:submitAsOperation", read: region + "/jobs/item", takes: "10m",
		body: `{"job": {"reference": {"jobId": "item"}, "placement": {"clusterName": "item"}, "pysparkJob": {"mainPythonFileUri": "gs://b/a.py"}}}`},
	{api: "dataproc", verb: "POST", path: region + "/workflowTemplates", read: region + "/workflowTemplates",
		body: `{"id": "item", ` + onItem + `, ` + sparkStep + `}`},
	{api: "dataproc", verb: "PUT", path: region + "/workflowTemplates/item", read: region + "/workflowTemplates/item?version=2",
		body: `{"id": "item", "version": 1, "dagTimeout": "1800s", ` + onItem + `, ` + sparkStep + `}`},
	{api: "dataproc", verb: "POST", path: region + "/workflowTemplates/item:instantiate", read: region + "/operations", body: `{}`, takes: "10m"},
	{api: "dataproc", verb: "POST", path: region + "/workflowTemplates:instantiateInline", read: region + "/jobs", takes: "10m",
		body: `{"placement": {"managedCluster": {"clusterName": "managed", "config": {}}}, ` + sparkStep + `}`},
	{api: "dataproc", verb: "POST", path: "LAST:cancel"},
	{api: "dataproc", verb: "POST", path: location + "/batches?batchId=item", read: location + "/batches/item", body: `{"sparkBatch": {"mainClass": "a.B"}}`, takes: "10m"},
	{api: "dataproc", verb: "POST", path: location + "/sessionTemplates", read: location + "/sessionTemplates/item",
		body: `{"name": "projects/p/locations/us-central1/sessionTemplates/item", "jupyterSession": {"kernel": "PYTHON"}}`},
	{api: "dataproc", verb: "POST", path: location + "/sessions?sessionId=item", read: location + "/sessions/item", body: `{"jupyterSession": {"kernel": "PYTHON"}}`},

	{api: "compute", verb: "POST", path: "/compute/v1/projects/p/global/networks", read: "/compute/v1/projects/p/global/networks/item",
		body: `{"name": "item", "autoCreateSubnetworks": false}`},
	{api: "compute", verb: "POST", path: "/compute/v1/projects/p/regions/us-central1/subnetworks", read: "/compute/v1/projects/p/regions/us-central1/subnetworks/item",
		body: `{"name": "item", "network": "projects/p/global/networks/item", "ipCidrRange": "10.0.0.0/20"}`},
	{api: "container", verb: "POST", path: "/v1beta1/projects/p/locations/us-central1-a/clusters", read: "/v1beta1/projects/p/locations/us-central1-a/clusters/item",
		body: `{"cluster": {"name": "item", "network": "item", "subnetwork": "item", "workloadAltsConfig": {"enableAlts": true}, "workloadIdentityConfig": {"workloadPool": "p.svc.id.goog"},
		"nodePools": [{"name": "item", "initialNodeCount": 2}, {"name": "spare", "initialNodeCount": 1}]}}`},
	{api: "container", verb: "POST", path: gkeClusters, read: gkeClusters + "/spare", body: `{"cluster": {"name": "spare", "initialNodeCount": 1,
		"maintenancePolicy": {"window": {"dailyMaintenanceWindow": {"startTime": "03:00"}}}}}`},
	{api: "container", verb: "POST", path: gkeClusters + "/spare:startIpRotation", read: "/v1/projects/p/locations/-/operations", body: `{}`},
	{api: "container", verb: "POST", path: location + "/clusters", read: location + "/clusters/slow", body: `{"cluster": {"name": "slow", "autopilot": {"enabled": true}}}`, takes: "10m"},
	{api: "compute", read: "/compute/v1/projects/p/zones/us-central1-a/instanceGroupManagers"},

	{api: "storage", verb: "POST", path: "/storage/v1/b?project=p", read: "/storage/v1/b/item", body: `{"name": "item"}`},
	{api: "storage", verb: "POST", path: "/upload/storage/v1/b/item/o?uploadType=media&name=o", read: "/storage/v1/b/item/o/o?alt=media", body: "\x00\xff<not text>"},
	{api: "storage", verb: "POST", path: "/upload/storage/v1/b/item/o?uploadType=resumable", read: "/storage/v1/b/item/o", body: `{"name": "unfinished"}`},
	{api: "iam", verb: "POST", path: "/v1/projects/p/serviceAccounts", read: "/v1/projects/p/serviceAccounts", body: `{"accountId": "node-account"}`},
	{api: "iam", verb: "POST", path: "/v1/projects/p/serviceAccounts", body: `{"accountId": "old-account"}`},
	{api: "iam", verb: "DELETE", path: "/v1/projects/p/serviceAccounts/old-account@p.iam.gserviceaccount.com"},
	{api: "dataproc", verb: "POST", path: clusters, body: `{"clusterName": "guest",
		"config": {"gceClusterConfig": {"subnetworkUri": "projects/host/regions/us-central1/subnetworks/shared"}}}`},
	{api: "cloudkms", verb: "POST", path: location + "/keyRings?keyRingId=item", read: location + "/keyRings/item", body: `{}`},
	{api: "secretmanager", verb: "POST", path: "/v1/projects/p/secrets?secretId=item", read: "/v1/projects/p/secrets/item", body: `{"replication": {"automatic": {}}}`},
	{api: "secretmanager", verb: "POST", path: "/v1/projects/p/secrets/item:addVersion", read: "/v1/projects/p/secrets/item/versions/1:access",
		body: `{"payload": {"data": "bWFkZSB1cA=="}}`},
	{api: "serviceusage", verb: "POST", path: "/v1/projects/p/services/redis.googleapis.com:disable", read: "/v1/projects/p/services/redis.googleapis.com", body: `{}`},
	{api: "cloudresourcemanager", verb: "POST", path: "/v3/tagKeys", read: "/v3/tagKeys?parent=projects/p", body: `{"parent": "projects/p", "shortName": "item"}`},
	{api: "gkehub", verb: "POST", path: location + "/memberships?membershipId=item", read: location + "/memberships/item", body: `{}`},
	{api: "networkconnectivity", verb: "POST", path: location + "/spokes?spokeId=item", read: location + "/spokes/item", body: `{}`},
	{api: "gkebackup", verb: "POST", path: location + "/backupPlans?backupPlanId=item", read: location + "/backupPlans/item", body: `{}`},
	{api: "compute", verb: "POST", path: "/compute/v1/projects/p/enableXpnHost", read: "/compute/v1/projects/p", body: `{}`},
	{api: "servicenetworking", verb: "POST", path: "/v1/services/servicenetworking.googleapis.com/connections",
		read: "/v1/services/-/connections?network=projects/p/global/networks/item", body: `{"network": "projects/p/global/networks/item"}`},
	{api: "metastore", verb: "POST", path: location + "/services?serviceId=item", read: location + "/services/item", body: `{}`},
	{api: "pubsub", verb: "PUT", path: "/v1/projects/p/topics/item", read: "/v1/projects/p/topics/item", body: `{}`},
	{api: "bigquery", verb: "POST", path: "/bigquery/v2/projects/p/datasets", read: "/bigquery/v2/projects/p/datasets/item", body: `{"datasetReference": {"datasetId": "item"}}`},
}

// makeEverything sends those writes. LAST in a path stands for the name in the answer before.
func (r rig) makeEverything() {
	var last string
	for _, w := range everything {
		if w.verb != "" {
			client := r.dataproc.API(w.api).With(api.OperationTimeHeader, w.takes)
			last = client.Do(w.verb, strings.Replace(w.path, "LAST", "/v1/"+last, 1), w.body).Get("name").Text
		}
	}
}

// readEverything returns the answers to those reads, some of which may be refusals by now.
func (r rig) readEverything() (answers []apitest.Answer) {
	for _, w := range everything {
		if w.read != "" {
			answers = append(answers, r.dataproc.API(w.api).Try("GET", w.read, ""))
		}
	}
	return append(answers, r.dataproc.Try("POST", clusters+"/item:getIamPolicy", "{}"))
}

func TestEverythingHasEveryKind(t *testing.T) {
	r, _ := startWithKubernetes(t, repeatable)
	r.makeEverything()
	for _, answer := range r.readEverything() {
		answer.Has(want{"error": ""})
	}
	saved := r.snapshot()
	dueAtOnce := []string{"dataproc.job-starts", "dataproc.workflow-moves"}
	for _, a := range fakes.APIs(inside.Key{}) {
		kinds := slices.Collect(maps.Keys(a.Events))
		for _, kind := range slices.Concat(a.Resources, a.Bookkeeping) {
			kinds = append(kinds, kind.Name)
		}
		for _, kind := range kinds {
			if !strings.Contains(saved, `"kind": "`+kind+`"`) && !slices.Contains(dueAtOnce, kind) {
				t.Errorf("no write in everything leaves a %s", kind)
			}
		}
	}
}
