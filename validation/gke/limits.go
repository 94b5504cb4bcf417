package gke

import (
	"cmp"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// The emulator's own limits on one cluster.
const (
	maxNodes = 15_000 // in one zone of one pool
	maxPools = 200
	maxBytes = 4 << 20 // with its pools, as gRPC sends it: the most that a client reads by default
)

// CheckLimits refuses a cluster that is past a limit.
func (rulebook) CheckLimits(c *pb.Cluster) error {
	if err := checkPoolCount(c); err != nil {
		return err
	}
	for i, p := range c.GetNodePools() {
		if count := p.GetInitialNodeCount(); count > maxNodes {
			return rule.Under(field.Item("nodePools", i)+".initialNodeCount", checkNodeCount(count))
		}
	}
	return checkSize(proto.Size(c))
}

// checkSent is CheckLimits before a create. Each pool inherits settings from the cluster, so these count once for each.
func checkSent(c *pb.Cluster) error {
	if err := cmp.Or(rule.Under("nodePools", checkPoolCount(c)), book.CheckLimits(c)); err != nil || len(c.GetNodePools()) <= 1 {
		return err
	}
	settings := proto.Size(c)
	for _, p := range c.GetNodePools() {
		settings -= proto.Size(p)
	}
	return checkSize(settings * len(c.GetNodePools()))
}

func checkPoolCount(c *pb.Cluster) error {
	if len(c.GetNodePools()) > maxPools {
		return apierror.Invalidf("The emulator allows at most %d node pools in a cluster.", maxPools)
	}
	return nil
}

func checkSize(bytes int) error {
	if bytes > maxBytes {
		return apierror.Invalidf("The emulator allows at most %d MiB in a cluster with its node pools.", maxBytes>>20)
	}
	return nil
}

func checkNodeCount(count int32) error {
	if count < 0 || count > maxNodes {
		return apierror.Invalidf("The node count must be from 0 to the emulator's limit of %d, but is %d.", maxNodes, count)
	}
	return nil
}
