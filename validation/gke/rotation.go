package gke

import (
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

var rotation = rule.Info{
	ID: "gke.cluster.ip-rotation", Fields: []string{"endpoint", "masterAuth.clusterCaCertificate"},
	Does: "Gives the cluster a new public address, and if asked a new CA, when a rotation starts. " +
		"Only one that was started can be completed.",
	Advice:   "Fetch credentials again after starting a rotation, then complete it.",
	Evidence: rule.Documented(reference).OurWording(),
}

// Rotate returns the change that starts or completes a rotation. Running says whether one was started before.
func (rulebook) Rotate(start, credentials, running bool) clusterChange {
	return clusterChange{own: clusterList{{
		Info: rotation,
		Check: func(facts, *pb.Cluster) error {
			switch {
			case start && running:
				return apierror.Preconditionf("An IP rotation is already in progress.")
			case !start && !running:
				return apierror.Preconditionf("No IP rotation is in progress.")
			}
			return nil
		},
		Apply: func(f facts, c *pb.Cluster) {
			if !start {
				return
			}
			private := field.Ensure(&c.PrivateClusterConfig)
			old := private.GetPublicEndpoint()
			for source := f.Mint; private.GetPublicEndpoint() == old; source += "+" {
				private.PublicEndpoint = publicAddress(source)
			}
			if credentials {
				rotateCA(field.Ensure(&c.MasterAuth))
			}
		},
	}}}
}

var rotationRecreates = rule.Info{
	ID:     "gke.cluster.rotation-awaits-nodes",
	Does:   "Refuses to complete a rotation while a pool waits for the maintenance window in which its nodes are made again.",
	Advice: "Upgrade each pool to the version that it has, then complete the rotation.",
	Evidence: rule.Reported("https://stackoverflow.com/questions/76511017 read in a copy").
		Documented("the wait for a window", guides+"ip-rotation read in a copy").
		Inferred("how long it lasts", "a daily window comes within a day, and a recurring one is taken to come within a week"),
}

// RecreationWait returns how long a cluster's nodes stay as they are after a rotation starts.
func (rulebook) RecreationWait(c *pb.Cluster) time.Duration {
	switch window := c.GetMaintenancePolicy().GetWindow(); {
	case window.GetDailyMaintenanceWindow() != nil:
		return day
	case window.GetPolicy() != nil:
		return 7 * day
	default:
		return 0
	}
}

// AwaitsRecreation returns the refusal to complete a rotation that a pool's nodes have not followed yet.
func (rulebook) AwaitsRecreation(pool string) error {
	return rotationRecreates.Refuse(apierror.Invalidf("Node pool %q requires recreation.", pool))
}
