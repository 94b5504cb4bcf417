package server_test

import (
	"strings"
	"testing"

	"google.golang.org/grpc/metadata"

	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/server"
)

const otherClusters = "/v1/projects/q/regions/us-central1/clusters"

func TestResetOfOneProjectLeavesTheOthers(t *testing.T) {
	r := start(t)
	for project, path := range map[string]string{"p": clusters, "q": otherClusters} {
		r.dataproc.Do("POST", path, `{"clusterName": "c"}`)
		r.gke.API("storage").Do("POST", "/storage/v1/b?project="+project, `{"name": "bucket-`+project+`"}`)
		r.control.Do("POST", "/_emulator/clock?project="+project, `{"advance": "1h", "operationTime": "5m"}`)
		r.control.Do("POST", "/_emulator/faults?project="+project, `{"preset": "quota"}`)
	}
	r.control.Do("POST", "/_emulator/reset", `{"project": "p"}`)
	r.control.Get("/_emulator/journal?project=p").Has(want{"exchanges": "[]"})
	r.control.Get("/_emulator/resources?project=p").Has(want{"resources": "[]"})
	r.control.Get("/_emulator/clock?project=p").Has(want{"now": `"2026-03-01T12:00:00Z"`, "operationTime": `"0s"`})
	r.control.Get("/_emulator/clock?project=q").Has(want{"now": `"2026-03-01T13:00:00Z"`, "operationTime": `"5m0s"`})
	r.control.Get("/_emulator/faults").Has(want{"faults[0].project": `"q"`, "faults[1]": ""})
	r.control.Get("/_emulator/resources?project=q").Has(want{"resources[0].kind": `"dataproc.cluster"`, "resources[0].value.clusterName": `"c"`})
	r.gke.API("storage").Try("GET", "/storage/v1/b/bucket-p", "").Has(want{"error.code": "404"})
	r.gke.API("storage").Get("/storage/v1/b/bucket-q")

	r.control.Do("POST", "/_emulator/reset", "")
	if got := r.snapshot(); got != start(t).snapshot() || len(r.Journal(server.AllProjects)) > 0 {
		t.Errorf("a whole reset left %s", got)
	}
}

func TestControlRoutesRefuseMistakesAndChangeNothing(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	before := r.snapshot()
	drift := func(patch string) string { return `{"resource": "` + clusters + `/c", "patch": ` + patch + `}` }
	for _, tc := range []struct {
		route, body string
		status      int
		message     string
	}{
		{"POST /reset?projcet=q", "", 400, `unknown parameter "projcet"`},
		{"POST /reset", `{"projcet": "q"}`, 400, `unknown field "projcet"`},
		{"POST /reset", `{} {"project": "q"}`, 400, "more after the first JSON value"},
		{"POST /reset", `project=q`, 400, "reading the body"},
		{"GET /reset", "", 404, "POST /reset"},
		{"GET /journal?last=few", "", 400, "last must be a count"},
		{"GET /journal?outcome=bad", "", 400, "outcome must be one of [succeeded refused failed]"},
		{"GET /journal?kind=bad", "", 400, "kind must be one of [rejected changed"},
		{"POST /clock", `{"advance": "1h", "operationTime": "soon"}`, 400, "operationTime must be a duration"},
		{"POST /clock", `{"advance": "-1h"}`, 400, "advance must be a duration"},
		{"POST /clock", `{"advance": "900000h"}`, 400, "100 years"},
		{"POST /faults", `{"method": "CreateCluster"}`, 400, "does nothing"},
		{"POST /faults", `{"preset": "flood"}`, 400, "there are failed-init-action, quota"},
		{"POST /faults", `{"preset": "quota", "method": "createCluster"}`, 400, "neither an RPC"},
		{"POST /faults", `{"preset": "quota", "api": "gke"}`, 400, `no API "gke"`},
		{"POST /faults", `{"preset": "quota", "times": -2}`, 400, "times must be"},
		{"POST /faults", `{"error": {"code": "OK"}}`, 400, "google.rpc.Code"},
		{"POST /faults", `{"delay": "2h"}`, 400, "from 0s to 1h"},
		{"DELETE /faults/9", "", 404, `no fault "9"`},
		{"POST /drift", `{"resource": "projects/p/x", "patch": {}}`, 404, `no resource "projects/p/x"`},
		{"POST /drift", drift(`[]`), 400, "must be a JSON object"},
		{"POST /drift", drift(`{"labels": {"a": "b"}, "nope": 1}`), 400, `Unknown name "nope"`},
	} {
		verb, path, _ := strings.Cut(tc.route, " ")
		r.control.Try(verb, "/_emulator"+path, tc.body).Refused(tc.status, tc.message)
	}
	if r.control.Get("/_emulator/faults").Has(want{"faults": "[]"}); r.snapshot() != before {
		t.Error("a refused control request changed the state")
	}
}

func TestOperationTimeAndTheClock(t *testing.T) {
	r := start(t)
	r.control.Do("POST", "/_emulator/clock", `{"operationTime": "10m"}`)
	r.control.Do("POST", "/_emulator/clock", `{"project": "q", "operationTime": "0s"}`)
	operation := "/v1/" + r.dataproc.Do("POST", clusters, `{"clusterName": "slow"}`).Get("name").Text
	r.dataproc.Do("POST", otherClusters, `{"clusterName": "instant"}`)
	_, err := r.call(metadata.AppendToOutgoingContext(t.Context(), api.OperationTimeHeader, "1m"), "ClusterController/CreateCluster", newCluster)
	check(t, err)
	r.dataproc.Get(otherClusters + "/instant").Has(want{"status.state": `"RUNNING"`})
	r.dataproc.Get(clusters + "/c").Has(want{"status.state": `"CREATING"`})

	r.control.Do("POST", "/_emulator/clock", `{"advance": "9m59s"}`).Has(want{"now": `"2026-03-01T12:09:59Z"`})
	r.dataproc.Get(clusters + "/c").Has(want{"status": `{"state": "RUNNING", "stateStartTime": "2026-03-01T12:01:00Z"}`})
	r.dataproc.Get(operation).Has(want{"done": ""})
	r.control.Do("POST", "/_emulator/clock?project=p", `{"advance": "1s"}`)
	r.dataproc.Get(operation).Has(want{"done": "true"})
	r.dataproc.With(api.OperationTimeHeader, "10").Try("GET", clusters, "").Refused(400, `X-Emulator-Operation-Time: "10" is not a duration`)
}

func TestAsOfPicksTheEra(t *testing.T) {
	const image = "config.softwareConfig.imageVersion"
	latest, old := start(t), startWith(t, server.Options{AsOf: "2020-06"})
	old.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	latest.dataproc.Do("POST", clusters, `{"clusterName": "plain"}`)
	latest.dataproc.With(api.AsOfHeader, "2020-06").Do("POST", clusters, `{"clusterName": "rest"}`)
	_, err := latest.call(metadata.AppendToOutgoingContext(t.Context(), api.AsOfHeader, "2020-06"), "ClusterController/CreateCluster", newCluster)
	check(t, err)
	then := old.dataproc.Get(clusters + "/c").At(image)
	for name, same := range map[string]bool{"plain": false, "rest": true, "c": true} {
		if got := latest.dataproc.Get(clusters + "/" + name).At(image); got.Equal(then) != same {
			t.Errorf("cluster %s has the image %s, and one of 2020 has %s", name, got, then)
		}
	}
	latest.dataproc.With(api.AsOfHeader, "June").Try("GET", clusters, "").Refused(400, `"June" is not a month`)
}

func TestDriftChangesAResourceBehindTheClientsBack(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c", "labels": {"gone": "soon", "kept": "yes"}, "config": {"diagnosticBucket": "b"}}`)
	r.gke.Do("POST", gkeClusters, `{"cluster": {"name": "c", "initialNodeCount": 1}}`)
	for resource, patch := range map[string]string{
		"https://dataproc.googleapis.com" + clusters + "/c": `{"labels": {"gone": null}, "config": {"workerConfig": {"numInstances": 7}}}`,
		gkeClusters + "/c":                        `{"currentMasterVersion": "1.99.0-gke.1"}`,
		gkeClusters + "/c/nodePools/default-pool": `{"version": "1.98.0-gke.1"}`,
	} {
		r.control.Do("POST", "/_emulator/drift", `{"resource": "`+resource+`", "patch": `+patch+`}`)
	}
	r.dataproc.Get(clusters + "/c").Has(want{"labels.gone": "", "labels.kept": `"yes"`, "config.workerConfig.numInstances": "7", "config.diagnosticBucket": `"b"`})
	r.dataproc.Get(region + "/operations").Has(want{"operations[1]": ""})
	r.gke.Get(gkeClusters + "/c").Has(want{"currentMasterVersion": `"1.99.0-gke.1"`, "nodePools[0].version": `"1.98.0-gke.1"`})
}

func TestReplayRunsOnAnEmulatorOfItsOwn(t *testing.T) {
	r := start(t)
	before := r.snapshot()
	const report = "PATCH " + clusters + "/c?updateMask=config\n\n{}"
	r.control.Do("POST", "/_emulator/replay?asOf=2023-02", report).Has(want{
		"asOf": `"2023-02"`, "exchanges[0].response.status": "400", "exchanges[0].findings[0].rule": `"dataproc.cluster.update-mask"`,
	})
	r.control.Try("POST", "/_emulator/replay?asOf=soon", report).Refused(400, "is not a month")
	if r.snapshot() != before || len(r.Journal(server.AllProjects)) > 0 {
		t.Error("the replay touched the emulator that served it")
	}
}

func TestBadOptionsAndABusyPortAreNamed(t *testing.T) {
	for message, options := range map[string]server.Options{"is not a month": {AsOf: "2023"}, "must not be negative": {OperationTime: -1}} {
		if _, err := server.New(options); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
	first := start(t)
	second, err := server.New(server.Options{})
	check(t, err)
	defer second.Close()
	if err := second.Listen(first.Addr()); err == nil || !strings.Contains(err.Error(), first.Addr()) {
		t.Errorf("listening on a busy port: %v", err)
	}
}
