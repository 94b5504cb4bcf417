package control_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/server"
	"github.com/emulator/emulator/server/servertest"
)

const (
	region   = "/v1/projects/p/regions/us-central1"
	location = "/v1/projects/p/locations/us-central1"
	web      = "/v1/projects/p/locations/us-central1-a/clusters/web"
	spark    = `"sparkJob": {"mainClass": "Main"}`
	workflow = `"placement": {"clusterSelector": {"clusterLabels": {"a": "b"}}}, "jobs": [{"stepId": "one", ` + spark + `}]`
)

var stopped = time.Date(2026, 12, 1, 9, 30, 0, 0, time.UTC)

// slow returns an emulator with a cluster of each API, whose later operations take an hour.
func slow(t *testing.T, clock time.Time) apitest.Client {
	s, err := server.New(server.Options{FixedTime: clock})
	if err != nil {
		t.Fatal(err)
	}
	c := apitest.New(t, s, "dataproc")
	c.Do("POST", region+"/clusters", `{"clusterName": "c", "labels": {"a": "b"},
		"config": {"auxiliaryNodeGroups": [{"nodeGroupId": "drivers", "nodeGroup": {"roles": ["DRIVER"], "nodeGroupConfig": {"numInstances": 2}}}]}}`)
	c.Do("POST", region+"/workflowTemplates", `{"id": "flow", "dagTimeout": "600s", `+workflow+`}`)
	c.API("container").Do("POST", strings.TrimSuffix(web, "/web"), `{"cluster": {"name": "web", "initialNodeCount": 1}}`)
	c.Do("POST", "/_emulator/clock", `{"operationTime": "1h"}`)
	return c
}

func cancel(c apitest.Client, operation string) { c.Do("POST", "/v1/"+operation+":cancel", "") }

func TestWorkThatFailsLaterFailsItsRequest(t *testing.T) {
	const job = `{"job": {"reference": {"jobId": "j"}, "placement": {"clusterName": "c"}, "driverSchedulingConfig": {"memoryMb": 1024, "vcores": 1}, ` + spark + `}}`
	doing := func(verb, path, body string) func(apitest.Client, string) {
		return func(c apitest.Client, _ string) { c.Do(verb, path, body) }
	}
	abort := func(c apitest.Client, id string) {
		c.Do("POST", "/v1/projects/p/locations/us-central1-a/operations/"+id+":cancel", "{}")
	}
	for name, tc := range map[string]struct {
		api, verb, path, body string
		end                   func(c apitest.Client, operation string)
		want                  string
	}{
		"a create":     {"dataproc", "POST", region + "/clusters", `{"clusterName": "d"}`, cancel, "cancelled"},
		"a stop":       {"dataproc", "POST", region + "/clusters/c:stop", `{}`, cancel, "cancelled"},
		"a node group": {"dataproc", "POST", region + "/clusters/c/nodeGroups/drivers:resize", `{"size": 3}`, cancel, "cancelled"},
		"a batch":      {"dataproc", "POST", location + "/batches", `{"sparkBatch": {"mainClass": "Main"}}`, cancel, "cancelled"},
		"a session":    {"dataproc", "POST", location + "/sessions?sessionId=notes", `{"jupyterSession": {"kernel": "PYTHON"}}`, cancel, "cancelled"},
		"a workflow":   {"dataproc", "POST", region + "/workflowTemplates:instantiateInline", `{` + workflow + `}`, cancel, "cancelled"},
		"a timeout":    {"dataproc", "POST", region + "/workflowTemplates/flow:instantiate", `{}`, doing("POST", "/_emulator/clock", `{"advance": "11m"}`), "time"},
		"a job":        {"dataproc", "POST", region + "/jobs:submitAsOperation", job, cancel, "cancelled"},
		"a bare job":   {"dataproc", "POST", region + "/jobs:submit", job, doing("POST", region+"/jobs/j:cancel", "{}"), "cancelled"},
		"its cluster":  {"dataproc", "POST", region + "/jobs:submit", job, doing("DELETE", region+"/clusters/c", ""), "deleted"},
		"a pool":       {"container", "PUT", web + "/nodePools/default-pool", `{"imageType": "UBUNTU_CONTAINERD"}`, abort, "aborted"},
		"by its cluster": {
			"container", "PUT", web, `{"update": {"desiredNodePoolId": "default-pool", "desiredImageType": "UBUNTU_CONTAINERD"}}`, abort, "aborted",
		},
	} {
		for kind, clock := range map[string]time.Time{"running": {}, "stopped": stopped} {
			t.Run(name+"/"+kind, func(t *testing.T) {
				c := slow(t, clock).API(tc.api)
				operation := c.Do(tc.verb, tc.path, tc.body).Get("name").Text
				c.Get("/_emulator/journal?outcome=failed").Has(apitest.Want{"exchanges": "[]"})
				tc.end(c, operation)
				c.Get("/_emulator/overview").Has(apitest.Want{"requests.writes.failed": "1"})
				failed := c.Get("/_emulator/journal?outcome=failed").Has(apitest.Want{"exchanges[0].sequence": "4", "exchanges[1]": ""})
				if got := failed.At("exchanges[0].operationError").Text; !strings.Contains(got, tc.want) {
					t.Errorf("it fails with %q, want %q", got, tc.want)
				}
				c.Get("/_emulator/overview").Has(apitest.Want{"requests.writes.failed": "1"})
			})
		}
	}
}

func TestOfTwoLikeRequestsTheRightOneFails(t *testing.T) {
	for _, clock := range []time.Time{{}, stopped} {
		c := slow(t, clock)
		first := c.Do("POST", region+"/workflowTemplates/flow:instantiate", `{}`).Get("name").Text
		c.Do("POST", region+"/workflowTemplates/flow:instantiate", `{}`)
		cancel(c, first)
		c.Get("/_emulator/journal?outcome=failed").Has(apitest.Want{"exchanges[0].sequence": "4", "exchanges[1]": ""})
	}
}

func TestAFaultFailsOnlyARequestThatStartsWork(t *testing.T) {
	s := servertest.StartWith(t, server.Options{OperationTime: time.Hour})
	if _, err := s.AddFault(server.Fault{Times: 2, FailOperation: &server.Status{Message: "No luck."}}); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		apitest.New(t, s, "dataproc").Do("POST", region+"/clusters?requestId=once", `{"clusterName": "c"}`)
	}
	if got := s.Journal("p"); got[0].OperationError != "No luck." || got[1].OperationError != "" {
		t.Errorf("the request fails with %q, and its repetition with %q", got[0].OperationError, got[1].OperationError)
	}
}

func TestATimeoutShowsWithNoFurtherRequest(t *testing.T) {
	for route, want := range map[string]apitest.Want{
		"overview": {"requests.writes.failed": "1"}, "journal?project=p&outcome=failed": {"exchanges[0].sequence": "4"},
	} {
		synctest.Test(t, func(t *testing.T) {
			c := slow(t, time.Time{})
			c.Do("POST", region+"/workflowTemplates/flow:instantiate", `{}`)
			time.Sleep(11 * time.Minute) // Advance would run what is due
			c.Get("/_emulator/" + route).Has(want)
		})
	}
}
