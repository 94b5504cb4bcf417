package server_test

import (
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// These files are never written again: each later release must open them as they are.
// The second also has the tables that a snapshot may lack.
var version1Files = []string{"version-1.json", "version-1-indexed.json"}

func TestVersion1StillOpens(t *testing.T) {
	for _, name := range version1Files {
		t.Run(name, func(t *testing.T) { checkOpens(t, testdata(t, name)) })
	}
}

func checkOpens(t *testing.T, file string) {
	r := start(t)
	check(t, r.Load(strings.NewReader(file)))
	kept := map[string]jsontree.Value{}
	eachObject := func(snapshot string, visit func(key string, value jsontree.Value)) {
		for _, project := range jsontree.MustParse(snapshot).Get("projects").Items {
			for _, object := range project.Get("objects").Items {
				visit(object.Get("kind").Text+" "+object.Get("name").Text, object.Get("value"))
			}
		}
	}
	eachObject(r.snapshot(), func(key string, value jsontree.Value) { kept[key] = value })
	eachObject(file, func(key string, value jsontree.Value) {
		if !kept[key].Equal(value) {
			t.Errorf("%s was %s and is now %s", key, value, kept[key])
		}
	})
	r.dataproc.Get(clusters + "/item").Has(want{"config.diagnosticBucket": `"rest-only"`, "labels.empty": `""`})
	r.gke.Get("/v1beta1/projects/p/locations/us-central1-a/clusters/item").Has(want{"workloadAltsConfig.enableAlts": "true", "nodePools[1].name": `"spare"`})
	r.gke.API("compute").Get("/compute/v1/projects/p/zones/us-central1-a/instanceGroupManagers/gke-item-item-dc8271e8-grp").Has(want{"targetSize": "2"})
	if got := r.gke.API("storage").Get("/storage/v1/b/item/o/o?alt=media").Body; got != "\x00\xff<not text>" {
		t.Errorf("the object holds %q", got)
	}
	r.dataproc.Get(clusters + "/slow").Has(want{"status.state": `"CREATING"`})
	r.gke.Get(location + "/clusters/slow").Has(want{"status": `"PROVISIONING"`})

	check(t, r.Advance("p", time.Hour))
	r.dataproc.Get(clusters + "/slow").Has(want{"status.state": `"RUNNING"`})
	r.gke.Get(location + "/clusters/slow").Has(want{"status": `"RUNNING"`})
	r.dataproc.Get(region + "/jobs/item").Has(want{"status.state": `"DONE"`})
	r.dataproc.Get(location + "/batches/item").Has(want{"state": `"SUCCEEDED"`})
	for _, operation := range r.dataproc.Get(region + "/operations").Get("operations").Items {
		want{"done": "true"}.Check(t, operation.Get("name").Text, operation)
	}
	check(t, r.Advance("p", 24*time.Hour))
	r.dataproc.Try("GET", clusters+"/item", "").Refused(404, "Not found")
}

func TestATagsPolicyInAnEarlySnapshotStillCounts(t *testing.T) {
	r := start(t)
	check(t, r.Load(strings.NewReader(`{"format": "emulator-snapshot", "version": 1, "projects": [
		{"id": "", "objects": [{"kind": "iam.policy", "name": "tagKeys/1", "value": {"bindings": [{"role": "roles/old", "members": ["allUsers"]}]}}]},
		{"id": "p", "objects": [{"kind": "cloudresourcemanager.resource", "name": "tagKeys/1", "value": {"name": "tagKeys/1"}}]}]}`)))
	tags := r.dataproc.API("cloudresourcemanager")
	tags.Get("/v3/tagKeys/1:getIamPolicy").Has(want{"bindings[0].role": `"roles/old"`})
	tags.Do("POST", "/v3/tagKeys/1:setIamPolicy", `{"policy": {"bindings": [{"role": "roles/new", "members": ["allUsers"]}]}}`)
	tags.Get("/v3/tagKeys/1:getIamPolicy").Has(want{"bindings[0].role": `"roles/new"`})
}
