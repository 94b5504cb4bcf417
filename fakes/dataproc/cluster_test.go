package dataproc_test

import (
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/server"
)

const resizeC = clusterC + "?updateMask=config.worker_config.num_instances"
const threeWorkers = `{"config": {"workerConfig": {"numInstances": 3}}}`

func TestClusterLife(t *testing.T) {
	e := start(t).slow("1m")
	creation := e.create("c", `"secondaryWorkerConfig": {"numInstances": 1}`).Has(want{
		"done": "", "metadata.status.state": `"PENDING"`, "metadata.operationType": `"CREATE"`,
		"metadata.description": `"Create cluster with 2 workers"`,
	})
	e.stateIs(clusterC, "CREATING")
	e.Try("POST", regional+"/clusters", `{"clusterName": "c"}`).
		Refused(409, "Already exists: Failed to create cluster: Cluster "+place+"/clusters/c")
	e.poll(creation).Has(want{"done": "", "metadata.status.state": `"RUNNING"`})
	e.advance(time.Minute)
	e.each(e.poll(creation).Has(want{
		"done": "true", "response.clusterName": `"c"`, "response.status": "",
		"response.config.workerConfig.instanceNames": "", "response.config.secondaryWorkerConfig": "",
	}), "metadata.statusHistory", "state", "PENDING RUNNING")

	e.Do("PATCH", resizeC, threeWorkers).Has(want{"metadata.description": `"Add 1 workers."`})
	e.advance(time.Minute)
	e.each(e.Get(clusterC).Has(want{"status.state": `"RUNNING"`, "metrics.yarnMetrics.yarn-nodes-active": `"4"`}),
		"statusHistory", "state", "CREATING RUNNING UPDATING")

	for _, step := range []struct{ verb, during, after string }{{"stop", "STOPPING", "STOPPED"}, {"start", "STARTING", "RUNNING"}} {
		e.Do("POST", clusterC+":"+step.verb, "{}")
		e.stateIs(clusterC, step.during)
		e.advance(time.Minute)
		e.stateIs(clusterC, step.after)
	}

	e.Try("DELETE", clusterC+"?clusterUuid=another", "").Refused(404, "Not found: Cluster "+place+"/clusters/c")
	deletion := e.Do("DELETE", clusterC, "")
	e.stateIs(clusterC, "DELETING")
	e.advance(time.Minute)
	e.poll(deletion).Has(want{"response": `{"@type": "type.googleapis.com/google.protobuf.Empty"}`})
	e.gone(clusterC)
}

func TestBusyClusters(t *testing.T) {
	e := startWithCluster(t, "").slow("1m")
	e.Try("POST", clusterC+":start", "{}").Refused(400, "in state RUNNING")
	e.Do("PATCH", resizeC, threeWorkers)
	e.Try("PATCH", resizeC, threeWorkers).Refused(400, "in state UPDATING").Has(want{"error.status": `"FAILED_PRECONDITION"`})
	e.Try("POST", clusterC+":stop", "{}").Refused(400, "in state UPDATING")
	e.advance(time.Minute)
	e.Do("POST", clusterC+":stop", "{}")
	e.advance(time.Minute)
	e.Try("PATCH", resizeC, threeWorkers).Refused(400, "in state STOPPED")
	e.Do("DELETE", clusterC, "")
	e.Try("DELETE", clusterC, "").Refused(400, "other pending delete operations")
}

func TestAnOldOperationLeavesANewClusterAlone(t *testing.T) {
	e := start(t)
	first := e.slow("10m").create("c", "")
	e.Do("DELETE", clusterC, "")
	e.slow("1h").create("c", "")
	e.advance(10 * time.Minute)
	e.poll(first).Has(want{"done": "true", "error.code": "10"})
	e.stateIs(clusterC, "CREATING")
}

func TestFailedOperations(t *testing.T) {
	e := startWithCluster(t, "")
	e.inject(server.Fault{Times: 2, FailOperation: &server.Status{Code: "UNAVAILABLE", Message: "no room"}})
	update, creation := e.Do("PATCH", resizeC, threeWorkers), e.create("d", "")
	e.poll(update).Has(want{"error": `{"code": 14, "message": "no room"}`})
	e.Get(clusterC).Has(want{"status.state": `"RUNNING"`, "config.workerConfig.numInstances": "2"})
	e.poll(creation).Has(want{"response": ""})
	e.Get(regional + "/clusters/d").Has(want{"status.state": `"ERROR"`, "status.detail": `"no room"`})
}

func TestDiagnose(t *testing.T) {
	e := startWithCluster(t, "")
	if text, _ := e.output(e.poll(e.Do("POST", clusterC+":diagnose", "{}")).At("response.outputUri").Text); !strings.Contains(text, "diagnose") {
		t.Errorf("the output is %q", text)
	}
	e.each(e.Get(clusterC), "statusHistory", "state", "CREATING")
}

func TestNetworksMadeHereAreChecked(t *testing.T) {
	e := start(t)
	compute, subnetworks := e.API("compute"), "/compute/v1/"+place+"/subnetworks"
	compute.Do("POST", "/compute/v1/projects/p/global/networks", `{"name": "n"}`)
	compute.Do("POST", subnetworks, `{"name": "s", "network": "n", "ipCidrRange": "10.0.0.0/24"}`)
	on := func(member string) string {
		return `{"clusterName": "c", "config": {"gceClusterConfig": {` + member + `}}}`
	}
	e.Try("POST", regional+"/clusters", on(`"networkUri": "n"`)).Refused(400, "requires explicit subnetworks")
	e.Try("POST", regional+"/clusters", on(`"subnetworkUri": "s"`)).Refused(400, "Private Google Access")
	e.Try("POST", located+"/batches", `{"sparkBatch": {}, "environmentConfig": {"executionConfig": {"subnetworkUri": "s"}}}`).
		Refused(400, "Private Google Access")
	const template = "projects/p/locations/us-central1/sessionTemplates/t"
	e.Do("POST", located+"/sessionTemplates", `{"name": "`+template+`", "environmentConfig": {"executionConfig": {"subnetworkUri": "s"}}}`)
	e.Try("POST", newSession, `{"sessionTemplate": "`+template+`", "environmentConfig": {"executionConfig": {"ttl": "600s"}}}`).
		Refused(400, "Private Google Access")
	compute.Do("POST", subnetworks+"/s/setPrivateIpGoogleAccess", `{"privateIpGoogleAccess": true}`)
	e.Do("POST", regional+"/clusters", on(`"subnetworkUri": "s"`))
	e.create("d", `"gceClusterConfig": {"subnetworkUri": "never-mentioned"}`)
}
