package dataproc

import (
	"slices"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

var resizeRules = updateList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.resize", Fields: []string{workersField, secondariesField},
			Does:   "Refuses to turn a single-node cluster into a larger one, or to leave any other with fewer than two primary workers.",
			Advice: "Re-create the cluster to cross that line, and send the count whenever its path is in the mask.",
			Evidence: rule.Reported("DataBiosphere/leonardo#912").Inferred("that the words are Google's", "another service passed them on").
				Documented("the least number of workers", reference).Inferred("the wording for too few workers", "it is ours"),
		},
		Check: func(u update, c *pb.Cluster) error {
			const unsupported = "Adding workers to a single node cluster is unsupported"
			switch resized := u.masks("config.worker_config"); {
			case resized && (isSingleNode(c) || isZeroScale(c)):
				return apierror.Invalidf(unsupported).At(workersField)
			case isSingleNode(c) && u.masks("config.secondary_worker_config"):
				return apierror.Invalidf(unsupported).At(field.FirstSet(u.sent, secondariesField, "config.secondaryWorkerConfig"))
			case resized && workers(u.sent) < 2:
				return tooFewWorkers(workers(u.sent)).At(workersField)
			case resized && workers(u.sent) > maxInstances:
				return checkInstanceCount(workers(u.sent), workersField)
			case u.masks("config.secondary_worker_config.num_instances"):
				return checkInstanceCount(secondaries(u.sent), secondariesField)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.secondaries-to-zero", Fields: []string{"config.secondaryWorkerConfig"},
			Does:     "Drops secondaryWorkerConfig, disk settings and all, when the group is resized to zero.",
			Advice:   "Keep the group's settings in the client's own state while it is empty.",
			Evidence: rule.Reported(provider + "#6123"),
		},
		Apply: func(u update, c *pb.Cluster) {
			if u.masks("config.secondary_worker_config.num_instances") && secondaries(c) == 0 {
				config(c).SecondaryWorkerConfig = nil
			}
		},
	},
}

// repairedPools is where a cluster's repair names workers; a node group's has instanceNames.
const repairedPools = "nodePools"

// Resize gives a group of f.Cluster a new size, first taking the named machines
// out of it. It changes the group in place.
func (rulebook) Resize(f facts, g *pb.InstanceGroupConfig, size int32, removed []string) error {
	if err := checkInstanceCount(size, "size"); err != nil {
		return groupSizes.Refuse(err)
	}
	present, leaving := setOf(g.GetInstanceNames()), setOf(removed)
	for i, name := range removed {
		if present[name] {
			continue
		}
		path := field.Item("instanceNames", i)
		if cfg := f.Cluster.GetConfig(); g == cfg.GetWorkerConfig() || g == cfg.GetSecondaryWorkerConfig() {
			path = repairedPools
		}
		return repairs.Refuse(apierror.Invalidf("Instance '%s' is not in the group.", name).At(path))
	}
	for local, candidate := range groupsOf(f, f.Cluster) {
		if candidate != g {
			continue
		}
		if local.role == primary && size < 2 {
			return groupSizes.Refuse(tooFewWorkers(size).At(repairedPools))
		}
		g.InstanceNames = slices.DeleteFunc(g.InstanceNames, func(name string) bool { return leaving[name] })
		g.NumInstances = size
		nameInstances(local, g)
	}
	return nil
}

func tooFewWorkers(count int32) *apierror.Error {
	return apierror.Invalidf("A cluster must have at least 2 primary workers, but would have %d.", count)
}
