package gke_test

import (
	"testing"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/testkit/apitest"
)

func groupPaths(gke apitest.Client) (paths []string) {
	for _, link := range gke.Get(pool).Get("instanceGroupUrls").Strings() {
		paths = append(paths, "/compute/v1/"+names.Relative(link))
	}
	return paths
}

func TestInstanceGroupsFollowThePool(t *testing.T) {
	_, gke := start(t)
	compute := gke.API("compute")
	first := groupPaths(gke)[0]
	template := compute.Get(first).Has(want{"targetSize": `2`}).Get("instanceTemplate")
	gke.Do("POST", pool+":setSize", `{"nodeCount": 0}`)
	compute.Get("/compute/v1/projects/p/zones/us-central1-a/instanceGroupManagers").Has(want{"items[0].targetSize": `0`})
	gke.Do("POST", pool+":setSize", `{"nodeCount": 3}`)
	gke.Do("PUT", pool, `{"locations": ["us-central1-b", "us-central1-c"], "tags": {"tags": ["a"]}}`)
	compute.Try("GET", first, "").Refused(404, "was not found")
	for _, path := range groupPaths(gke) {
		if compute.Get(path).Has(want{"targetSize": `3`}).Get("instanceTemplate").Equal(template) {
			t.Error("the template was not renamed")
		}
	}
	gke.Get(cluster).Has(want{"currentNodeCount": `6`})
	last := groupPaths(gke)[1]
	gke.Do("DELETE", cluster, "")
	compute.Try("GET", last, "").Refused(404, "was not found")
}
