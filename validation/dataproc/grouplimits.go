package dataproc

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// groupConstraints are what the reference asks of a group of machines, whatever their family.
var groupConstraints = []constraint.Group{
	{
		Info: rule.Info{
			ID:       "dataproc.group.provisioned-performance",
			Does:     "Takes a boot disk's provisioned IOPS and throughput, of at least 1, only for hyperdisk-balanced.",
			Advice:   "Leave both out for a persistent disk.",
			Evidence: inReference,
		},
		Rows: []constraint.Row{
			{Field: "DiskConfig.bootDiskProvisionedIops", Must: onlyOnHyperdisk, When: constraint.Set("bootDiskType")},
			{Field: "DiskConfig.bootDiskProvisionedThroughput", Must: onlyOnHyperdisk, When: constraint.Set("bootDiskType")},
			{Field: "DiskConfig.bootDiskProvisionedIops", Must: constraint.AtLeast(1)},
			{Field: "DiskConfig.bootDiskProvisionedThroughput", Must: constraint.AtLeast(1)},
			notZero("DiskConfig.bootDiskProvisionedThroughput"),
		},
	},
	{
		Info: rule.Info{
			ID:     "dataproc.group.disk-options",
			Does:   "Refuses an unknown type of boot disk, attached disk or local SSD interface, and a number of local SSDs that no machine takes.",
			Advice: "Attach up to 8 local SSDs, and only Hyperdisks besides.",
			Evidence: inReference.Recorded("hyperdisk-balanced as a boot disk", connector+"ad25e7bc").
				Inferred("more than 8 local SSDs", "the reference says that the options vary by machine, so Compute Engine's larger counts pass"),
		},
		Rows: []constraint.Row{
			{Field: "DiskConfig.bootDiskType", Must: constraint.OneOf("pd-standard", "pd-balanced", "pd-ssd", "hyperdisk-balanced")},
			{Field: "DiskConfig.localSsdInterface", Must: constraint.OneOf("scsi", "nvme")},
			{Field: "DiskConfig.numLocalSsds", Must: constraint.OneOf(strings.Fields("1 2 3 4 5 6 7 8 10 12 16 18 24 32")...)},
			{
				Field: "AttachedDiskConfig.type",
				Must:  constraint.OneOf("hyperdisk-balanced", "hyperdisk-extreme", "hyperdisk-ml", "hyperdisk-throughput"),
			},
		},
	},
	{
		Info: rule.Info{
			ID:       "dataproc.group.selection-disks",
			Does:     "Refuses a flexible machine list where only some entries have a diskConfig, or where the group has one as well.",
			Advice:   "Give disks either to the group or to every entry.",
			Evidence: inReference,
		},
		Rows: []constraint.Row{{
			Field: "InstanceGroupConfig.instanceFlexibilityPolicy.instanceSelectionList",
			Must:  constraint.Satisfies("have a diskConfig in no entry, or else in every entry and not in the group", disksInOnePlace),
			When:  onCreate, // a stored group has its default disk
		}},
	},
	{
		Info: rule.Info{
			ID:       "dataproc.group.shares",
			Does:     "Refuses a registration fraction outside 0 to 1, a share of standard machines outside 0 to 100, and a negative base.",
			Advice:   "Check the bounds before sending.",
			Evidence: rule.Inferred("the reference calls them a fraction, a percentage and a capacity").OurWording(),
		},
		Rows: []constraint.Row{
			{Field: "StartupConfig.requiredRegistrationFraction", Must: constraint.Between(0, 1)},
			{Field: "ProvisioningModelMix.standardCapacityPercentAboveBase", Must: constraint.Between(0, 100)},
			{Field: "ProvisioningModelMix.standardCapacityBase", Must: constraint.AtLeast(0)},
		},
	},
	{
		Info: rule.Info{
			ID:       "dataproc.group.auto-zone-names",
			Does:     "Refuses a machine or accelerator type that is named under a zone, where the service is to pick the zone.",
			Advice:   "Send short names such as n2-standard-4.",
			Evidence: inReference,
		},
		Rows: slices.Concat(zonelessTypes("masterConfig"), zonelessTypes("workerConfig"), zonelessTypes("secondaryWorkerConfig")),
	},
}

var onlyOnHyperdisk = constraint.Requires(constraint.Is("bootDiskType", "hyperdisk-balanced"))

func disksInOnePlace(group constraint.Site, selections jsontree.Value) bool {
	withDisk := 0
	for _, selection := range selections.Items {
		withDisk += min(1, len(selection.Get("diskConfig").Members))
	}
	return withDisk == 0 || (withDisk == len(selections.Items) && len(group.Get("diskConfig").Members) == 0)
}

func zonelessTypes(group string) []constraint.Row {
	const demand = "name its type without a zone"
	autoZone := constraint.Not(constraint.Set("gceClusterConfig.zoneUri"))
	zoneless := func(uri jsontree.Value) bool { return !geography.IsZone(names.Segment(uri.Text, "zones")) }
	machine := constraint.Satisfies(demand, func(_ constraint.Site, uri jsontree.Value) bool { return zoneless(uri) })
	accelerator := constraint.Satisfies(demand, func(_ constraint.Site, a jsontree.Value) bool { return zoneless(a.Get("acceleratorTypeUri")) })
	return []constraint.Row{
		{Field: "ClusterConfig." + group + ".machineTypeUri", Must: machine, When: autoZone},
		{Field: "ClusterConfig." + group + ".accelerators", Must: constraint.Each(accelerator), When: autoZone},
	}
}
