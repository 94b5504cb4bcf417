package server_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
	"github.com/emulator/emulator/server"
)

// caller makes an RPC over one protocol, and gives the answer or else the HTTP status and message.
type caller func(method, request string) (answer jsontree.Value, status int, message string)

func overBothProtocols(t *testing.T, test func(*testing.T, rig, caller)) {
	t.Run("grpc", func(t *testing.T) {
		r := start(t)
		test(t, r, func(method, request string) (jsontree.Value, int, string) {
			answer, err := r.call(t.Context(), method, request)
			return answer, runtime.HTTPStatusFromCode(status.Code(err)), status.Convert(err).Message()
		})
	})
	t.Run("rest", func(t *testing.T) {
		r := start(t)
		test(t, r, func(method, request string) (jsontree.Value, int, string) {
			rpc, sent := findRPC(method), jsontree.MustParse(request)
			path := pathVariable.ReplaceAllStringFunc(rpc.Path, func(variable string) string {
				return sent.At(schema.CamelCase(pathVariable.FindStringSubmatch(variable)[1])).Text
			})
			answer := rpc.overREST(r.dataproc, path, sent)
			return answer.Value, answer.Status, answer.At("error.message").Text
		})
	})
}

const (
	createCluster    = "ClusterController/CreateCluster"
	createGKECluster = "ClusterManager/CreateCluster"
	newGKECluster    = `{"parent": "projects/p/locations/us-central1-a", "cluster": {"name": "c", "initialNodeCount": 1}}`
)

func TestFaultsThatRefuse(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, r rig, call caller) {
		for _, tc := range []struct {
			fault, method, request string
			status                 int
			message                string
		}{
			{`{"error": {"code": "RESOURCE_EXHAUSTED", "message": "Slow down."}}`, createCluster, newCluster, 429, "Slow down."},
			{`{"error": {}}`, createCluster, newCluster, 500, "Internal error encountered."},
			{`{"preset": "unavailable"}`, createGKECluster, newGKECluster, 503, "The service is currently unavailable."},
			{`{"preset": "quota"}`, createCluster, newCluster, 400, "Insufficient 'CPUS' quota."},
			{`{"preset": "quota"}`, createGKECluster, newGKECluster, 403, "Insufficient regional quota"},
		} {
			r.Reset(server.AllProjects)
			r.control.Do("POST", "/_emulator/faults", tc.fault)
			if _, status, message := call(tc.method, tc.request); status != tc.status || !strings.Contains(message, tc.message) {
				t.Errorf("%s: got %d %q", tc.fault, status, message)
			}
			if _, status, message := call(tc.method, tc.request); status != 200 || r.Findings()[0].Rule != "emulator.injected-fault" {
				t.Errorf("%s: the retry got %d %q, and the first finding is %+v", tc.fault, status, message, r.Findings()[0])
			}
		}
	})
}

func TestFaultsThatFailAnOperation(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, r rig, call caller) {
		const withScript = `{` + inRegion + `, "cluster": {"clusterName": "c", "config": {"initializationActions": [{"executableFile": "gs://b/mine.sh"}]}}}`
		for _, tc := range []struct{ fault, method, request, message string }{
			{`{"failOperation": {"message": "Mine."}}`, createCluster, newCluster, "Mine."},
			{`{"failOperation": {"message": "Mine."}}`, createGKECluster, newGKECluster, "Mine."},
			{`{"preset": "zone-out-of-capacity"}`, createCluster, newCluster, "zones/us-central1-a' does not have enough resources"},
			{`{"preset": "zone-out-of-capacity"}`, createGKECluster, newGKECluster, "GCE_STOCKOUT"},
			{`{"preset": "failed-init-action"}`, createCluster, withScript, "Failed action 'gs://b/mine.sh'"},
		} {
			r.Reset(server.AllProjects)
			r.control.Do("POST", "/_emulator/faults", tc.fault)
			r.dataproc.Get(clusters) // a read starts no operation, so it leaves the fault armed
			operation, _, _ := call(tc.method, tc.request)
			var ended apitest.Answer
			if tc.method == createCluster {
				ended = r.dataproc.Get("/v1/" + operation.Get("name").Text).Has(want{"done": "true"})
				r.dataproc.Get(clusters + "/c").Has(want{"status.state": `"ERROR"`})
			} else {
				ended = r.gke.Get(zone + "/operations/" + operation.Get("name").Text).Has(want{"status": `"DONE"`})
			}
			if !strings.Contains(ended.At("error.message").Text, tc.message) {
				t.Errorf("%s: the operation is %s", tc.fault, ended.Body)
			}
		}
	})
}

func TestAFaultThatFailsAJob(t *testing.T) {
	overBothProtocols(t, func(_ *testing.T, r rig, call caller) {
		r.control.Do("POST", "/_emulator/faults", `{"failJob": {"message": "Out of memory."}}`)
		call(createCluster, newCluster)
		for _, state := range []want{{"status.state": `"ERROR"`, "status.details": `"Out of memory."`}, {"status.state": `"DONE"`}} {
			job, _, _ := call("JobController/SubmitJob", `{`+inRegion+`, "job": {"placement": {"clusterName": "c"}, "sparkJob": {"mainClass": "a.B"}}}`)
			r.dataproc.Get(region + "/jobs/" + job.At("reference.jobId").Text).Has(state)
		}
	})
}

func TestFaultsPickByProjectAPIMethodAndResource(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, r rig, call caller) {
		for selector, picked := range map[server.Fault]bool{
			{Project: "p"}: true, {Project: "q"}: false,
			{API: "dataproc"}: true, {API: "container"}: false,
			{Method: "CreateCluster"}: true, {Method: "POST"}: true, {Method: "GetCluster"}: false, {Method: "GET"}: false,
			{Resource: "c"}: true, {Resource: "regions/us-*/clusters/c"}: true, {Resource: "usters/c"}: false, {Resource: "clusters/."}: false,
		} {
			r.Reset(server.AllProjects)
			selector.Preset = "unavailable"
			_, err := r.AddFault(selector)
			check(t, err)
			if _, status, _ := call(createCluster, newCluster); (status == 503) != picked {
				t.Errorf("%+v: got %d", selector, status)
			}
		}
	})
}

func TestFaultsAreCountedDownAndRemoved(t *testing.T) {
	r := start(t)
	r.control.Do("POST", "/_emulator/faults", `{"error": {"message": "twice"}, "times": 2}`)
	forEver := r.control.Do("POST", "/_emulator/faults", `{"error": {"message": "for ever"}, "times": -1}`).Get("id").Text
	r.dataproc.Try("GET", clusters, "").Refused(500, "twice")
	r.control.Get("/_emulator/faults").Has(want{"faults[0].times": "1"})
	for _, message := range []string{"twice", "for ever", "for ever"} {
		r.dataproc.API("compute").Try("GET", "/compute/v1/projects/p/global/networks", "").Refused(500, message)
	}
	r.control.Do("DELETE", "/_emulator/faults/"+forEver, "")
	r.dataproc.Get(clusters)
}

func TestAConnectionIsDroppedAfterTheWriteTookEffect(t *testing.T) {
	r := start(t)
	r.control.Do("POST", "/_emulator/faults", `{"dropConnection": true, "method": "CreateCluster", "times": 3}`)
	for name, got := range map[string]string{
		"plain":     outcome(r.direct(t).Post(r.URL()+clusters, "", strings.NewReader(`{"clusterName": "plain"}`))),
		"tunnelled": outcome(r.proxied(t, true).Post("https://dataproc.googleapis.com"+clusters, "", strings.NewReader(`{"clusterName": "tunnelled"}`))),
	} {
		if r.dataproc.Get(clusters + "/" + name); !strings.HasPrefix(got, "error: ") {
			t.Errorf("%s: got %s", name, got)
		}
	}
	if _, err := r.call(t.Context(), createCluster, newCluster); status.Code(err) != codes.Unavailable {
		t.Errorf("over gRPC: got %v", err)
	}
	r.dataproc.Get(clusters + "/c")
}

func TestADelayHoldsOnlyItsOwnRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := server.New(server.Options{})
		check(t, err)
		_, err = s.AddFault(server.Fault{Delay: "45m"})
		check(t, err)
		began, took := time.Now(), make(chan time.Duration)
		for range 2 {
			go func() {
				apitest.New(t, s, "dataproc").Try("GET", clusters, "").Has(want{"error": ""})
				took <- time.Since(began)
			}()
		}
		if first, second := <-took, <-took; first != 0 || second != 45*time.Minute {
			t.Errorf("on the test's own clock the requests took %v and %v", first, second)
		}
	})
}

func TestADelayOutlastsAGRPCDeadline(t *testing.T) {
	r := start(t)
	r.control.Do("POST", "/_emulator/faults", `{"delay": "1h"}`)
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if _, err := r.call(ctx, createCluster, newCluster); status.Code(err) != codes.DeadlineExceeded {
		t.Errorf("got %v", err)
	}
}
