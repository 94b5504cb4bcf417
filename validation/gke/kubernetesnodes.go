package gke

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"strconv"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/machine"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// These are no rules, since no request's content changes. The labels are those of `kubectl describe node` as users have
// published it, and the reservations those of GKE's guide "Plan node sizes", read in copies.

var taintEffects = map[pb.NodeTaint_Effect]string{
	pb.NodeTaint_NO_SCHEDULE: "NoSchedule", pb.NodeTaint_PREFER_NO_SCHEDULE: "PreferNoSchedule", pb.NodeTaint_NO_EXECUTE: "NoExecute",
}

// Nodes returns how Kubernetes sees the machines of one of a pool's instance groups.
func (rulebook) Nodes(c *pb.Cluster, p *pb.NodePool, groupURL string, size int) controlplane.Group {
	g := nodeGroup(c, p, strings.TrimSuffix(names.Last(groupURL), "-grp"), names.Segment(groupURL, "zones"))
	if scaling, zones := p.GetAutoscaling(), len(p.GetInstanceGroupUrls()); scaling.GetEnabled() {
		g.MaxSize = cmp.Or(int(scaling.GetMaxNodeCount()), (int(scaling.GetTotalMaxNodeCount())+zones-1)/zones)
	}
	g.Size = size
	return g
}

// ProvisionedNodes returns, for each zone, the pattern of the nodes that GKE makes outside the user's pools. The machine is our choice.
func (rulebook) ProvisionedNodes(c *pb.Cluster) (patterns []controlplane.Group) {
	prefix := "gke"
	if isAutopilot(c) {
		prefix = "gk3"
	} else if !c.GetAutoscaling().GetEnableNodeAutoprovisioning() {
		return nil
	}
	pool := &pb.NodePool{
		Name: "nap-" + shortID(c), Version: c.GetCurrentMasterVersion(), MaxPodsConstraint: c.GetDefaultMaxPodsConstraint(),
		Config: &pb.NodeConfig{MachineType: "e2-standard-32", DiskType: "pd-balanced"},
	}
	if c.GetWorkloadIdentityConfig().GetWorkloadPool() != "" {
		pool.Config.WorkloadMetadataConfig = &pb.WorkloadMetadataConfig{Mode: pb.WorkloadMetadataConfig_GKE_METADATA}
	}
	for _, zone := range c.GetLocations() {
		patterns = append(patterns, nodeGroup(c, pool, fmt.Sprintf("%s-%.20s-%s", prefix, c.GetName(), pool.GetName()), zone))
	}
	return patterns
}

func nodeGroup(c *pb.Cluster, p *pb.NodePool, name, zone string) controlplane.Group {
	g := controlplane.Group{Name: name, Zone: zone, Version: "v" + p.GetVersion(), Labels: kubernetesLabels(c, p, zone)}
	g.Capacity, g.Allocatable = nodeResources(p)
	g.PodRange = book.FirstRange(p.GetNetworkConfig().GetPodIpv4CidrBlock(), c.GetClusterIpv4Cidr(), "10.4.0.0/14")
	for _, t := range p.GetConfig().GetTaints() {
		g.Taints = append(g.Taints, controlplane.Taint{Key: t.GetKey(), Value: t.GetValue(), Effect: taintEffects[t.GetEffect()]})
	}
	return g
}

// FirstRange returns the first IPv4 range among some texts. The last must be one, for a cluster that was loaded without any.
func (rulebook) FirstRange(texts ...string) netip.Prefix { return prefixes(texts...)[0].Masked() }

func maxPodsOf(p *pb.NodePool) string {
	return strconv.FormatInt(cmp.Or(p.GetMaxPodsConstraint().GetMaxPodsPerNode(), 110), 10)
}

func kubernetesLabels(c *pb.Cluster, p *pb.NodePool, zone string) map[string]string {
	const gke = "cloud.google.com/gke-"
	config, kind, region := p.GetConfig(), machineOf(p), geography.RegionOf(zone)
	when := func(holds bool, value string) string {
		if holds {
			return value
		}
		return ""
	}
	arch, system := cmp.Or(when(kind.IsArm(), "arm64"), "amd64"), cmp.Or(when(namesWindows(jsontree.Text(config.GetImageType())), "windows"), "linux")
	labels := map[string]string{
		"kubernetes.io/arch": arch, "beta.kubernetes.io/arch": arch, "kubernetes.io/os": system, "beta.kubernetes.io/os": system,
		"node.kubernetes.io/instance-type": kind.Name, "beta.kubernetes.io/instance-type": kind.Name,
		"topology.kubernetes.io/region": region, "failure-domain.beta.kubernetes.io/region": region,
		"topology.kubernetes.io/zone": zone, "failure-domain.beta.kubernetes.io/zone": zone, "topology.gke.io/zone": zone,

		"cloud.google.com/machine-family": kind.Family,
		"cloud.google.com/private-node":   strconv.FormatBool(p.GetNetworkConfig().GetEnablePrivateNodes()),
		gke + "nodepool":                  p.GetName(),
		gke + "boot-disk":                 config.GetDiskType(),
		gke + "container-runtime":         "containerd",
		gke + "os-distribution":           strings.TrimSuffix(strings.ToLower(cmp.Or(config.GetImageType(), "cos")), "_containerd"),
		gke + "cpu-scaling-level":         strconv.Itoa(kind.Cores),
		gke + "memory-gb-scaling-level":   strconv.Itoa(kind.MemoryMB / 1024),
		gke + "max-pods-per-node":         maxPodsOf(p),
		gke + "logging-variant":           cmp.Or(when(config.GetLoggingConfig().GetVariantConfig().GetVariant() == pb.LoggingVariantConfig_MAX_THROUGHPUT, "MAX_THROUGHPUT"), "DEFAULT"),
		gke + "stack-type":                cmp.Or(when(c.GetIpAllocationPolicy().GetStackType() == pb.StackType_IPV4_IPV6, "IPV4_IPV6"), "IPV4"),
		gke + "provisioning":              cmp.Or(when(config.GetSpot(), "spot"), when(config.GetPreemptible(), "preemptible"), "standard"),
		gke + "spot":                      when(config.GetSpot(), "true"),
		gke + "preemptible":               when(config.GetPreemptible(), "true"),
		gke + "local-ssd":                 when(config.GetLocalSsdCount() > 0, "true"),
		gke + "image-streaming":           when(config.GetGcfsConfig().GetEnabled(), "true"),
		gke + "tpu-accelerator":           tpuModel(p),
		gke + "tpu-topology":              p.GetPlacementPolicy().GetTpuTopology(),

		"iam.gke.io/gke-metadata-server-enabled": when(config.GetWorkloadMetadataConfig().GetMode() == pb.WorkloadMetadataConfig_GKE_METADATA, "true"),
	}
	if hasGPUs(p) {
		labels[gke+"accelerator"], labels[gke+"gpu"] = config.GetAccelerators()[0].GetAcceleratorType(), "true"
	}
	maps.DeleteFunc(labels, func(_, value string) bool { return value == "" })
	maps.Copy(labels, config.GetLabels())
	return labels
}

// tier reserves a share of the next so many units.
type tier struct {
	size  int
	share float64
}

var (
	reservedMillicores = []tier{{1000, 0.06}, {1000, 0.01}, {2000, 0.005}, {1 << 30, 0.0025}}
	reservedMiB        = []tier{{4 << 10, 0.25}, {4 << 10, 0.2}, {8 << 10, 0.1}, {112 << 10, 0.06}, {1 << 30, 0.02}}
)

func lessReserved(amount int, tiers []tier) int {
	reserved, rest := 0.0, amount
	for _, t := range tiers {
		reserved += float64(min(rest, t.size)) * t.share
		rest = max(0, rest-t.size)
	}
	return amount - int(reserved+0.5)
}

func sharesCores(kind machine.Type) bool {
	return kind.Name == "e2-micro" || kind.Name == "e2-small" || kind.Name == "e2-medium"
}

func nodeResources(p *pb.NodePool) (capacity, allocatable map[string]string) {
	const evictionMiB, sharedMillicores = 100, 940
	kind := machineOf(p)
	capacity = map[string]string{
		"cpu": strconv.Itoa(kind.Cores), "memory": strconv.Itoa(kind.MemoryMB) + "Mi", "pods": maxPodsOf(p),
		"ephemeral-storage": strconv.Itoa(int(cmp.Or(p.GetConfig().GetDiskSizeGb(), 100))) + "G",
	}
	if hasGPUs(p) {
		gpus := p.GetConfig().GetAccelerators()[0]
		capacity["nvidia.com/gpu"] = strconv.FormatInt(gpus.GetAcceleratorCount()*max(1, gpus.GetGpuSharingConfig().GetMaxSharedClientsPerGpu()), 10)
	}
	if chips, named := strings.CutSuffix(kind.Name[strings.LastIndexByte(kind.Name, '-')+1:], "t"); named && tpuModel(p) != "" {
		capacity["google.com/tpu"] = chips
	}
	millicores := lessReserved(kind.Cores*1000, reservedMillicores)
	if sharesCores(kind) {
		millicores = sharedMillicores
	}
	allocatable = maps.Clone(capacity)
	allocatable["cpu"] = strconv.Itoa(millicores) + "m"
	allocatable["memory"] = strconv.Itoa(max(0, lessReserved(kind.MemoryMB, reservedMiB)-evictionMiB)) + "Mi"
	return capacity, allocatable
}
