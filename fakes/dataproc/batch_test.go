package dataproc_test

import (
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
)

const nightly = located + "/batches/nightly"

func (e emulator) runBatch(id string) apitest.Answer {
	e.t.Helper()
	return e.Do("POST", located+"/batches?batchId="+id, `{"sparkBatch": {}}`)
}

func TestBatchLife(t *testing.T) {
	e := start(t).slow("1m")
	operation := e.runBatch("nightly").Has(want{"metadata.operationType": `"BATCH"`})
	if !strings.HasPrefix(pathOf(operation), regional+"/operations/") {
		t.Errorf("the operation %s is not under regions/", pathOf(operation))
	}
	e.Get(nightly).Has(want{"state": `"RUNNING"`, "operation": operation.Get("name").String()})
	e.Try("POST", located+"/batches?batchId=nightly", `{"sparkBatch": {}}`).Refused(409, "Already exists: Failed to create batch:")
	e.Try("DELETE", nightly, "").Refused(400, "in state RUNNING")
	e.advance(time.Minute)
	done := e.poll(operation).Has(want{"response.state": `"SUCCEEDED"`})
	e.each(done, "response.stateHistory", "state", "PENDING RUNNING")
	if text, _ := e.output(done.At("response.runtimeInfo.outputUri").Text); text == "" {
		t.Error("the batch has no output")
	}
	e.Do("DELETE", nightly, "")
	e.gone(nightly)
}

func TestBatchesThatDoNotSucceed(t *testing.T) {
	e := start(t)
	e.Do("POST", pathOf(e.slow("1h").runBatch("cancelled"))+":cancel", "")
	e.advance(time.Second)
	e.inject(server.Fault{FailJob: &server.Status{Message: "bad"}})
	e.poll(e.runBatch("failed")).Has(want{"error.message": `"bad"`})
	e.advance(time.Second)
	e.slow("5h").runBatch("past-its-ttl")
	e.advance(4 * time.Hour)
	e.each(e.Get(located+"/batches"), "batches", "state", "CANCELLED FAILED CANCELLED")
	e.each(e.Get(filtered(located+"/batches", `state = CANCELLED AND create_time > "2026-12-01T12:00:00Z"`)), "batches", "name", "past-its-ttl")
}
