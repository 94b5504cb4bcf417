package server_test

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/status"

	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

func TestMalformedRequestsAreRefusedByCause(t *testing.T) {
	r := start(t)
	before := r.snapshot()
	for _, tc := range []struct{ path, body, message string }{
		{clusters, `{"clusterName": "c"`, "Invalid JSON payload received. Unexpected end of string."},
		{clusters, `{"clusterName": nope}`, "Unexpected token.\n{\"clusterName\": nope}\n                ^"},
		{clusters, `["c"]`, "Root element must be a message."},
		{clusters, "{\"clusterName\": \"\xff\"}", "non UTF-8"},
		{clusters, `{"clusterName": "c", "config": {"wrokerConfig": {}}}`, `Unknown name "wrokerConfig" at 'cluster.config': Cannot find field.`},
		{clusters, `{"clusterName": "c", "config": {"workerConfig": {"numInstances": "many"}}}`, `'cluster.config.worker_config.num_instances' (TYPE_INT32)`},
		{clusters + "?nope=1", `{"clusterName": "c"}`, `Unknown name "nope": Cannot bind query parameter.`},
		{clusters + "?requestId=%zz", `{"clusterName": "c"}`, "query string is malformed"},
		{clusters + "?requestId=%ff", `{"clusterName": "c"}`, "not UTF-8"},
		{clusters + "?fields=name(", `{"clusterName": "c"}`, "Invalid field selection name("},
	} {
		r.dataproc.Try("POST", tc.path, tc.body).Refused(400, tc.message)
	}
	if r.snapshot() != before {
		t.Error("a refused request changed the state")
	}
}

func TestLenientPassesOverWhatItDoesNotKnow(t *testing.T) {
	r := startWith(t, server.Options{Lenient: true})
	r.dataproc.Do("POST", clusters+"?newer=1", `{"clusterName": "c", "newer": {}, "config": {"softwareConfig": {"optionalComponents": ["NEWER", "DOCKER"]}}}`)
	r.dataproc.Get(clusters + "/c").Has(want{"newer": "", "config.softwareConfig.optionalComponents": `["DOCKER"]`})
}

func TestAnEmptyRequestToEveryRPCIsRefusedClearly(t *testing.T) {
	r := start(t)
	for _, rpc := range allRPCs() {
		if rpc.fullMethod != "" {
			_, err := rpc.overGRPC(t.Context(), r.conn, jsontree.Record())
			if s := status.Convert(err); runtime.HTTPStatusFromCode(s.Code())/100 != 4 || s.Message() == "" {
				t.Errorf("%s: got %v, want a refusal", rpc.fullMethod, err)
			}
		}
		// Over REST the path cannot be empty, so it names what does not exist. Lists of nothing succeed.
		path, _ := rpc.fill(jsontree.Record(), func(collection string) string { return cmp.Or(places[collection], "missing") })
		answer := rpc.overREST(r.dataproc, inVersion(rpc, path, rpc.BetaOnly), jsontree.Record())
		mayPass := rpc.Verb == "GET" || rpc.RPC == "TestIamPermissions"
		if refused := answer.Status/100 == 4 && answer.At("error.message").Text != ""; !refused && (!mayPass || answer.Status != 200) {
			t.Errorf("%s %s: got %d %s, want a refusal", rpc.Verb, path, answer.Status, answer.Body)
		}
	}
	r.dataproc.Do("POST", clusters, `{"clusterName": "still-serving"}`)
}

var places = map[string]string{"projects": "p", "regions": "us-central1", "locations": "us-central1", "zones": "us-central1-a"}

func inVersion(r rpc, path string, beta bool) string {
	if beta {
		return strings.Replace(path, "/v1/", "/"+r.api.Versions[1]+"/", 1)
	}
	return path
}

func TestOnlyOlderClientsGetTheListOfErrors(t *testing.T) {
	r := start(t)
	const goClient, reason = "google-api-go-client/0.5 Terraform/1.9.0", `"notFound"`
	for _, c := range []struct{ agent, query, reason string }{
		{goClient, "", reason},
		{"Google-API-Java-Client/2.2.0 Google-HTTP-Java-Client/1.43.3 (gzip)", "", reason},
		{"Terraform/1.9.0 terraform-provider-google/6.8.0", "", ""},
		{"google-cloud-sdk gcloud/588.0.0", "", ""},
		{"curl/8.5.0", "?$.xgafv=1", reason},
		{goClient, "?$.xgafv=2", ""},
	} {
		r.dataproc.With("User-Agent", c.agent).Try("GET", clusters+"/c"+c.query, "").
			Has(want{"error.status": `"NOT_FOUND"`, "error.errors[0].reason": c.reason})
	}
	r.gke.API("compute").Try("GET", "/compute/v1/projects/p/global/networks/n", "").Has(want{"error.errors[0].reason": reason})
}

func TestErrorEnvelope(t *testing.T) {
	r := start(t)
	r.dataproc = r.dataproc.With("User-Agent", "google-api-go-client/0.5")
	const missing = `"Not found: Cluster projects/p/regions/us-central1/clusters/c"`
	answer := r.dataproc.Try("GET", clusters+"/c", "").Has(want{"error": `{"code": 404, "status": "NOT_FOUND", "message": ` + missing +
		`, "errors": [{"message": ` + missing + `, "domain": "global", "reason": "notFound"}]}`})
	if got := answer.Header.Get("Content-Type"); got != "application/json; charset=UTF-8" {
		t.Errorf("Content-Type is %s", got)
	}
	r.dataproc.Try("POST", clusters, `{"config": {"a": 1, "b": 2}}`).Has(want{
		"error.errors[0].reason": `"invalid"`, "error.details[0].@type": `"type.googleapis.com/google.rpc.BadRequest"`,
		"error.details[0].fieldViolations[1].field": `"cluster.config"`,
	})
	r.gke.Try("GET", gkeClusters+"/c", "").Has(want{"error.details[0].@type": `"type.googleapis.com/google.rpc.RequestInfo"`})
	r.gke.API("compute").Try("GET", "/compute/v1/projects/p/global/networks/n", "").Has(want{"error.code": "404", "error.status": ""})
}

func TestMasksInEitherCase(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	for workers, query := range map[string]string{
		"3": "updateMask=config.worker_config.num_instances", "4": "updateMask=config.workerConfig.numInstances",
		"5": "update_mask=config.workerConfig.num_instances", "6": "updateMask.paths=config.worker_config.num_instances",
		"7": "updateMask=config.worker_config.num_instances&updateMask=labels",
	} {
		r.dataproc.Do("PATCH", clusters+"/c?"+query, `{"config": {"worker_config": {"numInstances": `+workers+`}}}`)
		r.dataproc.Get(clusters + "/c").Has(want{"config.workerConfig.numInstances": workers})
	}
}

func TestEnumsAsNumbers(t *testing.T) {
	r := start(t)
	created := r.dataproc.Do("POST", clusters+"?$alt=json;enum-encoding=int",
		`{"clusterName": "c", "config": {"softwareConfig": {"optionalComponents": [13]}}}`).Has(want{"metadata.status.state": "1"})
	operation := "/v1/" + created.Get("name").Text
	r.dataproc.Get(operation + "?%24alt=json%3Benum-encoding%3Dint").Has(want{"response.config.softwareConfig.optionalComponents": "[13]", "metadata.status.state": "3"})
	r.dataproc.Get(operation).Has(want{"metadata.status.state": `"DONE"`, "response.config.softwareConfig.optionalComponents": `["DOCKER"]`})
}

func TestPrettyPrintAndFields(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	for query, body := range map[string]string{
		"/c?fields=clusterName":                                            "{\n  \"clusterName\": \"c\"\n}\n",
		"/c?fields=clusterName&prettyPrint=false":                          `{"clusterName":"c"}`,
		"?%24fields=clusters(clusterName,status/state)&$prettyPrint=false": `{"clusters":[{"clusterName":"c","status":{"state":"RUNNING"}}]}`,
	} {
		if got := r.dataproc.Get(clusters + query).Body; got != body {
			t.Errorf("%s gives %q, want %q", query, got, body)
		}
	}
}

func zipped(text string) string {
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	_, _ = io.WriteString(zipper, text)
	_ = zipper.Close()
	return out.String()
}

func TestGzipBothWays(t *testing.T) {
	r := start(t)
	zipping := r.dataproc.With("Content-Encoding", "gzip")
	zipping.Try("POST", clusters, `{"clusterName": "c"}`).Refused(400, "not the gzip that Content-Encoding announces")
	zipping.Try("POST", clusters, zipped(`{"clusterName": "c"}`)[:20]).Refused(400, "could not be read")
	zipping.Do("POST", clusters, zipped(`{"clusterName": "c"}`))

	accepting := r.dataproc.With("Accept-Encoding", "gzip")
	plain := accepting.Get(clusters + "/c").Has(want{"clusterName": `"c"`})
	answer := accepting.With("User-Agent", "client (gzip)").Get(clusters + "/c")
	reader, err := gzip.NewReader(strings.NewReader(answer.Body))
	check(t, err)
	if unzipped, _ := io.ReadAll(reader); string(unzipped) != plain.Body || answer.Header.Get("Content-Encoding") != "gzip" {
		t.Errorf("the answer unzips to %s, with the headers %v", unzipped, answer.Header)
	}
}

func TestMethodOverride(t *testing.T) {
	r := start(t)
	const header = "X-HTTP-Method-Override"
	for _, name := range []string{"a", "b"} {
		r.dataproc.Do("POST", clusters, `{"clusterName": "`+name+`"}`)
	}
	r.dataproc.With(header, "PATCH").Do("POST", clusters+"/a?updateMask=labels", `{"labels": {"k": "v"}}`)
	r.dataproc.With(header, "DELETE").Get(clusters + "/a").Has(want{"labels.k": `"v"`}) // only a POST is overridden
	long := r.dataproc.With(header, "GET").With("Content-Type", "application/x-www-form-urlencoded")
	for _, name := range []string{"a", "b"} {
		long.Do("POST", clusters, "filter=clusterName%3D"+name).Has(want{"clusters[0].clusterName": `"` + name + `"`, "clusters[1]": ""})
	}
}

func TestAReadSeesWhatEachControlRouteChanges(t *testing.T) {
	r := start(t)
	r.dataproc.With(api.OperationTimeHeader, "1m").Do("POST", clusters, `{"clusterName": "c"}`)
	saved := r.snapshot()
	for _, step := range []struct{ path, body, state string }{
		{"/clock", `{}`, `"CREATING"`},
		{"/clock", `{"advance": "1m"}`, `"RUNNING"`},
		{"/drift", `{"resource": "` + clusters + `/c", "patch": {"status": {"state": "ERROR"}}}`, `"ERROR"`},
		{"/reset", ``, ``},
		{"/snapshot", saved, `"CREATING"`},
	} {
		r.control.Do("POST", "/_emulator"+step.path, step.body)
		for range 2 {
			r.dataproc.Try("GET", clusters+"/c", "").Has(want{"status.state": step.state})
		}
	}
}

func FuzzRESTEdge(f *testing.F) {
	for _, w := range everything {
		path, query, _ := strings.Cut(cmp.Or(w.path, w.read), "?")
		f.Add(cmp.Or(w.verb, "GET"), w.api+".googleapis.com", path, query, w.body)
	}
	f.Add("GET", "localhost", "/v1/v1beta2/projects/p/regions/r/clusters/a%2Fb:stop", "$alt=json;enum-encoding=int&fields=a(b)", "")
	r := start(f)
	f.Fuzz(func(t *testing.T, verb, host, path, query, body string) {
		target, err := url.ParseRequestURI(path)
		if err != nil || strings.HasPrefix(target.Path, "/_emulator") || verb == http.MethodConnect {
			return
		}
		target.RawQuery = query
		recorder := httptest.NewRecorder()
		r.ServeHTTP(recorder, &http.Request{Method: verb, Host: host, URL: target, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))})
		if report := r.panicReport(); report != "" || recorder.Code == 500 || (recorder.Code >= 400 && !json.Valid(recorder.Body.Bytes())) {
			t.Fatalf("got %d %s\n%s", recorder.Code, recorder.Body, report)
		}
	})
}
