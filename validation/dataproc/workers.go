package dataproc

import (
	"cmp"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// maxInstances is the emulator's limit on one group of machines.
const maxInstances = 10_000

const (
	singleNodeGuide  = docs + "concepts/configuring-clusters/single-node-clusters"
	allowZeroWorkers = "dataproc:dataproc.allow.zero.workers"
	mastersField     = "config.masterConfig.numInstances"
	workersField     = "config.workerConfig.numInstances"
	secondariesField = "config.secondaryWorkerConfig.numInstances"
)

func workers(c *pb.Cluster) int32 { return c.GetConfig().GetWorkerConfig().GetNumInstances() }
func secondaries(c *pb.Cluster) int32 {
	return c.GetConfig().GetSecondaryWorkerConfig().GetNumInstances()
}
func isZeroScale(c *pb.Cluster) bool {
	return c.GetConfig().GetClusterType() == pb.ClusterConfig_ZERO_SCALE
}

func wantsNoWorkers(c *pb.Cluster) bool {
	if isFlexible(c) {
		return flexibleOf(c, primary) == nil
	}
	return property(c, allowZeroWorkers) == "true" || c.GetConfig().GetClusterType() == pb.ClusterConfig_SINGLE_NODE || isZeroScale(c)
}

func isSingleNode(c *pb.Cluster) bool { return workers(c) == 0 && !isZeroScale(c) }

var groupSizes = rule.Info{
	ID: "dataproc.cluster.group-sizes", Fields: []string{mastersField, workersField, secondariesField},
	Does:     "Refuses masters other than 1 or 3, a lone primary worker, and secondary workers on a single-node cluster.",
	Advice:   "Ask for at least two primary workers, or for a single-node cluster.",
	Evidence: rule.Documented(reference, singleNodeGuide).OurWording(),
}

func checkInstanceCount(count int32, path string) error {
	if count < 0 || count > maxInstances {
		return apierror.Invalidf("The number of instances must be from 0 to the emulator's limit of %d, but is %d.", maxInstances, count).At(path)
	}
	return nil
}

func checkGroupSizes(_ facts, c *pb.Cluster) error {
	switch masters := c.GetConfig().GetMasterConfig().GetNumInstances(); {
	case masters != 0 && masters != 1 && masters != 3:
		return apierror.Invalidf("A cluster must have 1 or 3 masters, but has %d.", masters).At(mastersField)
	case workers(c) == 1:
		return apierror.Invalidf("A cluster must have at least 2 primary workers, but has 1.").At(workersField)
	case wantsNoWorkers(c) && isSingleNode(c) && (masters == 3 || secondaries(c) > 0):
		path := secondariesField
		if masters == 3 {
			path = mastersField
		}
		return apierror.Invalidf("A single-node cluster has one master and no secondary workers.").At(path)
	case c.GetConfig().GetWorkerConfig().GetMinNumInstances() > max(workers(c), 2):
		return apierror.Invalidf("The minimum number of workers must not be above the number of workers.").At("config.workerConfig.minNumInstances")
	}
	return cmp.Or(checkInstanceCount(workers(c), workersField), checkInstanceCount(secondaries(c), secondariesField))
}

var keepsIdleSecondaries = era.Table[bool]{2020_04: false, 2020_05: true}

var emptySecondaries = rule.Rule[facts, *pb.Cluster]{
	Info: rule.Info{
		ID: "dataproc.cluster.empty-secondaries", Fields: []string{"config.secondaryWorkerConfig"},
		Does: "Drops an empty secondaryWorkerConfig from a new cluster without autoscaling, " +
			"and until 2020-05 any that has no machines, disk settings and all.",
		Advice: "Keep the group's settings in the client's own state while it is empty.",
		Evidence: rule.Reported(provider+"#2861").
			Inferred("the end", "the last report of an empty group is of 2020-04, and the provider has hidden the difference since").
			Inferred("an empty block since", "it holds nothing to keep, and Airflow sends one with every cluster"),
	},
	Apply: func(f facts, c *pb.Cluster) {
		kept := keepsIdleSecondaries.At(f.Era) && proto.Size(config(c).GetSecondaryWorkerConfig()) > 0
		if secondaries(c) == 0 && policyOf(c) == "" && !kept {
			config(c).SecondaryWorkerConfig = nil
		}
	},
}

var workerRules = clusterList{
	{Info: groupSizes, Check: checkGroupSizes},
	emptySecondaries,
	{
		Info: rule.Info{
			ID: "dataproc.cluster.default-size", Fields: []string{mastersField, workersField},
			Does:   "Gives one master and two workers. Zero workers counts as unset unless " + allowZeroWorkers + " is true.",
			Advice: "For a single-node cluster set that property, or clusterType SINGLE_NODE.",
			Evidence: rule.Inferred("a count of zero cannot be told from none, and cdapio/cdap#11315 works round that with the property").
				Recorded("one master where none is named", connector+"58a71d12").Recorded("two workers where none are named", connector+"ad25e7bc").
				Documented("the property", singleNodeGuide),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			field.Fill(&field.Ensure(&config(c).MasterConfig).NumInstances, 1)
			if !wantsNoWorkers(c) {
				field.Fill(&field.Ensure(&config(c).WorkerConfig).NumInstances, 2)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.single-node", Fields: []string{"config.workerConfig"},
			Does:     "Leaves the worker group out of a cluster that has no primary workers.",
			Advice:   "Do not expect worker settings to read back on a single-node cluster.",
			Evidence: rule.Inferred("the provider's tests expect zero workers; no read of such a cluster is known"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if workers(c) == 0 {
				config(c).WorkerConfig = nil
			}
			if isSingleNode(c) {
				config(c).SecondaryWorkerConfig = nil
			}
		},
	},
}
