package gke

import (
	"iter"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/fakes/internal/compute"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/schema"
)

// clusters holds node pools too.
var clusters = state.Protos[pb.Cluster]("gke.cluster")

func readCluster(tx *state.Tx, a address) (*pb.Cluster, error) {
	if err := a.checkCluster(); err != nil {
		return nil, err
	}
	cluster, found := clusters.Get(tx, a.key())
	if !found {
		a.pool = ""
		return nil, rules.Missing(tx.Era, a.link(a.project))
	}
	return cluster, nil
}

func findPool(c *pb.Cluster, name string) *pb.NodePool {
	if i := slices.IndexFunc(c.GetNodePools(), func(p *pb.NodePool) bool { return p.GetName() == name }); i >= 0 {
		return c.GetNodePools()[i]
	}
	return nil
}

func poolOf(c *pb.Cluster, name string) (*pb.NodePool, error) {
	switch pool, err := findPool(c, name), rules.CheckPoolAccess(c); {
	case err != nil:
		return nil, err
	case name == "":
		return nil, apierror.Invalidf("'node_pool_id' or node pool in 'name' must be specified")
	case pool == nil:
		return nil, apierror.NotFoundf("Not found: node pool %q not found.", name)
	default:
		return pool, nil
	}
}

func readPool(tx *state.Tx, a address) (*pb.Cluster, *pb.NodePool, error) {
	cluster, err := readCluster(tx, a)
	if err != nil {
		return nil, nil, err
	}
	pool, err := poolOf(cluster, a.pool)
	return cluster, pool, err
}

// shown returns a cluster as the request's API version shows it.
func shown(tx *state.Tx, c *pb.Cluster) *pb.Cluster {
	versioned(tx, &c.SelfLink)
	for _, p := range c.GetNodePools() {
		versioned(tx, &p.SelfLink)
	}
	return c
}

// shownUnder yields the items of a list, one at a time, since GKE's lists have no pages. Show may only set their links.
func shownUnder[T proto.Message](tx *state.Tx, table state.Table[T], prefix string, show func(*state.Tx, T) T) iter.Seq[schema.Encoded] {
	return func(yield func(schema.Encoded) bool) {
		for name, item := range table.Encoded().All(tx, prefix) {
			if !keepsLinks(tx) {
				decoded, _ := table.Get(tx, name)
				item = schema.Encode(show(tx, decoded))
			}
			if !yield(item) {
				return
			}
		}
	}
}

func facts(tx *state.Tx, a address, stored *pb.Cluster) known.GKE {
	return known.GKE{Facts: tx.Facts(), Location: a.location, Cluster: stored}
}

// save stores a cluster, and brings its instance groups and ranges in step.
// Before is nil for a new cluster, and after for one that is gone. Resized names
// the pool whose groups take its initialNodeCount again.
func save(tx *state.Tx, a address, before, after *pb.Cluster, resized string) {
	claimRanges(tx, a, before, after)
	saveAccess(tx, a, before, after)
	compute.NoteUses(tx, a.key(), usesOf(after))
	saveMembership(tx, a, before, after)
	nodes := saveGroups(tx, before, after, resized)
	if after == nil {
		clusters.Delete(tx, a.key())
		endRotation(tx, a)
		return
	}
	after.CurrentNodeCount = nodes
	clusters.Put(tx, a.key(), after)
}
