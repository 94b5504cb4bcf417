package gke

import (
	"cmp"
	"strconv"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/machine"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const defaultMachine = "e2-medium"

func machineOf(p *pb.NodePool) machine.Type { return machine.Parse(p.GetConfig().GetMachineType()) }

var showsBootDisk = era.Table[bool]{2025_06: false, 2025_07: true}

// checkDiskSizeFits refuses a size that the 32 bits of diskSizeGb cannot hold.
func checkDiskSizeFits(size int64, path string) error {
	if size != int64(int32(size)) {
		return apierror.Invalidf("The disk size of %d GB is out of range.", size).At(path)
	}
	return nil
}

func usualDiskType(version string) string {
	if compareVersions(version, "1.24") < 0 {
		return "pd-standard"
	}
	return "pd-balanced"
}

// settleDisk keeps bootDisk and its older twins in step. In an update, the side that was sent leads.
func settleDisk(f poolFacts, p *pb.NodePool) {
	config := nodes(p)
	if disk := config.GetBootDisk(); f.Touches("config.bootDisk") {
		// An update may send an empty or unchanged bootDisk beside a changed older field, so only a change in it leads.
		was := f.stored.GetConfig()
		if disk.GetDiskType() != was.GetDiskType() {
			config.DiskType = cmp.Or(disk.GetDiskType(), config.GetDiskType())
		}
		if size := int32(disk.GetSizeGb()); size != was.GetDiskSizeGb() {
			config.DiskSizeGb = cmp.Or(size, config.GetDiskSizeGb())
		}
	}
	field.Fill(&config.DiskSizeGb, 100)
	field.Fill(&config.DiskType, machineOf(p).DefaultDisk(usualDiskType(f.cluster.GetCurrentMasterVersion())))
	if config.GetBootDisk() != nil || (f.stored == nil && showsBootDisk.At(f.Era)) {
		disk := field.Ensure(&config.BootDisk)
		disk.DiskType, disk.SizeGb = config.GetDiskType(), int64(config.GetDiskSizeGb())
	}
}

var machineRules = poolList{
	poolDefaults(rule.Info{
		ID:     "gke.pool.default-machine",
		Does:   "Gives nodes an e2-medium (n1-standard-1 until 2020), integrity monitoring, the default service account and an empty Windows block.",
		Advice: treatAsComputed,
		Evidence: rule.Recorded(connector+"64d3ef8cf5").
			Documented("when the machine changed", "mik-laj/discovery-api@5b754d5a"),
	}, nil,
		row{path: "config.machineType", json: `"n1-standard-1"`, until: 2020_08},
		row{path: "config.machineType", json: strconv.Quote(defaultMachine)},
		row{path: "config.serviceAccount", json: `"default"`},
		row{path: "config.shieldedInstanceConfig", json: `{"enableIntegrityMonitoring": true}`},
		row{path: "config.windowsNodeConfig", json: `{}`, since: 2023_05},
	),
	{
		Info: rule.Info{
			ID: "gke.pool.default-scopes", Fields: []string{"config.oauthScopes"},
			Does:   "Gives nodes without scopes six narrow ones, or with a service account of their own userinfo.email and cloud-platform.",
			Advice: "Treat scopes as computed when the user gave none.",
			Evidence: rule.Recorded(connector+"64d3ef8cf5").
				Reported("the scopes of an account of one's own", "GoogleCloudPlatform/cloud-foundation-fabric#2054"),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			if nodes(p).GetServiceAccount() != "default" {
				giveBroadScopes(p)
			}
			giveSixScopes(p)
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.storage-pools", Fields: []string{"config.storagePools"},
			Does:     "Clears the storage pools when an update names a machine type and no storage pool.",
			Advice:   "Send the storage pools again with each change of machine type.",
			Evidence: rule.Inferred("the provider's test of removing storage pools sends such an update, and expects none afterwards"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			if f.stored != nil && f.Touches("config.machineType") && !f.Touches("config.storagePools") {
				nodes(p).StoragePools = nil
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.disk", Fields: []string{"config.diskSizeGb", "config.diskType", "config.bootDisk"},
			Does: "Gives nodes 100 GB of pd-balanced (pd-standard before 1.24), or of hyperdisk-balanced on fourth-generation machines, " +
				"and mirrors size and type into bootDisk.",
			Advice: "Set bootDisk or the older fields, and treat the other as computed.",
			Evidence: rule.Recorded(connector+"64d3ef8cf5").Documented("the least size, and pd-standard in earlier years", reference).
				Reported("both types side by side in 2023-04", "mozilla/terraform-modules#106").
				Inferred("the version", "dumps show pd-standard on 1.22 and pd-balanced on 1.25, and 1.24 was that month's default").
				Inferred("pd-balanced in those years where a machine takes no pd-standard", "the default must be one that works").OurWording(),
		},
		Check: func(_ poolFacts, p *pb.NodePool) error {
			return checkDiskSizeFits(p.GetConfig().GetBootDisk().GetSizeGb(), "config.bootDisk.sizeGb")
		},
		Apply: settleDisk,
		Verify: func(_ poolFacts, p *pb.NodePool) error {
			if size := p.GetConfig().GetDiskSizeGb(); size < 10 {
				return apierror.Invalidf("The disk size must be at least 10 GB, but is %d.", size).At("config.diskSizeGb")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.machine-limits", Fields: []string{"config.machineType"}, Since: 2020_04,
			Does:   "Refuses f1-micro nodes, and nodes that are both spot and preemptible.",
			Advice: "Use at least an e2-small, and set only spot.",
			Evidence: rule.Reported("nkoson/gke-tutorial#7").Inferred("the month", "a public repository whose name we lack gives it").
				Inferred("spot with preemptible, and its wording", "they are two provisioning models, and an instance has one"),
		},
		Verify: func(_ poolFacts, p *pb.NodePool) error {
			switch config := p.GetConfig(); {
			case config.GetMachineType() == "f1-micro":
				return apierror.Invalidf("Node pools of f1-micro machines are not supported due to insufficient memory.")
			case config.GetSpot() && config.GetPreemptible():
				return apierror.Invalidf("Nodes cannot be both spot and preemptible.").At("config.spot")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.gpu-driver", Fields: []string{"config.accelerators"}, Since: 2024_07,
			Does:     "Gives a GPU without a driver config the DEFAULT driver, from Kubernetes 1.30.",
			Advice:   "Treat gpuDriverInstallationConfig as computed.",
			Evidence: rule.Reported(modules+"#11152", modules+"#12027", provider+"#18835"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			for _, gpu := range nodes(p).GetAccelerators() {
				if minorOf(p.GetVersion()) >= 30 && f.Touches("config.accelerators") {
					field.Fill(&field.Ensure(&gpu.GpuDriverInstallationConfig).GpuDriverVersion, new(pb.GPUDriverInstallationConfig_DEFAULT))
				}
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.confidential-type", Fields: []string{"config.confidentialNodes"}, Since: 2025_06,
			Does:     "Gives confidential nodes the instance type SEV.",
			Advice:   "Treat SEV as equal to unset.",
			Evidence: rule.Recorded(connector + "c9e89b2e15"),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			if confidential := nodes(p).GetConfidentialNodes(); confidential.GetEnabled() {
				field.Fill(&confidential.ConfidentialInstanceType, pb.ConfidentialNodes_SEV)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.confidential-platform", Fields: []string{"config.minCpuPlatform"}, Until: 2022_07,
			Does:   "Gave the nodes of a confidential cluster a minimum CPU platform.",
			Advice: "Treat minCpuPlatform as computed.",
			Evidence: rule.Reported(modules+"#6189").Inferred("the value", "it is the first platform that had SEV").
				Inferred("its end", "it was last reported in 2022-06, and a confidential pool of 2026 has none"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			if f.stored == nil && f.cluster.GetConfidentialNodes().GetEnabled() {
				field.Fill(&nodes(p).MinCpuPlatform, "AMD Rome")
			}
		},
	},
}

func hasGPUs(p *pb.NodePool) bool { return len(p.GetConfig().GetAccelerators()) > 0 }

var (
	giveBroadScopes = field.Default[*pb.NodePool]("config.oauthScopes", broadScopes)
	giveSixScopes   = field.Default[*pb.NodePool]("config.oauthScopes", sixScopes)
)
