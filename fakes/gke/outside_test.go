package gke_test

import (
	"strings"
	"testing"

	"github.com/emulator/emulator/server"
)

func TestDrift(t *testing.T) {
	s, gke := start(t)
	drift(t, s, pool, `{"config": {"machineType": "n2-standard-8"}}`)
	drift(t, s, "/v1/projects/p/zones/us-central1-a/clusters/c", `{"status": "DEGRADED", "currentNodeCount": 7}`)
	gke.Get(cluster).Has(want{
		"nodeConfig.machineType": `"n2-standard-8"`, "nodePools[0].config.machineType": `"n2-standard-8"`,
		"status": `"DEGRADED"`, "currentNodeCount": `7`,
	})
	for name, patch := range map[string]string{cluster: `{"status": []}`, pool: `{"unknown": 1}`, cluster + "/nodePools/none": `{}`} {
		if s.Drift(name, []byte(patch)) == nil {
			t.Errorf("%s took the patch %s", name, patch)
		}
	}
}

func TestDescriptionsAreAdopted(t *testing.T) {
	s, gke := start(t)
	gke.Do("POST", cluster+"/nodePools", `{"nodePool": {"name": "n", "initialNodeCount": 3}}`)
	second := gke.Get(cluster + "/nodePools/n").Body
	gke.Do("DELETE", cluster+"/nodePools/n", "")
	whole := gke.Get(cluster).Body
	s.Reset(server.AllProjects)

	if err := s.Load(strings.NewReader(second)); err == nil || !strings.Contains(err.Error(), "load the cluster before") {
		t.Errorf("a pool without its cluster gave %v", err)
	}
	for _, description := range []string{whole, second} {
		if err := s.Load(strings.NewReader(description)); err != nil {
			t.Fatal(err)
		}
	}
	gke.Get(cluster).Has(want{"currentNodeCount": `5`, "nodePools[1].name": `"n"`})
	gke.API("compute").Get(groupPaths(gke)[0]).Has(want{"targetSize": `2`})
}
