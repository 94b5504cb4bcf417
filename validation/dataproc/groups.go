package dataproc

import (
	"iter"
	"slices"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

type role string

const (
	master    role = "master"
	primary   role = "primary"
	secondary role = "secondary"
	driver    role = "driver"
)

// groupFacts says where in its cluster a group of machines stands.
type groupFacts struct {
	facts
	cluster *pb.Cluster
	role    role
	path    string
	id      string // of an auxiliary group
}

// Path is for rule.Lift.
func (f groupFacts) Path() string { return f.path }

type groupList = rule.List[groupFacts, *pb.InstanceGroupConfig]

func groupsOf(f facts, c *pb.Cluster) iter.Seq2[groupFacts, *pb.InstanceGroupConfig] {
	return func(yield func(groupFacts, *pb.InstanceGroupConfig) bool) {
		next := func(g *pb.InstanceGroupConfig, r role, path, id string) bool {
			return g == nil || yield(groupFacts{f, c, r, path, id}, g)
		}
		cfg := c.GetConfig()
		more := next(cfg.GetMasterConfig(), master, "config.masterConfig", "") &&
			next(cfg.GetWorkerConfig(), primary, "config.workerConfig", "") &&
			next(cfg.GetSecondaryWorkerConfig(), secondary, "config.secondaryWorkerConfig", "")
		for i, auxiliary := range cfg.GetAuxiliaryNodeGroups() {
			path := field.Item(auxiliaryField, i) + ".nodeGroup.nodeGroupConfig"
			more = more && next(auxiliary.GetNodeGroup().GetNodeGroupConfig(), driver, path, auxiliary.GetNodeGroupId())
		}
	}
}

func liftGroups(rules groupList) clusterList { return rule.Lift(rules, groupsOf) }

// groupRules is the way of a new group of machines, wherever it occurs. Disks follow the machine type.
var groupRules = slices.Concat(groupLimitRules, machineRules, diskRules, provisioningRules)

// The emulator's limits on a group. What they bound is copied for each machine, entry or group.
const (
	maxGroupEntries = 100
	maxMachineName  = 63 // as for any name in Compute
	maxImageURI     = 1000
)

var groupLimitRules = groupList{{
	Info: rule.Info{
		ID: "dataproc.group.emulator-limits",
		Does: "The emulator refuses a group with over 100 accelerators or flexible machine types, " +
			"a machine type's name over 63 bytes, and an imageUri over 1,000.",
		Advice:   "Look for a generated value that ran away.",
		Evidence: rule.Inferred("a limit of the emulator, not a behaviour of Google's"),
	},
	Check: checkGroupLimits,
}}

func checkGroupLimits(_ groupFacts, g *pb.InstanceGroupConfig) error {
	const (
		selectionsField = "instanceFlexibilityPolicy.instanceSelectionList"
		tooMany         = "The emulator takes at most %d accelerators, and as many flexible machine types, in a group."
		tooLong         = "The emulator takes machine types whose names have at most %d bytes."
	)
	isLong := func(machineType string) bool { return len(names.Last(machineType)) > maxMachineName }
	selections := g.GetInstanceFlexibilityPolicy().GetInstanceSelectionList()
	switch {
	case len(g.GetAccelerators()) > maxGroupEntries:
		return apierror.Invalidf(tooMany, maxGroupEntries).At("accelerators")
	case len(selections) > maxGroupEntries || len(flexibleTypes(g)) > maxGroupEntries:
		return apierror.Invalidf(tooMany, maxGroupEntries).At(selectionsField)
	case isLong(g.GetMachineTypeUri()):
		return apierror.Invalidf(tooLong, maxMachineName).At("machineTypeUri")
	}
	for i, selection := range selections {
		if j := slices.IndexFunc(selection.GetMachineTypes(), isLong); j >= 0 {
			return apierror.Invalidf(tooLong, maxMachineName).At(field.Item(field.Item(selectionsField, i)+".machineTypes", j))
		}
	}
	if len(g.GetImageUri()) > maxImageURI {
		return apierror.Invalidf("The emulator takes an imageUri of at most %d bytes.", maxImageURI).At("imageUri")
	}
	return nil
}
