package gke

import (
	"slices"
	"sync"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/constraint"
)

// constraints are tried on what a create sent and on what an update leaves, once the rules have passed it.
var constraints = sync.OnceValue(func() *constraint.Table {
	// Autopilot's rows come before the network's: they explain best what is wrong with such a cluster.
	first := slices.Concat(addonConstraints, machineConstraints, autopilotConstraints, addressConstraints, dataplaneConstraints, scalingConstraints)
	return constraint.NewTable(slices.Concat(first, []constraint.Group{
		kubeletLimits, evictionLimits, linuxLimits, sysctlLimits, containerdLimits,
		metadataLimits, tagLimits, capacityLimits, deviceLimits, imageLimits, nodeLabelLimits, taintLimits, autoscaledPoolLimits,
		basicAuthLimits, identityLimits, nameFormats, featureLimits,
		authorizedLimits, twinLimits, poolNetworkLimits, overlapLimits,
		windowLimits, availabilityLimits, rolloutLimits, scaleToZeroLimits,
	})...)
})

// subject is a cluster or a pool for the constraints to look at, in a cluster whose defaults are filled in.
func subject(f facts, value proto.Message, c *pb.Cluster, version string) constraint.Subject {
	return constraint.Subject{Value: value, Era: f.Era, Version: version, Autopilot: isAutopilot(c), Cluster: c}
}
