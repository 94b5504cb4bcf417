package server_test

import (
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/server"
)

func TestAnEmptySelectorIsRefusedOnEveryRoute(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	r.control.Do("POST", "/_emulator/faults?project=p", `{"preset": "quota"}`)
	before := r.snapshot()
	_, listed, _ := strings.Cut(r.control.Try("GET", "/_emulator/none", "").At("error.message").Text, "there are: ")
	routes := strings.Split(strings.TrimSuffix(listed, "."), ", ")
	if len(routes) < 16 {
		t.Fatalf("the routes are %q", routes)
	}
	for _, route := range routes {
		verb, path, _ := strings.Cut(strings.Replace(route, "{id}", "1", 1), " ")
		for _, query := range []string{"?project=", "?project", "?project=%20", "?project=q&project="} {
			r.control.Try(verb, "/_emulator"+path+query, "").Refused(400, "project is empty")
		}
		r.control.Try(verb, "/_emulator"+path+"?project=q&project=p", "").Refused(400, "two projects")
	}
	for route, rest := range map[string]string{
		"POST /reset": "", "POST /clock": `, "advance": "1h"`, "POST /faults": `, "preset": "quota"`, "DELETE /faults": "",
	} {
		verb, path, _ := strings.Cut(route, " ")
		for _, selector := range []string{`"project": ""`, `"project": null`, `"Project": " "`} {
			r.control.Try(verb, "/_emulator"+path, "{"+selector+rest+"}").Refused(400, "project is empty")
		}
		r.control.Try(verb, "/_emulator"+path+"?project=q", `{"project": "p"`+rest+"}").Refused(400, "two projects")
	}
	for _, selector := range []string{"api", "method", "resource"} {
		r.control.Try("POST", "/_emulator/faults", `{"preset": "quota", "`+selector+`": ""}`).Refused(400, selector+" is empty")
	}
	r.control.Try("DELETE", "/_emulator/faults/", "").Refused(400, "id is empty")
	if r.control.Get("/_emulator/faults").Has(want{"faults[0].id": `"1"`, "faults[1]": ""}); r.snapshot() != before {
		t.Error("a refused control request changed the state")
	}
}

func TestARouteThatNamesAProjectActsOnNoOther(t *testing.T) {
	r := start(t)
	r.dataproc.Do("POST", clusters, `{"clusterName": "early"}`)
	r.dataproc.Do("POST", otherClusters, `{"clusterName": "early"}`)
	whole := r.snapshot()
	r.dataproc.Do("POST", clusters, `{"clusterName": "late"}`)
	r.dataproc.Do("POST", otherClusters, `{"clusterName": "late"}`)
	r.control.Do("POST", "/_emulator/snapshot?project=p", whole)
	r.dataproc.Get(clusters).Has(want{"clusters[0].clusterName": `"early"`, "clusters[1]": ""})
	r.dataproc.Get(otherClusters).Has(want{"clusters[1].clusterName": `"late"`})

	before, described := r.snapshot(), testdata(t, "dataproc-describe.yaml")
	r.control.Try("POST", "/_emulator/snapshot?project=typo", whole).Refused(400, `holds no project "typo"`)
	r.control.Try("POST", "/_emulator/snapshot?project=q", described).Refused(400, `it is in project "p", not in "q"`)
	r.control.Try("POST", "/_emulator/drift?project=q", `{"resource": "`+clusters+`/early", "patch": {"labels": null}}`).Refused(404, "no resource")
	if r.snapshot() != before {
		t.Error("a request for one project changed another")
	}
	r.control.Do("POST", "/_emulator/snapshot?project=p", described)
	r.dataproc.Get(clusters + "/etl")
}

func TestAProjectsNumberSelectsItOnEveryRoute(t *testing.T) {
	r, number := start(t), mint.ProjectNumber("p")
	byNumber := "?project=" + number
	r.dataproc.Do("POST", clusters, `{"clusterName": "c"}`)
	r.control.Do("POST", "/_emulator/clock", `{"project": "`+number+`", "advance": "1h"}`)
	r.control.Do("POST", "/_emulator/faults"+byNumber, `{"preset": "quota", "times": 2}`)
	r.dataproc.Try("POST", clusters, `{"clusterName": "d"}`).Refused(400, "quota")
	for _, route := range []string{"clock", "journal", "faults", "resources", "snapshot"} {
		if got, wanted := r.control.Get("/_emulator/"+route+byNumber), r.control.Get("/_emulator/"+route+"?project=p"); got.Body != wanted.Body {
			t.Errorf("%s: %s", route, firstDifference(wanted.Body, got.Body))
		}
	}
	r.control.Do("POST", "/_emulator/reset"+byNumber, "")
	r.control.Get("/_emulator/faults").Has(want{"faults": "[]"})
	r.dataproc.Get(clusters).Has(want{"clusters": ""})

	check(t, r.Advance(number, time.Hour)) // the number outlives a reset
	if r.Reset(number); !r.Now("p").Equal(r.Now(server.AllProjects)) || len(r.Journal("p")) > 0 {
		t.Errorf("after a reset by number, the clock says %v", r.Now("p"))
	}
}
