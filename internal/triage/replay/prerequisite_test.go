package replay_test

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestPrerequisitesLetRequestsWork(t *testing.T) {
	const lifecycle = "PATCH" + dataproc + "/clusters/c?updateMask=config.lifecycle_config."
	for name, text := range map[string]string{
		"start":         "POST" + dataproc + "/clusters/c:start",
		"deletion time": lifecycle + `auto_delete_time {"config": {"lifecycleConfig": {"autoDeleteTime": "2021-05-01T10:00:00Z"}}}`,
		"stop schedule": lifecycle + `idle_stop_ttl {"config": {"lifecycleConfig": {"idleStopTtl": "900s"}}}`,
		"uuid":          "DELETE" + dataproc + "/clusters/c?clusterUuid=0b7c1c52-3f0e-3a55-9d21-6f1f0c2a7e10",
		"lone poll":     "GET" + dataproc + "/operations/0b7c1c52",
		"job":           "GET" + dataproc + "/jobs/j1",
		"job by labels": "POST" + dataproc + `/jobs:submit {"job": {"placement": {"clusterLabels": {"a": "b"}}, "sparkJob": {"mainClass": "M"}}}`,
		"parameters":    "POST" + dataproc + `/workflowTemplates/flow:instantiate {"parameters": {"INPUT": "x"}}`,
		"inline by labels": "POST" + dataproc + `/workflowTemplates:instantiateInline {"placement": {"clusterSelector":
			{"clusterLabels": {"a": "b"}}}, "jobs": [{"stepId": "step", "sparkJob": {"mainClass": "M"}}]}`,
		"user mapping": "PATCH" + dataproc + `/clusters/c?updateMask=config.security_config.identity_config.user_service_account_mapping
			{"config": {"securityConfig": {"identityConfig": {"userServiceAccountMapping": {"a@example.com": "b@example.com"}}}}}`,
		"node group":  "POST" + dataproc + `/clusters/c/nodeGroups/drivers:resize {"size": 3}`,
		"two tries":   strings.Repeat("POST"+dataproc+`/clusters {"clusterName": "c"}`+"\n", 2),
		"workload":    "POST" + gke + `/c/nodePools {"nodePool": {"name": "n", "config": {"workloadMetadataConfig": {"mode": "GKE_METADATA"}}}}`,
		"no upgrades": "POST" + gke + `/c/nodePools/n:setManagement {"management": {"autoRepair": true}}`,
		"policy":      "POST" + gke + `/c:setNetworkPolicy {"networkPolicy": {"enabled": true, "provider": "CALICO"}}`,
		"rotation":    "POST" + gke + "/c:completeIpRotation",
		"etag":        "PUT" + gke + `/c/nodePools/n {"etag": "abc", "tags": {"tags": ["a"]}}`,
		"maintenance": "POST" + gke + `/c:setMaintenancePolicy {"maintenancePolicy": {"resourceVersion": "abc", "window": {}}}`,
		"GKE poll":    "GET" + strings.TrimSuffix(gke, "clusters") + "operations/operation-1-a",
		"placeholders": `POST https://REGION-dataproc.googleapis.com/v1/projects/<project id>/regions/REGION/clusters
			{"projectId": "***", "clusterName": "${NAME}", "labels": {"owner": "<me>"},
			"config": {"configBucket": "[BUCKET]", "workerConfig": {"numInstances": ${N}, "machineTypeUri": "MACHINE_TYPE"},
			"gceClusterConfig": {"zoneUri": "xxx", "subnetworkUri": "projects/XXXX/regions/REGION/subnetworks/net-***"}}}`,
		"GKE placeholders": `POST https://container.googleapis.com/v1/projects/***/zones/$ZONE/clusters
			{"cluster": {"name": "CLUSTER_NAME", "initialNodeCount": 1, "workloadIdentityConfig": {"workloadPool": "<project>.svc.id.goog"},
			"ipAllocationPolicy": {"clusterIpv4CidrBlock": "x.x.x.x/14"}}}`,
	} {
		t.Run(name, func(t *testing.T) { wantAccepted(t, text) })
	}
}

func TestDescribedResourcesReplay(t *testing.T) {
	for name, tc := range map[string]struct{ url, body string }{
		"Dataproc":  {dataproc + "/clusters", `{"clusterName": "c", "config": {"secondaryWorkerConfig": {"numInstances": 2}}}`},
		"GKE":       {gke, `{"cluster": {"name": "c", "initialNodeCount": 1}}`},
		"private":   {gke, `{"cluster": {"name": "c", "initialNodeCount": 1, "privateClusterConfig": {"masterIpv4CidrBlock": "172.16.0.0/28"}}}`},
		"Autopilot": {strings.Replace(gke, "4-a", "4", 1), `{"cluster": {"name": "c", "autopilot": {"enabled": true}}}`},
	} {
		t.Run(name, func(t *testing.T) {
			create := "POST" + tc.url + "\n" + tc.body
			created, _ := run(t, create)
			described := string(created.Exchanges[0].Resource)
			wantAccepted(t, described)
			wantPrinted(t, wantAccepted(t, create+"\n\nIt reads:\n"+described), "description on line 5 agrees")
			wantPrinted(t, wantAccepted(t, "GET"+tc.url+"/c"+answered+described), "copied from line 2")
		})
	}
}

func TestWhatGoogleRefusedIsRefused(t *testing.T) {
	const setLabels = "POST" + gke + `/c:setResourceLabels {"labelFingerprint": "aaaa", "resourceLabels": {"a": "b"}}` + "\n"
	for name, tc := range map[string]struct{ text, want string }{
		"a bad name":     {"POST" + dataproc + `/clusters {"clusterName": "PROD_ETL"}`, `Cluster name 'PROD_ETL' must match`},
		"a missing one":  {"GET" + dataproc + "/clusters/c\nHTTP/2.0 404 Not Found\n", `404 NOT_FOUND.*\n.*agrees`},
		"read, then new": {"GET" + dataproc + "/clusters/c\nPOST" + dataproc + `/clusters {"clusterName": "c"}`, `(?s)404 NOT_FOUND.*200 OK`},
		"deleted":        {"DELETE" + dataproc + "/clusters/c\nGET" + dataproc + "/clusters/c", `(?s)200 OK.*404 NOT_FOUND`},
		"a stale fingerprint": {
			"GET" + gke + "/c" + answered + `{"name": "c", "labelFingerprint": "aaaa"}` + "\n" + setLabels + setLabels,
			`(?s)\(line 6\).*gke.cluster.label-fingerprint.*200 OK.*200 OK`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, printed := run(t, tc.text)
			wantPrinted(t, printed, tc.want)
		})
	}
}

func TestANeighboursWriteShowsItsResource(t *testing.T) {
	for address, body := range map[string]string{
		"compute.googleapis.com/compute/v1/projects/p/global/networks": `{"name": "shared"}`,
		"storage.googleapis.com/storage/v1/b?project=p":                `{"name": "shared"}`,
		"iam.googleapis.com/v1/projects/p/serviceAccounts":             `{"accountId": "shared"}`,
	} {
		report, _ := run(t, `{"method": "POST", "url": "https://`+address+`", "body": `+body+"}")
		var resource struct{ Name string }
		if err := json.Unmarshal(report.Exchanges[0].Resource, &resource); err != nil || !strings.Contains(resource.Name, "shared") {
			t.Errorf("after a POST to %s the resource is %s", address, report.Exchanges[0].Resource)
		}
	}
}
