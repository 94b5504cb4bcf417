package dataproc_test

import (
	"testing"
	"time"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
)

const jobJ = regional + "/jobs/j"

func jobOnC(id string) string {
	return `{"job": {"reference": {"jobId": "` + id + `"}, "placement": {"clusterName": "c"}, "pigJob": {}}}`
}

func (e emulator) submit(id string) apitest.Answer {
	e.t.Helper()
	return e.Do("POST", regional+"/jobs:submit", jobOnC(id))
}

func TestJobLife(t *testing.T) {
	e := startWithCluster(t, "").slow("1m")
	job := e.submit("j").Has(want{"status.state": `"PENDING"`, "done": ""})
	e.stateIs(jobJ, "RUNNING")
	e.Try("POST", regional+"/jobs:submit", jobOnC("j")).Refused(409, "Already exists: Failed to submit job: Job "+place+"/jobs/j")
	e.Try("DELETE", jobJ, "").Refused(400, "Cannot delete non-terminal jobId 'j'")
	e.Do("PATCH", jobJ+"?updateMask=labels", `{"labels": {"a": "b"}}`)
	e.advance(time.Minute)
	e.each(e.Get(jobJ).Has(want{
		"status.state": `"DONE"`, "done": "true", "labels.a": `"b"`, "statusHistory[2].details": `"Agent reported job success"`,
	}), "statusHistory", "state", "PENDING SETUP_DONE RUNNING")
	if text, end := e.output(job.Get("driverOutputResourceUri").Text); text == "" || end != "" {
		t.Errorf("the output is %q and %q; gcloud wants some text, then an empty part", text, end)
	}
	e.Try("POST", jobJ+":cancel", "{}").Refused(400, "in state: 'DONE'")
	e.Do("DELETE", jobJ, "")
	e.gone(jobJ)
}

func TestCancelJob(t *testing.T) {
	e := startWithCluster(t, "")
	e.slow("1h").submit("j")
	e.Do("POST", jobJ+":cancel", "{}").Has(want{"status.state": `"CANCEL_PENDING"`})
	e.advance(2 * time.Hour)
	e.each(e.Get(jobJ).Has(want{"status.state": `"CANCELLED"`}),
		"statusHistory", "state", "PENDING SETUP_DONE RUNNING CANCEL_PENDING CANCEL_STARTED")
}

func TestJobAsOperation(t *testing.T) {
	e := startWithCluster(t, "")
	const path = regional + "/jobs:submitAsOperation"
	e.poll(e.Do("POST", path, jobOnC("good"))).Has(want{"response.status.state": `"DONE"`, "metadata.jobId": `"good"`})

	e.inject(server.Fault{FailJob: &server.Status{Message: "out of memory"}})
	e.poll(e.Do("POST", path, jobOnC("bad"))).Has(want{"error.message": `"out of memory"`, "metadata.status.state": `"ERROR"`})

	operation := e.slow("1h").Do("POST", path, jobOnC("j"))
	e.Do("POST", pathOf(operation)+":cancel", "")
	e.poll(operation).Has(want{"error.code": "1"})
	e.stateIs(jobJ, "CANCELLED")
}

func TestJobsNeedARunningCluster(t *testing.T) {
	e := start(t)
	e.Try("POST", regional+"/jobs:submit", jobOnC("j")).Refused(404, "No current cluster for project id 'p' with name 'c'")
	e.create("c", "")
	e.slow("1h").submit("j")
	e.Do("POST", clusterC+":stop", "{}")
	e.stateIs(jobJ, "ERROR")
	e.Try("POST", regional+"/jobs:submit", jobOnC("k")).Refused(400, "is in state STOPPED and cannot accept jobs")
	e.Do("POST", regional+"/clusters", `{"clusterName": "d"}`)
	e.Do("POST", regional+"/jobs:submit", `{"job": {"placement": {"clusterLabels": {"goog-dataproc-location": "us-central1"}}, "pigJob": {}}}`).
		Has(want{"placement.clusterName": `"d"`})
}
