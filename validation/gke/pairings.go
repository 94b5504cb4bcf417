package gke

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/machine"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// These rules hold a pool to the catalogue of machine families.

// whenWritten spares a stored pool whose machine and named field an update leaves alone: it may be older than the catalogue.
func whenWritten(path string, check func(poolFacts, *pb.NodePool) error) func(poolFacts, *pb.NodePool) error {
	return func(f poolFacts, p *pb.NodePool) error {
		if f.stored != nil && !f.Touches("config.machineType") && !f.Touches(path) {
			return nil
		}
		return check(f, p)
	}
}

const hugepagesField = "config.linuxNodeConfig.hugepages"

var pairingRules = poolList{
	{
		Info: rule.Info{
			ID: "gke.pool.machine-type", Fields: []string{"config.machineType"},
			Does:   "Refuses a shape that a known machine family does not have, and a family's name that lacks a generation.",
			Advice: "Pick a type from gcloud compute machine-types list.",
			Evidence: rule.Reported("keras-team/kinetic#305", "kubernetes/kubernetes#12985").
				Recorded("the predefined shapes", machine.ShapeList).Documented("the custom ones", machine.CustomGuide),
		},
		Verify: whenWritten("config.machineType", func(f poolFacts, p *pb.NodePool) error {
			if m := machineOf(p); !m.Exists() {
				return noSuchMachine(m.Name, cmp.Or(cmp.Or(p.GetLocations()...), f.Location))
			}
			return nil
		}),
	},
	{
		Info: rule.Info{
			ID: "gke.pool.gpu-machine", Fields: []string{"config.accelerators"},
			Does:   "Refuses GPUs on a machine that takes none, another model or another number of them.",
			Advice: "Name an N1 machine, or the accelerator-optimized one that has those GPUs.",
			Evidence: rule.Reported(provider+"#8387").Documented("which machine takes which", machine.GPUGuide).
				Inferred("that other pairings are refused at once too", "the default machine is").
				Inferred("their wording", "it is Compute's for a wrong model, and ours for a wrong number"),
		},
		Verify: whenWritten("config.accelerators", checkGPUs),
	},
	{
		Info: rule.Info{
			ID: "gke.pool.confidential-machine", Fields: []string{"config.machineType"},
			Does:     "Refuses confidential nodes on an early machine family, with SEV off AMD, or with TDX off Intel.",
			Advice:   "Use N2D or C2D for SEV, and C3 with the instance type TDX.",
			Evidence: rule.Reported(module+"#2418").Documented("the families", machine.EnclaveGuide),
		},
		// A new pool is checked as it was sent, since no source shows what becomes of one that names no machine.
		Check: func(f poolFacts, p *pb.NodePool) error {
			if f.stored != nil {
				return nil
			}
			return checkConfidential(f, p)
		},
		Verify: whenWritten("config.confidentialNodes", func(f poolFacts, p *pb.NodePool) error {
			if f.stored == nil {
				return nil
			}
			return checkConfidential(f, p)
		}),
	},
	{
		Info: rule.Info{
			ID: "gke.pool.hugepages", Fields: []string{hugepagesField},
			Does:   "Refuses 1 GB pages on early machine families, and huge pages that take over 60% of the memory, or 80% from 30 GB.",
			Advice: "Use 2 MB pages or a family such as C2D or C3, and leave memory for the system.",
			Evidence: rule.Reported(module+"#2223").Documented("the families and the shares", gcloudFlags).
				Inferred("the wording for the shares", "it is ours"),
		},
		Verify: whenWritten("config.linuxNodeConfig", checkHugepages),
	},
	{
		Info: rule.Info{
			ID: "gke.pool.workload-placement", Fields: []string{"placementPolicy.type"},
			Does:   "Drops the placement type of an A4X pool that names a policy.",
			Advice: "Treat a missing type as COMPACT when a policy is named.",
			Evidence: rule.Reported(modules+"#17643", "GoogleCloudPlatform/cluster-toolkit#5691").
				Inferred("that the machine decides", "A4X needs a workload policy, and the provider's tests read the type back beside another kind"),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			if policy := p.GetPlacementPolicy(); policy.GetPolicyName() != "" && strings.HasPrefix(p.GetConfig().GetMachineType(), "a4x-") {
				policy.Type = pb.NodePool_PlacementPolicy_TYPE_UNSPECIFIED
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.interfaces", Fields: []string{"networkConfig.additionalNodeNetworkConfigs"},
			Does:     "Refuses more network interfaces than the machine has cores; any machine can have two.",
			Advice:   "Use a larger machine, or fewer networks.",
			Evidence: rule.Documented(guides+"setup-multinetwork-support-for-pods").Inferred("the wording", nameless),
		},
		Verify: whenWritten("networkConfig.additionalNodeNetworkConfigs", func(_ poolFacts, p *pb.NodePool) error {
			if m, count := machineOf(p), 1+len(p.GetNetworkConfig().GetAdditionalNodeNetworkConfigs()); m.Listed && count > max(2, m.Cores) {
				return apierror.Invalidf("Number of vCPUs (%d) must be greater than or equal to the number of node interfaces (%d).", m.Cores, count)
			}
			return nil
		}),
	},
}

func noSuchMachine(name, zone string) *apierror.Error {
	return apierror.Invalidf("Invalid machine type %q in zone %q: GCE_NOT_FOUND", name, zone)
}

func checkGPUs(_ poolFacts, p *pb.NodePool) error {
	m := machineOf(p)
	for i, gpu := range p.GetConfig().GetAccelerators() {
		fault := m.GPUFault(names.Last(gpu.GetAcceleratorType()), int(gpu.GetAcceleratorCount()))
		if fault == "" {
			continue
		}
		if m.Name == defaultMachine {
			fault = "Cannot use default machine type (" + m.Name + ") with GPUs; choose a different machine type."
		}
		return apierror.Invalidf("%s", fault).At(field.Item("config.accelerators", i))
	}
	return nil
}

func checkConfidential(f poolFacts, p *pb.NodePool) error {
	own, shared := p.GetConfig().GetConfidentialNodes(), f.cluster.GetConfidentialNodes()
	technology := cmp.Or(own.GetConfidentialInstanceType(), shared.GetConfidentialInstanceType(), pb.ConfidentialNodes_SEV).String()
	if m := machineOf(p); (own.GetEnabled() || shared.GetEnabled()) && !isAutopilot(f.cluster) && !m.TakesConfidential(technology) {
		return apierror.Invalidf("Confidential nodes feature is not supported for instance type %s on machine type %s.", technology, m.Name)
	}
	return nil
}

func checkHugepages(_ poolFacts, p *pb.NodePool) error {
	m, pages := machineOf(p), p.GetConfig().GetLinuxNodeConfig().GetHugepages()
	if pages.GetHugepageSize1G() > 0 && m.Lacks(machine.GigabytePages) {
		return apierror.Invalidf("1G hugepages was set but the nodepool machine type(%s) does not support this configuration.", m.Name).
			At(hugepagesField + ".hugepageSize1g")
	}
	percent := int64(80)
	if m.MemoryMB < 30<<10 {
		percent = 60
	}
	if taken := 2*int64(pages.GetHugepageSize2M()) + 1024*int64(pages.GetHugepageSize1G()); m.Listed && 100*taken > percent*int64(m.MemoryMB) {
		return apierror.Invalidf("Hugepages of %d MB take more than %d%% of the memory of machine type %s.", taken, percent, m.Name)
	}
	return nil
}

// instancePairings is left to Compute, so it passes a pool that starts with no node.
var instancePairings = poolRule{
	Info: rule.Info{
		ID: "gke.pool.instance-pairings", Fields: []string{"config.diskType", "config.localSsdCount", "config.minCpuPlatform"},
		Does:   "Accepts a boot disk type, a number of local SSDs or a CPU platform that the machine cannot have, then fails the operation.",
		Advice: readTheFailure,
		Evidence: rule.Inferred("Compute refuses these instances, and public repositories tell of pools that were made and got no node").
			Reported("Compute's words", "rancher/harvester-cloud#249", provider+"#16020",
				"cloudfoundry/bosh-google-cpi-release#322").
			Documented("the pairings", machine.DiskList, machine.LocalSSDGuide, machine.PlatformGuide),
	},
	Verify: func(_ poolFacts, p *pb.NodePool) error {
		if nodeCount(p) == 0 {
			return nil
		}
		m, config := machineOf(p), p.GetConfig()
		ssds, ssdField := localSSDs(config)
		for _, c := range []struct{ fault, path string }{
			{m.BootDiskFault(config.GetDiskType()), "diskType"},
			{m.LocalSSDFault(ssds), ssdField},
			{m.PlatformFault(config.GetMinCpuPlatform()), "minCpuPlatform"},
		} {
			if c.fault != "" {
				instance := firstInstance(p)
				return apierror.Invalidf("Google Compute Engine: Not all instances running in IGM after 50s. Expected %[1]d, running 0, "+
					"transitioning %[1]d. Current errors: [UNSUPPORTED_OPERATION]: Instance '%s' creation failed: %s", nodeCount(p), instance, c.fault).
					At("config." + c.path)
			}
		}
		return nil
	},
}

// localSSDs returns how many a node has, and the field that says so. It returns 0 where several
// fields have a number, since it is not known whether they add up.
func localSSDs(config *pb.NodeConfig) (count int, path string) {
	paths := slices.DeleteFunc([]string{
		"localSsdCount", "ephemeralStorageConfig.localSsdCount", "localNvmeSsdBlockConfig.localSsdCount",
		"ephemeralStorageLocalSsdConfig.localSsdCount", "ephemeralStorageLocalSsdConfig.dataCacheCount",
	}, func(path string) bool { return !field.Has(config, path) })
	if len(paths) != 1 {
		return 0, ""
	}
	count, _ = strconv.Atoi(field.Get(config, paths[0]).Text)
	return count, paths[0]
}

// machineIs asks something of the machine type at a path, or of the default one.
func machineIs(text, path string, holds func(machine.Type) bool) constraint.Condition {
	return constraint.Where("the machine "+text, func(s constraint.Site) bool {
		return holds(machine.Parse(cmp.Or(s.Get(path).Text, defaultMachine)))
	})
}

var machineConstraints = []constraint.Group{{
	Info: rule.Info{
		ID: "gke.nodes.machine-needs",
		Does: "Refuses Arm machines before Kubernetes 1.23, compact placement on E2, N1 and Tau machines, " +
			"and local SSDs both as volumes and as ephemeral storage.",
		Advice:   "Check the machine family's features, and give local SSDs one use.",
		Evidence: rule.Reported(module+"#1437", module+"#902").Inferred("the first version for Arm", "the report's default failed, and 1.24 passed"),
	},
	Rows: []constraint.Row{
		{
			Field: "NodeConfig.machineType", Must: constraint.NeedsVersion("1.23"), When: machineIs("is Arm", "machineType", machine.Type.IsArm),
			Says: "Empty name and project for ARM, as current version is not supported.",
		},
		{
			Field: "NodeConfig.localSsdCount",
			Must: constraint.Excludes(constraint.Any(
				constraint.Set("ephemeralStorageConfig.localSsdCount"), constraint.Set("ephemeralStorageLocalSsdConfig.localSsdCount"))),
			Says: "Can not use local SSDs as volumes when using ephemeral storage backed by local SSDs.",
		},
		{
			Field: "NodePool.placementPolicy.type",
			Must: constraint.Excludes(machineIs("has no compact placement", "config.machineType", func(m machine.Type) bool {
				return m.Lacks(machine.CompactPlacement)
			})),
			Evidence: rule.Documented(guides + "compact-placement").OurWording(),
		},
	},
}}
