package dataproc

import (
	"cmp"
	"slices"
	"strconv"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// In High Obtainability mode a flexible config describes each group by cores and class.
// The ordinary group is derived from it, so all other rules hold as they are.

const (
	obtainabilityGuide = docs + "concepts/configuring-clusters/high-obtainability"
	obtainabilityTest  = "apache/airflow@d823d7d:providers/google/tests/system/google/cloud/dataproc/example_dataproc_cluster_high_obtainability.py"
)

func isFlexible(c *pb.Cluster) bool { return c.GetConfig().GetMasterFlexibleConfig() != nil }

// flexibleOf returns the flexible config behind a group; nil if it has none.
func flexibleOf(c *pb.Cluster, r role) *pb.FlexibleInstanceGroupConfig {
	switch r {
	case master:
		return c.GetConfig().GetMasterFlexibleConfig()
	case primary:
		return c.GetConfig().GetWorkerFlexibleConfig()
	case secondary:
		return c.GetConfig().GetSecondaryWorkerFlexibleConfig()
	default:
		return nil
	}
}

// candidateFamilies are by rank.
var candidateFamilies = [][]string{{"n4", "n4d", "n2", "n2d"}, {"c4", "c4d", "c2d"}}

func derivedGroup(flexible *pb.FlexibleInstanceGroupConfig) *pb.InstanceGroupConfig {
	class := "-standard-"
	if flexible.GetHardwareClass() == pb.FlexibleInstanceGroupConfig_PERFORMANCE {
		class = "-highmem-"
	}
	policy := &pb.InstanceFlexibilityPolicy{}
	for rank, families := range candidateFamilies {
		selection := &pb.InstanceFlexibilityPolicy_InstanceSelection{Rank: int32(rank)}
		for _, family := range families {
			selection.MachineTypes = append(selection.MachineTypes, family+class+strconv.Itoa(int(cmp.Or(flexible.GetCoreCount(), 4))))
		}
		policy.InstanceSelectionList = append(policy.InstanceSelectionList, selection)
	}
	return &pb.InstanceGroupConfig{
		NumInstances: flexible.GetNumInstances(), InstanceFlexibilityPolicy: policy,
		DiskConfig: &pb.DiskConfig{BootDiskSizeGb: flexible.GetBootDiskSizeGb()},
	}
}

var flexibleRules = clusterList{{
	Info: rule.Info{
		ID: "dataproc.cluster.flexible-groups", Fields: []string{"config.masterConfig", "config.workerConfig", "config.secondaryWorkerConfig"},
		Does: "Derives each group from its flexible config, with a ranked list of machine types. " +
			"Without a workerFlexibleConfig the cluster has a single node.",
		Advice: "Compare the flexible configs, and treat the ordinary groups as computed.",
		Evidence: rule.Documented(reference, obtainabilityGuide).
			Inferred("that a read shows the derived groups", "a unit test of the provider's has them in its state; no read is known").
			Inferred("four cores where none are named", "the default machines have four"),
	},
	Apply: func(_ facts, c *pb.Cluster) {
		cfg := c.GetConfig()
		if !isFlexible(c) {
			return
		}
		cfg.MasterConfig, cfg.WorkerConfig, cfg.SecondaryWorkerConfig = derivedGroup(cfg.GetMasterFlexibleConfig()), nil, nil
		if flexible := cfg.GetWorkerFlexibleConfig(); flexible != nil {
			cfg.WorkerConfig = derivedGroup(flexible)
		}
		if flexible := cfg.GetSecondaryWorkerFlexibleConfig(); flexible.GetNumInstances() > 0 {
			cfg.SecondaryWorkerConfig = derivedGroup(flexible)
		}
	},
}}

// The mask's paths that resize a flexible group.
const (
	flexibleWorkersPath     = "config.worker_flexible_config.num_instances"
	flexibleSecondariesPath = "config.secondary_worker_flexible_config.num_instances"
)

var flexibleResizeRules = updateList{{
	Info: rule.Info{
		ID: "dataproc.cluster.flexible-resize", Fields: []string{"config.workerFlexibleConfig", "config.secondaryWorkerFlexibleConfig"},
		Does: "Resizes a flexible group by its own path or by the ordinary one, but not by both at once. " +
			"Secondary workers that are added later take the primary ones' shape.",
		Advice: "Name " + flexibleWorkersPath + " or " + flexibleSecondariesPath + ".",
		Evidence: rule.Documented(reference, obtainabilityTest).OurWording().
			Inferred("the shape of added workers", "a unit test of the provider's adds them in place only if it is the same"),
	},
	Check: func(u update, c *pb.Cluster) error {
		return cmp.Or(
			checkFlexibleResize(u, c, primary, flexibleWorkersPath, "config.worker_config.num_instances"),
			checkFlexibleResize(u, c, secondary, flexibleSecondariesPath, "config.secondary_worker_config.num_instances"),
		)
	},
	Apply: resizeFlexible,
}}

func checkFlexibleResize(u update, c *pb.Cluster, r role, path, ordinaryPath string) error {
	switch at, count := schema.CamelCase(path), flexibleOf(u.sent, r).GetNumInstances(); {
	case !u.masks(path):
		return nil
	case flexibleOf(c, primary) == nil:
		return apierror.Invalidf("Only a cluster with a worker_flexible_config can be resized by '%s'.", path).At(at)
	case u.masks(ordinaryPath):
		return apierror.Invalidf("The mask must not name both '%s' and '%s'.", path, ordinaryPath).At(at)
	case r == primary && count < 1:
		return apierror.Invalidf("A cluster must keep a primary worker, but would have %d.", count).At(at)
	default:
		return checkInstanceCount(count, at)
	}
}

// resizeFlexible carries a new size over to the twin of the field that the mask named.
func resizeFlexible(u update, c *pb.Cluster) {
	cfg := c.GetConfig()
	if flexibleOf(c, primary) == nil {
		return
	}
	if u.masks(flexibleWorkersPath) {
		field.Ensure(&cfg.WorkerConfig).NumInstances = cfg.GetWorkerFlexibleConfig().GetNumInstances()
	}
	size := secondaries(c)
	if u.masks(flexibleSecondariesPath) {
		size = cfg.GetSecondaryWorkerFlexibleConfig().GetNumInstances()
	}
	if flexibleOf(u.Cluster, secondary) == nil {
		if cfg.SecondaryWorkerFlexibleConfig = nil; size == 0 {
			return
		}
		cfg.SecondaryWorkerFlexibleConfig = rule.Copy(cfg.GetWorkerFlexibleConfig())
	}
	field.Ensure(&cfg.SecondaryWorkerFlexibleConfig).NumInstances = size
	switch {
	case size == 0:
		cfg.SecondaryWorkerConfig = nil
	case u.Cluster.GetConfig().GetSecondaryWorkerConfig() == nil:
		cfg.SecondaryWorkerConfig = derivedGroup(cfg.GetSecondaryWorkerFlexibleConfig())
	default:
		cfg.SecondaryWorkerConfig.NumInstances = size
	}
}

var flexibleConstraints = constraint.Group{
	Info: rule.Info{
		ID: "dataproc.cluster.flexible-limits",
		Does: "Refuses flexible configs beside ordinary groups or a zone, without the master's, with several masters, " +
			"or with cores other than 2, 4, 8, 16 or 32.",
		Advice:   "Describe every group by a flexible config, and leave the zone out.",
		Evidence: rule.Documented(reference, obtainabilityGuide).OurWording(),
	},
	Rows: slices.Concat([]constraint.Row{
		{Field: "FlexibleInstanceGroupConfig.coreCount", Must: constraint.OneOf("2", "4", "8", "16", "32")},
		{Field: "FlexibleInstanceGroupConfig.numInstances", Must: constraint.Between(0, maxInstances)},
		{Field: "ClusterConfig.masterFlexibleConfig.numInstances", Must: constraint.Between(1, 1)},
		{Field: "ClusterConfig.masterFlexibleConfig", Must: constraint.Excludes(constraint.Set("gceClusterConfig.zoneUri")), When: onCreate},
		{Field: "ClusterConfig.workerFlexibleConfig", Must: constraint.Requires(constraint.Set("masterFlexibleConfig"))},
		{Field: "ClusterConfig.secondaryWorkerFlexibleConfig", Must: constraint.Requires(constraint.Set("workerFlexibleConfig"))},
	}, notBesideFlexible("masterConfig", "workerConfig", "secondaryWorkerConfig")),
}

// notBesideFlexible passes an empty group, which some clients always send.
func notBesideFlexible(groups ...string) []constraint.Row {
	empty := constraint.Satisfies("be left out", func(_ constraint.Site, group jsontree.Value) bool { return len(group.Members) == 0 })
	rows := make([]constraint.Row, len(groups))
	for i, group := range groups {
		rows[i] = constraint.Row{Field: "ClusterConfig." + group, Must: empty, When: constraint.All(onCreate, constraint.Set("masterFlexibleConfig"))}
	}
	return rows
}
