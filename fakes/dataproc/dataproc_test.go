package dataproc_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

type want = apitest.Want

const (
	place    = "projects/p/regions/us-central1"
	regional = "/v1/" + place
	located  = "/v1/projects/p/locations/us-central1"
	clusterC = regional + "/clusters/c"
)

// emulator has a clock that only its test moves.
type emulator struct {
	apitest.Client
	t      *testing.T
	server *server.Server
}

func start(t *testing.T) emulator {
	t.Helper()
	s, err := server.New(server.Options{FixedTime: time.Date(2026, time.December, 1, 12, 0, 0, 0, time.UTC)})
	if err != nil {
		t.Fatal(err)
	}
	return emulator{apitest.New(t, s, "dataproc"), t, s}
}

func startWithCluster(t *testing.T, config string) emulator {
	t.Helper()
	e := start(t)
	e.create("c", config)
	return e
}

// slow returns a client whose operations and jobs take a while.
func (e emulator) slow(duration string) emulator {
	e.Client = e.With(api.OperationTimeHeader, duration)
	return e
}

func (e emulator) advance(by time.Duration) {
	e.t.Helper()
	if err := e.server.Advance("p", by); err != nil {
		e.t.Fatal(err)
	}
}

func (e emulator) inject(f server.Fault) {
	e.t.Helper()
	if _, err := e.server.AddFault(f); err != nil {
		e.t.Fatal(err)
	}
}

func (e emulator) drift(path, patch string) {
	e.t.Helper()
	if err := e.server.Drift(path, []byte(patch)); err != nil {
		e.t.Fatal(err)
	}
}

// saved returns a snapshot of the project.
func (e emulator) saved() jsontree.Value {
	e.t.Helper()
	var file strings.Builder
	if err := e.server.Save(&file, "p"); err != nil {
		e.t.Fatal(err)
	}
	return jsontree.MustParse(file.String())
}

func (e emulator) create(name, config string) apitest.Answer {
	e.t.Helper()
	return e.Do("POST", regional+"/clusters", `{"clusterName": "`+name+`", "config": {`+config+`}}`)
}

func pathOf(named apitest.Answer) string { return "/v1/" + named.Get("name").Text }

func (e emulator) poll(operation apitest.Answer) apitest.Answer {
	e.t.Helper()
	return e.Get(pathOf(operation))
}

func (e emulator) stateIs(path, state string) {
	e.t.Helper()
	e.Get(path).Has(want{"status.state": quoted(state)})
}

func (e emulator) gone(path string) {
	e.t.Helper()
	e.Try("GET", path, "").Refused(404, "Not found")
}

// each checks one field of every item of a list in an answer; the values are separated by spaces.
func (e emulator) each(answer apitest.Answer, list, field, values string) {
	e.t.Helper()
	var got []string
	for _, item := range answer.At(list).Items {
		got = append(got, names.Last(item.At(field).Text))
	}
	if strings.Join(got, " ") != values {
		e.t.Errorf("%s[].%s is %v, want [%s]", list, field, got, values)
	}
}

// output returns the two parts in which a workload's output is stored.
func (e emulator) output(uri string) (text, end string) {
	e.t.Helper()
	bucket, object, _ := strings.Cut(strings.TrimPrefix(uri, "gs://"), "/")
	storage, path := e.API("storage"), "/storage/v1/b/"+bucket+"/o/"+url.PathEscape(object)
	return storage.Get(path + ".000000000?alt=media").Body, storage.Get(path + ".000000001?alt=media").Body
}

func quoted(text string) string { return `"` + text + `"` }

func TestRegionalEndpoints(t *testing.T) {
	e := startWithCluster(t, "")
	e.API("us-central1-dataproc").Get(clusterC)
	e.API("us-east1-dataproc").Try("GET", clusterC, "").Refused(400, "does not match endpoint region 'us-east1'")
	e.Try("GET", "/v1/projects/p/regions/us-central1-a/clusters", "").Refused(400, "Region 'us-central1-a' is invalid.")
}

func TestBetaSharesItsClustersWithV1(t *testing.T) {
	e := start(t)
	operation := e.Do("POST", "/v1beta2/"+place+"/clusters", `{"clusterName": "c"}`)
	e.Get("/v1beta2/" + operation.Get("name").Text).Has(want{
		"done": "true", `metadata["@type"]`: `"type.googleapis.com/google.cloud.dataproc.v1beta2.ClusterOperationMetadata"`,
	})
	e.Do("PATCH", "/v1/v1beta2/"+place+"/clusters/c?updateMask=labels", `{"labels": {"a": "b"}}`)
	e.Get(clusterC).Has(want{"labels.a": `"b"`})
}
