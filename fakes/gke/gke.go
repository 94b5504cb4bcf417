// Package gke fakes GKE's control plane: names, states and operations, and what a cluster's
// Kubernetes API is to hold. What happens to a request's content is in validation/gke.
package gke

import (
	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/inside"
	validation "github.com/emulator/emulator/validation/gke"
)

var rules = validation.Rulebook(inside.Key{})

type service struct {
	pb.UnimplementedClusterManagerServer
}

// API returns the fake.
func API(inside.Key) *api.API {
	return &api.API{
		Name: "container", Versions: []string{"v1", "v1beta1"}, RequestInfo: true,
		Services: []api.Service{{Desc: &pb.ClusterManager_ServiceDesc, Impl: service{}, Direct: map[string]api.Handler{
			"GetCluster": api.Handles(getCluster), "ListClusters": api.Handles(listClusters), "ListOperations": api.Handles(listOperations),
		}}},
		Routes:   restOnlyRoutes(),
		IDFields: []string{"cluster.name", "nodePool.name"},
		Instant:  []string{"CancelOperation", "CompleteNodePoolUpgrade"},

		Resources:   []*state.Kind{clusters.Kind()},
		Bookkeeping: []*state.Kind{operations.Kind(), ranges.Kind(), rotations.Kind(), stalePools.Kind(), accesses.Kind(), addresses.Kind()},
		Events:      state.Handlers{operationEnds: endOperation},
		Drift:       drift,
		Adopt:       adopt,
		NetworkUses: networkUses,
	}
}

func restOnlyRoutes() []api.Route {
	const none = "google.protobuf.Empty"
	return []api.Route{
		{
			Verb: "GET", Path: "/v1/{name=projects/*/locations/*/clusters/*}/.well-known/openid-configuration",
			RPC: "GetOpenIDConfig", Request: none, Handle: openIDConfig,
		},
		{Verb: "GET", Path: "/v1/{name=projects/*}/locations", RPC: "ListLocations", Request: none, Handle: listLocations, BetaOnly: true},
	}
}
