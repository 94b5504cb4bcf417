package dataproc_test

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// kept lists the objects and events that would stay for ever, or until their time.
func (e emulator) kept() (kept []string) {
	e.t.Helper()
	project := e.saved().At("projects[0]")
	for _, item := range slices.Concat(project.Get("objects").Items, project.Get("events").Items) {
		if !item.Get("retired").True() {
			kept = append(kept, item.Get("kind").Text+" "+item.Get("name").Text)
		}
	}
	return kept
}

func TestADeleteLeavesNothingBehind(t *testing.T) {
	for name, life := range map[string]func(e emulator, id string){
		"cluster": func(e emulator, id string) {
			path := regional + "/clusters/" + id
			e.Do("POST", regional+"/clusters?requestId="+id, `{"clusterName": "`+id+`", "labels": {"id": "`+id+`"}, "config": {`+withDrivers+`,
				"configBucket": "`+id+`", "tempBucket": "`+id+`-temp", "lifecycleConfig": {"idleDeleteTtl": "600s"}}}`)
			e.Do("PATCH", path+"?updateMask=labels", `{"labels": {"changed": "`+id+`"}}`)
			e.Do("PATCH", path+"?updateMask=config.lifecycle_config.idle_delete_ttl", "{}")
			e.Do("PATCH", path+"?updateMask=config.lifecycle_config.idle_delete_ttl", `{"config": {"lifecycleConfig": {"idleDeleteTtl": "600s"}}}`)
			e.drift(path, `{"labels": {"changed": "again"}}`)
			e.Do("POST", path+":diagnose", "{}")
			e.Do("POST", path+":setIamPolicy", viewers(""))
			e.Do("DELETE", path, "")
		},
		"job that outlives its cluster": func(e emulator, id string) {
			e.create("c", `"configBucket": "`+id+`"`)
			e.slow("1h").submit(id)
			e.Do("POST", regional+"/jobs/"+id+":setIamPolicy", viewers(""))
			e.Do("DELETE", clusterC, "")
			e.Do("DELETE", regional+"/jobs/"+id, "")
		},
		"job that drift ended": func(e emulator, id string) {
			e.create("c", "")
			e.slow("1h").Do("POST", regional+"/jobs:submitAsOperation", jobOnC(id))
			e.drift(regional+"/jobs/"+id, `{"done": true}`)
			e.Do("DELETE", regional+"/jobs/"+id, "")
			e.Do("DELETE", clusterC, "")
			e.advance(time.Hour)
		},
		"batch": func(e emulator, id string) {
			e.Do("POST", located+"/batches?batchId="+id, `{"sparkBatch": {}, "environmentConfig": {"executionConfig": {"stagingBucket": "`+id+`"}}}`)
			e.Do("DELETE", located+"/batches/"+id, "")
		},
		"session and its template": func(e emulator, id string) {
			template := strings.TrimPrefix(located, "/v1/") + "/sessionTemplates/" + id
			e.Do("POST", located+"/sessionTemplates", `{"name": "`+template+`"}`)
			e.Do("POST", located+"/sessions?sessionId="+id, `{"sessionTemplate": "`+template+`"}`)
			e.Do("DELETE", located+"/sessions/"+id, "")
			e.Do("DELETE", "/v1/"+template, "")
		},
		"policy": func(e emulator, id string) {
			name := place + "/autoscalingPolicies/" + id
			e.Do("POST", regional+"/autoscalingPolicies", strings.Replace(policyBody, "scale", id, 1))
			e.Do("POST", "/v1/"+name+":setIamPolicy", viewers(""))
			e.create("c", `"autoscalingConfig": {"policyUri": "`+name+`"}`)
			e.Do("DELETE", clusterC, "")
			e.Do("DELETE", "/v1/"+name, "")
		},
		"workflow template": func(e emulator, id string) {
			path := regional + "/workflowTemplates/" + id
			e.Do("POST", regional+"/workflowTemplates", `{"id": "`+id+`", "dagTimeout": "600s", `+managed+`}`)
			e.Do("POST", path+":setIamPolicy", viewers(""))
			e.Do("POST", path+":instantiate", "{}")
			e.Do("DELETE", path, "")
			for _, job := range e.Get(regional + "/jobs").Get("jobs").Items {
				e.Do("DELETE", regional+"/jobs/"+job.At("reference.jobId").Text, "")
			}
		},
		"policies of operations": func(e emulator, _ string) {
			e.Do("POST", pathOf(e.slow("1m").create("c", ""))+":setIamPolicy", viewers(""))
			e.advance(time.Minute)
			e.Do("POST", pathOf(e.Do("DELETE", clusterC, ""))+":setIamPolicy", viewers(""))
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t)
			life(e, "first") // makes what a region has once, such as its default buckets
			before := e.kept()
			life(e, "second")
			if after := e.kept(); !slices.Equal(before, after) {
				t.Errorf("one life leaves %q, and two leave %q", before, after)
			}
		})
	}
}

func TestABucketStaysWhileItIsUsed(t *testing.T) {
	e := startWithCluster(t, `"configBucket": "shared", "tempBucket": "made"`)
	storage := e.API("storage")
	storage.Do("POST", "/storage/v1/b?project=p", `{"name": "made"}`)
	const elsewhere = "/v1/projects/q/regions/us-east1/clusters"
	e.Do("POST", elsewhere, `{"clusterName": "c", "config": {"configBucket": "shared"}}`)
	e.Do("DELETE", clusterC, "")
	storage.Get("/storage/v1/b/shared")
	e.Do("DELETE", elsewhere+"/c", "")
	storage.Try("GET", "/storage/v1/b/shared", "").Refused(404, "does not exist")
	storage.Get("/storage/v1/b/made")
}
