package gke_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

type want = apitest.Want

const (
	location = "/v1/projects/p/locations/us-central1-a"
	cluster  = location + "/clusters/c"
	pool     = cluster + "/nodePools/default-pool"
)

// start returns an emulator that has the zonal cluster c, with two nodes.
func start(t *testing.T) (*server.Server, apitest.Client) {
	t.Helper()
	s, err := server.New(server.Options{})
	if err != nil {
		t.Fatal(err)
	}
	gke := apitest.New(t, s, "container")
	gke.Do("POST", location+"/clusters", `{"cluster": {"name": "c", "initialNodeCount": 2}}`)
	return s, gke
}

func poll(gke apitest.Client, operation apitest.Answer) apitest.Answer {
	link, _ := url.Parse(operation.Get("selfLink").Text)
	return gke.Get(link.Path)
}

// newCluster returns the body that creates a cluster with one node and the given members.
func newCluster(name, members string) string {
	sent := jsontree.MustParse("{"+members+"}").With("name", jsontree.Text(name)).With("initialNodeCount", jsontree.Int(1))
	return jsontree.Record().With("cluster", sent).String()
}

// addSubnetwork makes the custom network n, with subnetwork s and its secondary range pods.
func addSubnetwork(gke apitest.Client, nodes, pods string) {
	compute := gke.API("compute")
	compute.Do("POST", "/compute/v1/projects/p/global/networks", `{"name": "n"}`)
	compute.Do("POST", "/compute/v1/projects/p/regions/us-central1/subnetworks", fmt.Sprintf(`{
		"name": "s", "network": "projects/p/global/networks/n", "ipCidrRange": %q,
		"secondaryIpRanges": [{"rangeName": "pods", "ipCidrRange": %q}]}`, nodes, pods))
}

func advance(t *testing.T, s *server.Server, by time.Duration) {
	t.Helper()
	if err := s.Advance("p", by); err != nil {
		t.Fatal(err)
	}
}

func failOperations(t *testing.T, s *server.Server) {
	t.Helper()
	if _, err := s.AddFault(server.Fault{FailOperation: &server.Status{Message: "no room"}}); err != nil {
		t.Fatal(err)
	}
}

func drift(t *testing.T, s *server.Server, path, patch string) {
	t.Helper()
	if err := s.Drift(path, []byte(patch)); err != nil {
		t.Fatal(err)
	}
}
