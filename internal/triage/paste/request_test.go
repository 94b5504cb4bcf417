package paste_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	clustersPath = "/v1/projects/p/regions/us-east4/clusters"
	served       = "dataproc.googleapis.com" + clustersPath
)

func TestAddresses(t *testing.T) {
	const override = " -H 'X-HTTP-Method-Override: PATCH' "
	check(t, requestLine, map[string]reading{
		"a path alone":          {"GET " + clustersPath + "/", "GET " + served},
		"no slash":              {"GET " + clustersPath[1:], "GET " + served},
		"a local server":        {"GET http://localhost:8080" + clustersPath, "GET " + served},
		"a variable's endpoint": {`curl "$API/projects/p/regions/us-east4/clusters"`, "GET " + served},
		"escaped ampersands":    {"GET " + clusters + `?a=1&amp;b=2\u0026c=%TOKEN%`, "GET " + served + "?a=1&b=2&c=%25TOKEN%25"},
		"GKE's operation": {
			"GET /v1/projects/p/locations/l/operations/operation-1",
			"GET container.googleapis.com/v1/projects/p/locations/l/operations/operation-1",
		},
		"an override":          {"POST " + clusters + "/c\nX-HTTP-Method-Override: PATCH\n\n{}", "PATCH " + served + "/c"},
		"curl's, before -X":    {"curl" + override + "-X POST -d {} " + clusters + "/c", "PATCH " + served + "/c"},
		"curl -G":              {"curl -sG -d filter=a -d pageSize=1 " + clusters, "GET " + served + "?filter=a&pageSize=1"},
		"joined options":       {"curl -sXDELETE --url=" + clusters + "/c", "DELETE " + served + "/c"},
		"a file's path":        {"curl --cert certs/me.pem " + clusters, "GET " + served},
		"a placeholder":        {"curl " + clusters + "/<my cluster> -s", "GET " + served + "/<my cluster>"},
		"inline code":          {"I ran `curl " + clusters + "` and it hung.", "GET " + served},
		"a Go map with a mask": {`"` + clusters + `/c?updateMask=labels" map[]`, "PATCH " + served + "/c?updateMask=labels"},
		"a request object": {
			`{"api": "dataproc", "method": "get", "path": "` + clustersPath + `", "query": {"filter": "a"}}`, "GET " + served + "?filter=a",
		},
	})
}

func TestBareMessagesFindTheirPlace(t *testing.T) {
	const (
		cluster = "\n" + `{"clusterName": "c", "config": {"workerConfig": {}}}`
		pool    = "\n" + `{"name": "n", "config": {"machineType": "m"}}`
		gke     = "container.googleapis.com/v1/projects/"
	)
	check(t, requestLine, map[string]reading{
		"no hint": {cluster, "POST dataproc.googleapis.com/v1/projects/my-project/regions/us-central1/clusters"},
		"flags": {
			"gcloud dataproc clusters create --project pp --zone us-east4-a" + cluster,
			"POST " + strings.Replace(served, "/p/", "/pp/", 1),
		},
		"a name":      {"It is projects/p/regions/us-east4/clusters/c." + cluster, "POST " + served},
		"its own URI": {`{"config": {"gceClusterConfig": {"zoneUri": "projects/p/zones/us-east4-a"}}}`, "POST " + served},
		"an update": {
			`{"projectId": "p", "region": "us-east4", "cluster": {"clusterName": "c"}, "updateMask": {"paths": ["labels"]}}`,
			"PATCH " + served + "/c?updateMask=labels",
		},
		"a named type": {
			`{"@type": "type.googleapis.com/google.cloud.dataproc.v1.StopClusterRequest", "projectId": "p", "region": "us-east4"}`,
			"POST " + served + "/my-cluster:stop",
		},
		"a batch": {
			`{"sparkBatch": {"mainClass": "M"}}`, "POST dataproc.googleapis.com/v1/projects/my-project/locations/us-central1/batches",
		},
		"a pool": {
			"gcloud container clusters describe c --zone us-east4-a" + pool,
			"POST " + gke + "my-project/locations/us-east4-a/clusters/c/nodePools",
		},
		"a cluster's zones": {
			`{"name": "c", "initialNodeCount": 1, "locations": ["us-east4-a"], "workloadIdentityConfig": {"workloadPool": "p.svc.id.goog"}}`,
			"POST " + gke + "p/locations/us-east4/clusters",
		},
		"the old fields": {
			`{"projectId": "p", "zone": "us-east4-a", "clusterId": "c", "update": {"desiredNodeVersion": "1"}}`,
			"PUT " + gke + "p/zones/us-east4-a/clusters/c",
		},
		"a beta field": {
			`{"name": "c", "initialNodeCount": 1, "clusterTelemetry": {"type": "ENABLED"}}`,
			"POST container.googleapis.com/v1beta1/projects/my-project/locations/us-central1/clusters",
		},
	})
}

func TestAuditEntriesAreSortedByTime(t *testing.T) {
	entry := func(rpc, hour, rest string) string {
		return `{"timestamp": "2024-01-02T` + hour + `:00:00+01:00", "protoPayload": {"serviceName": "container.googleapis.com",
			"resourceName": "projects/p/zones/z/clusters/c", "methodName": "google.container.v1.ClusterManager.` + rpc + `"` + rest + "}}\n"
	}
	found := mustRead(t, entry("DeleteCluster", "09", `, "status": {"code": 5, "message": "gone"}`)+entry("GetCluster", "08", ""))
	var got []string
	for _, r := range found.Requests {
		got = append(got, fmt.Sprint(r.Time.Hour(), " ", r.Method, " ", r.Path, " ", r.Answer))
	}
	const path = " /v1/projects/p/locations/z/clusters/c "
	if diff := cmp.Diff([]string{"7 GET" + path + "<nil>", "8 DELETE" + path + "&{1 404 gone []}"}, got); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}
}

func TestAPlansAttributesAreNoted(t *testing.T) {
	found := mustRead(t, "  - shielded_config {\n  ~ num_instances = 2 -> 3\n  + added = 1\n"+create+"{}")
	if diff := cmp.Diff(map[string]bool{"shielded_config": true, "num_instances": true}, found.Planned); diff != "" {
		t.Errorf("planned (-want +got):\n%s", diff)
	}
}
