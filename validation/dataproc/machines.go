package dataproc

import (
	"cmp"
	"slices"
	"strings"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/machine"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

func flexibleTypes(g *pb.InstanceGroupConfig) (types []string) {
	selections := slices.Clone(g.GetInstanceFlexibilityPolicy().GetInstanceSelectionList())
	slices.SortStableFunc(selections, func(a, b *pb.InstanceFlexibilityPolicy_InstanceSelection) int {
		return cmp.Compare(a.GetRank(), b.GetRank())
	})
	for _, selection := range selections {
		types = append(types, selection.GetMachineTypes()...)
	}
	return types
}

// machineOf returns a group's machine type; of a flexible list, the one that is preferred.
func machineOf(g *pb.InstanceGroupConfig) machine.Type {
	if types := flexibleTypes(g); len(types) > 0 {
		return machine.Parse(types[0])
	}
	return machine.Parse(g.GetMachineTypeUri())
}

var defaultMachine = era.Table[string]{2024_10: "n2-standard-4", 2026_08: "n4-standard-4"}

func defaultMachineType(f groupFacts, g *pb.InstanceGroupConfig) string {
	// A persistent disk or a local SSD that was asked for rules the newest family out.
	disk := g.GetDiskConfig()
	needsOlder := strings.HasPrefix(disk.GetBootDiskType(), "pd-") || disk.GetNumLocalSsds() > 0
	switch workers := f.cluster.GetConfig().GetWorkerConfig(); {
	case f.role == secondary && workers != nil:
		return machineOf(workers).Name
	case trackOf(f.cluster) < 201 || len(g.GetAccelerators()) > 0:
		return "n1-standard-4"
	case needsOlder:
		return "n2-standard-4"
	default:
		return defaultMachine.At(f.Era)
	}
}

var acceleratorsRoot = era.Table[string]{2022_11: "https://www.googleapis.com/compute/beta/", 2024_01: names.ComputeURL}

var machineRules = groupList{
	{
		Info: rule.Info{
			ID: "dataproc.group.flexible-default", Fields: []string{"instanceFlexibilityPolicy"},
			Does:     "On image 3.0, gives a group without a machine type a flexible list of them.",
			Advice:   "Set a machine type, or treat instanceFlexibilityPolicy as computed.",
			Evidence: rule.Documented(releaseNotes+" 2026-07-28").Inferred("the list's content", "it is our guess"),
		},
		Apply: func(f groupFacts, g *pb.InstanceGroupConfig) {
			if trackOf(f.cluster) >= 300 && g.GetMachineTypeUri() == "" && flexibleTypes(g) == nil {
				field.Ensure(&g.InstanceFlexibilityPolicy).InstanceSelectionList = []*pb.InstanceFlexibilityPolicy_InstanceSelection{
					{MachineTypes: []string{defaultMachineType(f, g)}},
				}
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.group.default-machine", Fields: []string{"machineTypeUri"},
			Does: "Picks n1-standard-4 before image 2.1, then n2-standard-4, and n4-standard-4 since 2026-08. " +
				"Secondary workers follow the primary ones.",
			Advice: "Treat the machine type as computed when the user gave none.",
			Evidence: rule.Recorded(gcpdiag+"602cfd36 image 2.0", connector+"58a71d12 image 2.2", connector+"ad25e7bc").
				Inferred("image 2.1, and masters since 2026-08", "they are taken to follow image 2.2 and the workers").
				Inferred("the older family for accelerators and older disks", "the newest takes neither"),
		},
		Apply: func(f groupFacts, g *pb.InstanceGroupConfig) {
			if g.GetMachineTypeUri() == "" && flexibleTypes(g) == nil {
				g.MachineTypeUri = defaultMachineType(f, g)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.group.machine-url", Fields: []string{"machineTypeUri", "accelerators"},
			Does:   "Expands machine and accelerator types to full Compute URLs in the cluster's zone.",
			Advice: "Compare only the last segment.",
			Evidence: rule.Recorded(gcpdiag+"549e1367").Documented("accelerators", providerTests).
				Recorded("their compute/beta in 2022", "NVIDIA/spark-rapids-tools:user_tools/tests/resources/dataproc-test-gpu-cluster.yaml").
				Inferred("compute/v1 since", "the reference's examples have moved to it; the month is a guess"),
		},
		Apply: func(f groupFacts, g *pb.InstanceGroupConfig) {
			if g.GetMachineTypeUri() != "" {
				g.MachineTypeUri = zonal(f.cluster, "machineTypes", g.GetMachineTypeUri())
			}
			for _, accelerator := range g.GetAccelerators() {
				url := zonal(f.cluster, "acceleratorTypes", accelerator.GetAcceleratorTypeUri())
				accelerator.AcceleratorTypeUri = acceleratorsRoot.At(f.Era) + names.Relative(url)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.group.machine-type", Fields: []string{"machineTypeUri"},
			Does:     "Refuses a shape that a known machine family does not have, and a family's name that lacks a generation.",
			Advice:   "Pick a type from gcloud compute machine-types list.",
			Evidence: asAccelerators.Recorded("the predefined shapes", machine.ShapeList).Documented("the custom ones", machine.CustomGuide),
		},
		Verify: func(_ groupFacts, g *pb.InstanceGroupConfig) error {
			if url := g.GetMachineTypeUri(); !machine.Parse(url).Exists() {
				return apierror.Invalidf("The resource '%s' was not found", names.Relative(url))
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.group.machine-too-small", Fields: []string{"machineTypeUri"},
			Does:     "Refuses n1-standard-1 from image 2.0 on.",
			Advice:   "Use a machine with at least two cores.",
			Evidence: rule.Reported("all-of-us/workbench#8197"), Since: 2021_01,
		},
		Verify: func(f groupFacts, g *pb.InstanceGroupConfig) error {
			if strings.HasSuffix(g.GetMachineTypeUri(), "/n1-standard-1") && trackOf(f.cluster) >= 200 {
				return apierror.Invalidf("Creating clusters using the n1-standard-1 machine type is not supported for image version %s",
					software(f.cluster).GetImageVersion())
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.group.machine-memory", Fields: []string{"machineTypeUri"}, Since: 2019_10,
			Does:   "Refuses a machine with 2 GB of memory or less.",
			Advice: "Use e2-medium or a larger machine.",
			Evidence: rule.Documented(docs+"concepts/compute/supported-machine-types the shared-core types").
				Reported("n1-highcpu-2", "DataBiosphere/terra-ui#1886").Documented("that e2-medium works all the same", providerTests).
				Inferred("the bound", "it is the most memory among the types that are ruled out").OurWording(),
		},
		Verify: func(_ groupFacts, g *pb.InstanceGroupConfig) error {
			if m := machine.Parse(g.GetMachineTypeUri()); m.Listed && m.MemoryMB <= 2048 {
				return apierror.Invalidf("Machine type '%s' does not have enough memory for a cluster's node.", m.Name)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.group.cpu-platform", Fields: []string{"minCpuPlatform"},
			Does:     "Sets minCpuPlatform to AUTOMATIC.",
			Advice:   "Treat AUTOMATIC as equal to unset.",
			Evidence: rule.Recorded(connector + "58a71d12"),
		},
		Apply: func(_ groupFacts, g *pb.InstanceGroupConfig) { field.Fill(&g.MinCpuPlatform, "AUTOMATIC") },
	},
}
