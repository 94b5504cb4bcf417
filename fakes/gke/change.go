package gke

import (
	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/known"
)

// clusterChange is an update of a cluster as the rules return it, whichever method brought it.
type clusterChange interface {
	Apply(known.GKE) (*pb.Cluster, error)
	Sent() []finding.Mapping
	Empty() bool
}

// poolChange is the same for a node pool.
type poolChange interface {
	Apply(f known.GKE, stored *pb.NodePool) (*pb.NodePool, error)
	Sent() []finding.Mapping
	Empty() bool
}
