package gke

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// managedServices is the range that Google shares among the services of all clusters.
const managedServices = "34.118.224.0/20"

// The usual sizes of ranges, as prefix lengths.
const (
	podBits, autopilotPodBits         = 14, 17
	serviceBits, autopilotServiceBits = 20, 22
	tpuBits                           = 20
	nodeBits                          = 24 // each node's share on a routes-based cluster
)

const (
	podRangeField      = "ipAllocationPolicy.clusterSecondaryRangeName"
	servicesRangeField = "ipAllocationPolicy.servicesSecondaryRangeName"
)

// Where podBlock and servicesBlock look, in their order.
var (
	podBlockFields      = []string{"ipAllocationPolicy.clusterIpv4CidrBlock", "ipAllocationPolicy.clusterIpv4Cidr", "clusterIpv4Cidr"}
	servicesBlockFields = []string{"ipAllocationPolicy.servicesIpv4CidrBlock", "ipAllocationPolicy.servicesIpv4Cidr"}
)

// atFirstSet puts a refusal down to the first of the paths that is set.
func atFirstSet(err error, c *pb.Cluster, paths []string) error {
	return rule.Relocate(err, func(string) string { return field.FirstSet(c, paths...) })
}

// secondaryRange returns a named range of the subnetwork. One that was never made here exists.
func secondaryRange(f facts, name string, usual int, alsoTaken ...string) string {
	if f.Subnetwork != nil && f.Subnetwork.Secondary[name] != "" {
		return f.Subnetwork.Secondary[name]
	}
	return allocate(f, name, usual, alsoTaken...)
}

// checkSecondaryRange looks for a named range in a subnetwork whose ranges are known.
func checkSecondaryRange(s *known.Subnetwork, noun, name, path string) error {
	if name == "" || s.Secondary[name] != "" {
		return nil
	}
	return apierror.Invalidf("%s secondary range %q not found in network %q, subnetwork %q.",
		noun, name, names.ComputeURL+s.Network, names.Last(s.Name)).At(path)
}

func checkSecondaryRanges(f facts, c *pb.Cluster) error {
	policy := c.GetIpAllocationPolicy()
	pods, services := policy.GetClusterSecondaryRangeName(), policy.GetServicesSecondaryRangeName()
	if pods != "" && pods == services {
		return apierror.Invalidf("Pod secondary range name (%s) should not be the same as service secondary range name.", pods).
			At(podRangeField)
	}
	// Someone who names the default subnetwork may have given it ranges elsewhere. Someone who names none has forgotten to.
	if f.Subnetwork == nil || (f.Subnetwork.Given && c.GetSubnetwork() != "") || policy.GetCreateSubnetwork() {
		return nil
	}
	if podBlock(c) != "" { // a name beside a block is that of a range to be made
		pods = ""
	}
	if servicesBlock(c) != "" {
		services = ""
	}
	return cmp.Or(
		checkSecondaryRange(f.Subnetwork, "Pod", pods, podRangeField),
		checkSecondaryRange(f.Subnetwork, "Services", services, servicesRangeField),
	)
}

func podBlock(c *pb.Cluster) string {
	return cmp.Or(c.GetIpAllocationPolicy().GetClusterIpv4CidrBlock(), c.GetIpAllocationPolicy().GetClusterIpv4Cidr(), c.GetClusterIpv4Cidr())
}

func servicesBlock(c *pb.Cluster) string {
	return cmp.Or(c.GetIpAllocationPolicy().GetServicesIpv4CidrBlock(), c.GetIpAllocationPolicy().GetServicesIpv4Cidr())
}

func assignPods(f facts, c *pb.Cluster) {
	policy, usual := c.GetIpAllocationPolicy(), podBits
	if isAutopilot(c) {
		usual = autopilotPodBits
	}
	others := []string{servicesBlock(c), c.GetPrivateClusterConfig().GetMasterIpv4CidrBlock()}
	if name := policy.GetClusterSecondaryRangeName(); name != "" && podBlock(c) == "" {
		c.ClusterIpv4Cidr = secondaryRange(f, name, usual, others...)
	} else {
		c.ClusterIpv4Cidr = concrete(f, "pods", podBlock(c), usual, others...)
	}
	if !usesAliases(c) {
		c.NodeIpv4CidrSize = nodeBits
		return
	}
	policy.ClusterIpv4Cidr, policy.ClusterIpv4CidrBlock = c.GetClusterIpv4Cidr(), c.GetClusterIpv4Cidr()
	field.Fill(&policy.ClusterSecondaryRangeName, "gke-"+c.GetName()+"-pods-"+shortID(c))
}

// lastPart returns the last range of a size in a block, or the one that starts a smaller block.
func lastPart(block netip.Prefix, bits int) netip.Prefix {
	size := func(bits int) uint32 { return 1 << (32 - bits) }
	return netip.PrefixFrom(addressAt(block, size(min(bits, block.Bits()))-size(bits)), bits)
}

func assignServices(f facts, c *pb.Cluster) {
	policy, block, usual, sharedFrom := c.GetIpAllocationPolicy(), servicesBlock(c), serviceBits, 29
	if isAutopilot(c) {
		usual, sharedFrom = autopilotServiceBits, 27
	}
	shared := minorOf(c.GetCurrentMasterVersion()) >= sharedFrom
	bits, sized := sizeOnly(block)
	switch name := policy.GetServicesSecondaryRangeName(); {
	case !usesAliases(c):
		for _, pods := range prefixes(c.GetClusterIpv4Cidr()) {
			c.ServicesIpv4Cidr = lastPart(pods, serviceBits).String()
		}
		return
	case name != "" && block == "":
		c.ServicesIpv4Cidr = secondaryRange(f, name, usual, c.GetClusterIpv4Cidr())
	case shared && (block == "" || block == managedServices):
		c.ServicesIpv4Cidr = managedServices
	case shared && sized && bits >= serviceBits:
		c.ServicesIpv4Cidr = strings.TrimSuffix(managedServices, "/20") + block
	default:
		c.ServicesIpv4Cidr = concrete(f, "services", block, usual, c.GetClusterIpv4Cidr())
		field.Fill(&policy.ServicesSecondaryRangeName, "gke-"+c.GetName()+"-services-"+shortID(c))
	}
	policy.ServicesIpv4Cidr, policy.ServicesIpv4CidrBlock = c.GetServicesIpv4Cidr(), c.GetServicesIpv4Cidr()
}

var rangeRules = clusterList{
	{
		Info: rule.Info{
			ID:       "gke.cluster.secondary-ranges",
			Fields:   []string{podRangeField, servicesRangeField},
			Does:     "Refuses a named range that the subnetwork lacks, and one range for both pods and services.",
			Advice:   "Create two secondary ranges on the subnetwork first.",
			Evidence: rule.Reported("fabianlee/gcp-gke-clusters-ingress#2", "gruntwork-io/terraform-google-gke#118"),
		},
		Check: checkSecondaryRanges,
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.pod-range", Fields: []string{"ipAllocationPolicy.clusterIpv4CidrBlock", "clusterIpv4Cidr"},
			Does: "Gives pods a free /14 (/17 on Autopilot), a free block of the size asked for, or their named range, " +
				"and mirrors it into the older fields.",
			Advice:   "Treat a block such as /20 as equal to any range of that size.",
			Evidence: rule.Recorded(connector+"a30525b20e", connector+"e395dee5a1").Reported("the least size", "rancher/rancher#36254"),
		},
		Check: func(_ facts, c *pb.Cluster) error {
			bits, err := blockBits(podBlock(c), "cluster.cluster_ipv4_cidr")
			if bits > 24 {
				err = apierror.Invalidf("Cluster CIDR range is greater than maximum (%d > 24).", bits)
			}
			return atFirstSet(err, c, podBlockFields)
		},
		Apply: assignPods,
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.routed-range", Fields: []string{"clusterIpv4Cidr"},
			Does:     "Refuses a routes-based cluster whose range is larger than a /9 or smaller than a /19.",
			Advice:   "Leave the range out, or make the cluster VPC-native.",
			Evidence: rule.Documented(guides+"routes-based-cluster").Inferred("the wording", nameless),
		},
		Verify: func(_ facts, c *pb.Cluster) error {
			if bits, _ := blockBits(c.GetClusterIpv4Cidr(), ""); !usesAliases(c) && (bits < 9 || bits > 19) {
				return apierror.Invalidf("cluster.cluster_ipv4_cidr CIDR block size must be no bigger than /9 and no smaller than /19, found /%d.", bits)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.services-range", Fields: []string{"ipAllocationPolicy.servicesIpv4CidrBlock", "servicesIpv4Cidr"},
			Does: "Gives services Google's shared " + managedServices + " from 1.29 (1.27 on Autopilot) and a range of their own before, " +
				"or names the block that was sent.",
			Advice: "Do not expect a range name unless a block or a name was sent.",
			Evidence: rule.Recorded(connector+"a30525b20e", connector+"cb1a60873c", smallSubnetworkDump).
				Reported("the versions", module+"#1949").Reported("the greatest size", "rancher/rancher#32207"),
		},
		Check: func(_ facts, c *pb.Cluster) error {
			bits, err := blockBits(servicesBlock(c), "cluster.ip_allocation_policy.services_ipv4_cidr_block")
			if bits != 0 && bits < 16 {
				err = apierror.Invalidf("Services CIDR range is smaller than minimum (%d < 16).", bits)
			}
			return atFirstSet(err, c, servicesBlockFields)
		},
		Apply: assignServices,
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.tpu-range", Fields: []string{"enableTpu", "tpuConfig"},
			Does:     "Gives a cluster with TPUs a /20 for them, or the block that was asked for, unless it uses service networking.",
			Advice:   treatAsComputed,
			Evidence: rule.Documented(reference),
		},
		Check: func(_ facts, c *pb.Cluster) error {
			_, err := blockBits(c.GetIpAllocationPolicy().GetTpuIpv4CidrBlock(), "cluster.ip_allocation_policy.tpu_ipv4_cidr_block")
			return rule.Under("ipAllocationPolicy.tpuIpv4CidrBlock", err)
		},
		Apply: func(f facts, c *pb.Cluster) {
			tpus := field.Get(c, "tpuConfig")
			if wanted := c.GetEnableTpu() || tpus.Get("enabled").True(); !wanted || tpus.Get("useServiceNetworking").True() {
				return
			}
			policy := field.Ensure(&c.IpAllocationPolicy)
			c.TpuIpv4CidrBlock = concrete(f, "tpus", policy.GetTpuIpv4CidrBlock(), tpuBits, c.GetClusterIpv4Cidr(), c.GetServicesIpv4Cidr())
			policy.TpuIpv4CidrBlock = c.GetTpuIpv4CidrBlock()
		},
	},
}

var rangeUpdateRules = changeList{{
	Info: rule.Info{
		ID: "gke.cluster.additional-pod-ranges", Fields: []string{"ipAllocationPolicy.additionalPodRangesConfig"},
		Does:     "Adds and removes named pod ranges, lists each again under podRangeInfo, and refuses to remove one that was not added.",
		Advice:   "Send what was added and what was removed, not the whole list.",
		Evidence: rule.Recorded(connector+"e395dee5a1").Documented("the refusal", reference).OurWording(),
	},
	Check: func(f changeFacts, c *pb.Cluster) error {
		held := union(c.GetIpAllocationPolicy().GetAdditionalPodRangesConfig().GetPodRangeNames(), f.update().GetAdditionalPodRangesConfig().GetPodRangeNames())
		slices.Sort(held)
		for i, name := range f.update().GetRemovedAdditionalPodRangesConfig().GetPodRangeNames() {
			if _, found := slices.BinarySearch(held, name); !found {
				return apierror.Invalidf("The pod range %q is not among the cluster's additional pod ranges.", name).
					At(field.Item("removedAdditionalPodRangesConfig.podRangeNames", i))
			}
		}
		return nil
	},
	Apply: func(f changeFacts, c *pb.Cluster) {
		added, removed := f.update().GetAdditionalPodRangesConfig(), f.update().GetRemovedAdditionalPodRangesConfig()
		if added == nil && removed == nil {
			return
		}
		gone := map[string]bool{}
		for _, name := range removed.GetPodRangeNames() {
			gone[name] = true
		}
		policy := field.Ensure(&c.IpAllocationPolicy)
		named := union(policy.GetAdditionalPodRangesConfig().GetPodRangeNames(), added.GetPodRangeNames())
		policy.AdditionalPodRangesConfig = nil
		for _, name := range named {
			if !gone[name] {
				kept := field.Ensure(&policy.AdditionalPodRangesConfig)
				kept.PodRangeNames = append(kept.PodRangeNames, name)
				kept.PodRangeInfo = append(kept.PodRangeInfo, &pb.RangeInfo{RangeName: name})
			}
		}
	},
}}

// OwnRanges returns the ranges that a cluster takes from its network. Named
// ranges are the subnetwork's, and may be shared.
func (rulebook) OwnRanges(c *pb.Cluster) []netip.Prefix {
	policy, made := c.GetIpAllocationPolicy(), "-"+shortID(c)
	blocks := []string{c.GetPrivateClusterConfig().GetMasterIpv4CidrBlock(), c.GetTpuIpv4CidrBlock()}
	if !usesAliases(c) || strings.HasSuffix(policy.GetClusterSecondaryRangeName(), made) {
		blocks = append(blocks, c.GetClusterIpv4Cidr())
	}
	if strings.HasSuffix(policy.GetServicesSecondaryRangeName(), made) {
		blocks = append(blocks, c.GetServicesIpv4Cidr())
	}
	for _, p := range c.GetNodePools() {
		if strings.Contains(p.GetNetworkConfig().GetPodRange(), "-"+p.GetName()+"-pods-") {
			blocks = append(blocks, p.GetNetworkConfig().GetPodIpv4CidrBlock())
		}
	}
	return prefixes(blocks...)
}

// masterOverlap leaves other subnetworks and clusters to the operation: see rangesFree.
var masterOverlap = clusterRule{
	Info: rule.Info{
		ID: "gke.cluster.master-range-overlap", Fields: []string{"privateClusterConfig.masterIpv4CidrBlock"},
		Does:   "Refuses a control plane range that overlaps the cluster's subnetwork.",
		Advice: "Pick a /28 outside every subnetwork of the network.",
		Evidence: rule.Documented(gkeDocs+"troubleshooting/network-isolation read in a copy").
			Inferred("that it comes at once", "the guide says only that gcloud returns it"),
	},
	Check: func(f facts, c *pb.Cluster) error {
		if f.Subnetwork == nil || f.Subnetwork.Given || c.GetIpAllocationPolicy().GetCreateSubnetwork() {
			return nil
		}
		for _, master := range prefixes(c.GetPrivateClusterConfig().GetMasterIpv4CidrBlock()) {
			if slices.ContainsFunc(prefixes(f.Subnetwork.Range), master.Overlaps) {
				return apierror.Invalidf("The given master_ipv4_cidr %s overlaps with an existing network %s.", master, f.Subnetwork.Range)
			}
		}
		return nil
	},
}
