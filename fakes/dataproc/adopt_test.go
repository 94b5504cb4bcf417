package dataproc_test

import (
	"strings"
	"testing"
	"time"
)

func TestDescribedResourcesLoadAsTheyAre(t *testing.T) {
	original, copied := startWithCluster(t, `"secondaryWorkerConfig": {"numInstances": 1}`), start(t)
	original.Do("POST", regional+"/autoscalingPolicies", policyBody)
	original.Do("POST", regional+"/workflowTemplates", `{"id": "flow", `+managed+`}`)
	original.Do("POST", newSession, "{}")
	original.runBatch("nightly")
	for _, path := range []string{clusterC, regional + "/autoscalingPolicies/scale", flow, mine, nightly} {
		described := original.Get(path)
		if err := copied.server.Load(strings.NewReader(described.Body)); err != nil {
			t.Fatalf("loading %s: %v", path, err)
		}
		if got := copied.Get(path); !got.Equal(described.Value) {
			t.Errorf("%s reads %s, want %s", path, got.Body, described.Body)
		}
	}
	copied.each(copied.Get(located+"/batches"), "batches", "name", "nightly")
	copied.Do("PATCH", resizeC, threeWorkers)
	copied.submit("j")
	copied.stateIs(jobJ, "DONE")

	for text, problem := range map[string]string{`{"clusterName": "c"}`: "it is a request", copied.Get(jobJ).Body: "does not say its region"} {
		if err := copied.server.Load(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("loading %s: %v, want %q", text, err, problem)
		}
	}
}

func TestALoadedClusterTakesNoScheduleFromTheOneThatItReplaces(t *testing.T) {
	e := startWithCluster(t, `"lifecycleConfig": {"autoDeleteTtl": "600s"}`)
	if err := e.server.Load(strings.NewReader(startWithCluster(t, "").Get(clusterC).Body)); err != nil {
		t.Fatal(err)
	}
	e.advance(time.Hour)
	e.stateIs(clusterC, "RUNNING")
}
