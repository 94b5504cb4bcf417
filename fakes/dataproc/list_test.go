package dataproc_test

import (
	"net/url"
	"testing"
	"time"
)

func filtered(collection, filter string) string {
	return collection + "?filter=" + url.QueryEscape(filter)
}

func TestClusterFilters(t *testing.T) {
	e := start(t)
	for name, labels := range map[string]string{"c": `"env": "prod"`, "b-1": `"env": "test", "my-team": ""`, "a": ""} {
		e.Do("POST", regional+"/clusters", `{"clusterName": "`+name+`", "labels": {`+labels+`}}`)
	}
	e.Do("POST", clusterC+":stop", "{}")
	for filter, found := range map[string]string{
		"": "a b-1 c", "clusterName = b-1": "b-1", "labels.env = *": "b-1 c", "labels.my-team = *": "b-1",
		"status.state = INACTIVE": "c", "status.state = ACTIVE AND labels.env = *": "b-1", "status.state = RUNNING labels.env = prod": "",
	} {
		e.each(e.Get(filtered(regional+"/clusters", filter)), "clusters", "clusterName", found)
	}
	e.Try("GET", filtered(regional+"/clusters", "size = 3"), "").Refused(400, `the field "size" is not one of`)
	e.each(e.Get("/v1/projects/p/regions/us-east1/clusters"), "clusters", "clusterName", "")
}

func TestPagingSurvivesDeletes(t *testing.T) {
	e := start(t)
	for _, name := range []string{"a", "b", "c", "d"} {
		e.create(name, "")
	}
	token := e.Get(regional + "/clusters?pageSize=2").Get("nextPageToken").Text
	e.Do("DELETE", regional+"/clusters/b", "")
	e.each(e.Get(regional+"/clusters?pageSize=2&pageToken="+token).Has(want{"nextPageToken": ""}), "clusters", "clusterName", "c d")
	e.Try("GET", regional+"/jobs?pageToken="+token, "").Refused(400, "Invalid page token")
}

func TestJobsAreListedNewestFirst(t *testing.T) {
	e := startWithCluster(t, "")
	e.create("idle", "")
	for _, job := range [][2]string{{"b", "1h"}, {"c", "0s"}, {"a", "0s"}} {
		e.slow(job[1]).submit(job[0])
		e.advance(time.Minute)
	}
	token := e.Get(regional + "/jobs?pageSize=1").Get("nextPageToken").Text
	for query, found := range map[string]string{
		"": "a c b", "?pageToken=" + token: "c b", "?jobStateMatcher=ACTIVE": "b", "?clusterName=idle": "",
		filtered("", "status.state = NON_ACTIVE"): "a c", filtered("", `insertTime <= "2026-12-01T12:01:00Z"`): "c b",
	} {
		e.each(e.Get(regional+"/jobs"+query), "jobs", "reference.jobId", found)
	}
	e.Try("GET", regional+"/jobs?clusterName=none", "").Refused(404, "Not found: Cluster")
}
