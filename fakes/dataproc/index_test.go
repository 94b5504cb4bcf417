package dataproc_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

func jobOnLabels(members string) string {
	return `{"job": {"placement": {"clusterLabels": {` + members + `}}, "pigJob": {}}}`
}

func TestSelectorsFollowAClustersLabels(t *testing.T) {
	e := start(t)
	const submit = regional + "/jobs:submit"
	e.Do("POST", regional+"/clusters", `{"clusterName": "b", "labels": {"team": "a"}}`)
	e.Do("POST", regional+"/clusters", `{"clusterName": "c", "labels": {"team": "a", "use": "created"}}`)
	selects := func(use string) {
		t.Helper()
		e.Do("POST", submit, jobOnLabels(`"team": "a", "use": "`+use+`"`)).Has(want{"placement.clusterName": `"c"`})
		e.Do("POST", submit, jobOnLabels(`"use": "`+use+`"`)).Has(want{"placement.clusterName": `"c"`})
	}
	selects("created")
	e.Do("PATCH", clusterC+"?updateMask=labels", `{"labels": {"team": "a", "use": "updated"}}`)
	selects("updated")
	e.drift(clusterC, `{"labels": {"use": "drifted"}}`)
	selects("drifted")
	e.Try("POST", submit, jobOnLabels(`"use": "updated"`)).Refused(404, "No running cluster")
}

func TestASnapshotNeedNotHoldTheIndex(t *testing.T) {
	original := start(t)
	original.Do("POST", regional+"/autoscalingPolicies", policyBody)
	original.create("c", `"autoscalingConfig": {"policyUri": "`+place+`/autoscalingPolicies/scale"}`)
	original.submit("j")
	original.runBatch("nightly")
	file, path := original.saved(), jsontree.ParsePath("projects[0].objects")
	objects := slices.DeleteFunc(file.Follow(path).Items, func(o jsontree.Value) bool { return o.Get("kind").Text == "dataproc.index" })

	e := start(t)
	if err := e.server.Load(strings.NewReader(file.Put(path, jsontree.List(objects...)).String())); err != nil {
		t.Fatal(err)
	}
	e.Try("DELETE", regional+"/autoscalingPolicies/scale", "").Refused(400, "while cluster 'c' uses it")
	e.each(e.Get(located+"/batches"), "batches", "name", "nightly")
	e.advance(time.Second)
	e.submit("k")
	e.each(e.Get(regional+"/jobs"), "jobs", "reference.jobId", "k j")
}
