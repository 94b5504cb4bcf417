package gke

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"sync"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// Google accepts some creates and then fails their operations, which leaves the resource in ERROR.
// A rule of that kind is a Verify in one of this file's two lists, and its refusal is the failure.

const readTheFailure = "Read statusMessage of the finished operation, and delete what is left in ERROR."

// ClusterFailure returns what the operation that creates a cluster ends in; nil if it succeeds.
// SubnetworkAt names the subnetwork of the cluster's network that overlaps a range, or gives "".
func (rulebook) ClusterFailure(f facts, sent, made *pb.Cluster, subnetworkAt func(netip.Prefix) string) error {
	if err := cmp.Or(checkMasterRangeFree(f, made, subnetworkAt), checkRangesFree(f, sent, made)); err != nil {
		return err
	}
	return inResource(clusterFailures().Run(f, made), sent, made)
}

// PoolFailure is ClusterFailure for a pool that is added to f.Cluster.
func (rulebook) PoolFailure(f facts, sent, made *pb.NodePool) error {
	return inResource(poolFailures.Run(poolFacts{facts: f, cluster: f.Cluster}, made), sent, made)
}

var rangesFree = rule.Info{
	ID: "gke.cluster.ranges-in-use", Fields: []string{"ipAllocationPolicy"},
	Does:   "Accepts a cluster whose blocks are in use in its network, then fails its operation and leaves it in ERROR.",
	Advice: readTheFailure,
	Evidence: rule.Reported(provider+"#2816").Documented("that the create is accepted first", providerTests).
		Documented("the wording for a peered master", gkeDocs+"troubleshooting/network-isolation read in a copy").
		Inferred("the other wordings", "they are quoted in public repositories whose names we lack"),
}

// checkMasterRangeFree speaks as Compute does, which is asked for a peering or a subnetwork with the master's block.
func checkMasterRangeFree(f facts, c *pb.Cluster, subnetworkAt func(netip.Prefix) string) error {
	const path = "privateClusterConfig.masterIpv4CidrBlock"
	for _, block := range prefixes(c.GetPrivateClusterConfig().GetMasterIpv4CidrBlock()) {
		if !slices.ContainsFunc(f.Taken, block.Overlaps) {
			continue
		}
		if other := subnetworkAt(block); other != "" && !isPeered(c) {
			return rangesFree.Refuse(apierror.Invalidf("Conflicting IP cidr range: Invalid IPCidrRange: %s conflicts with existing "+
				"subnetwork '%s' in region '%s'.", block, names.Last(other), names.Segment(other, "regions")).At(path))
		}
		return rangesFree.Refuse(apierror.Invalidf("Invalid value for field PrivateClusterConfig.MasterIpv4CidrBlock: "+
			"%s conflicts with an existing subnet in one of the peered VPCs.", block).At(path))
	}
	return nil
}

// checkRangesFree is in no list, since it must tell the blocks that were asked for from those that were allocated.
func checkRangesFree(f facts, sent, c *pb.Cluster) error {
	for _, asked := range []struct {
		purpose, block string
		paths          []string
	}{
		{"pods", podBlock(sent), podBlockFields},
		{"services", servicesBlock(sent), servicesBlockFields},
	} {
		for _, block := range prefixes(asked.block) {
			if slices.Contains(book.OwnRanges(c), block) && slices.ContainsFunc(f.Taken, block.Overlaps) {
				return rangesFree.Refuse(apierror.Invalidf("Retry budget exhausted (5 attempts): Requested CIDR %s for %s "+
					"is not available in network %q for cluster %q.", block, asked.purpose, c.GetNetwork(), c.GetName()).
					At(field.FirstSet(sent, asked.paths...)))
			}
		}
	}
	return nil
}

var clusterFailures = sync.OnceValue(func() clusterList {
	return append(clusterList{{
		Info: rule.Info{
			ID: "gke.cluster.public-authorized-network", Fields: []string{authorized + ".cidrBlocks"},
			Does:   "Accepts a cluster that has only a private endpoint and authorizes a public range, then fails its operation.",
			Advice: "Authorize only private ranges, or keep the public endpoint.",
			Evidence: rule.Reported(module+"#153", "GoogleCloudPlatform/gke-network-policy-demo#37").
				Inferred("which ranges count as reserved", "they are those that a VPC lists as private"),
		},
		Verify: func(f facts, c *pb.Cluster) error { return checkReservedNetworks(f, c, notReserved) },
	}}, rule.Lift(poolFailures, poolsOf)...)
})

var reservedRanges = sync.OnceValue(func() []netip.Prefix {
	return prefixes("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24",
		"198.51.100.0/24", "203.0.113.0/24", "192.88.99.0/24", "198.18.0.0/15", "240.0.0.0/4")
})

const notReserved = "Invalid master authorized networks: network %q is not a reserved network, which is required for private endpoints."

// checkReservedNetworks spares the ranges that the cluster had before an update.
func checkReservedNetworks(f facts, c *pb.Cluster, wording string) error {
	if !c.GetPrivateClusterConfig().GetEnablePrivateEndpoint() {
		return nil
	}
	inside := slices.Concat(reservedRanges(), f.Taken) // a network may use public addresses privately
	for _, had := range f.Cluster.GetMasterAuthorizedNetworksConfig().GetCidrBlocks() {
		inside = append(inside, prefixes(had.GetCidrBlock())...)
	}
	for i, listed := range c.GetMasterAuthorizedNetworksConfig().GetCidrBlocks() {
		for _, block := range prefixes(listed.GetCidrBlock()) {
			if !slices.ContainsFunc(inside, func(wider netip.Prefix) bool { return wider.Bits() <= block.Bits() && wider.Overlaps(block) }) {
				return apierror.Invalidf(wording, block).At(field.Item(authorized+".cidrBlocks", i) + ".cidrBlock")
			}
		}
	}
	return nil
}

const largerImageFrom = "1.36.3-gke.1480000"

var poolFailures = poolList{
	{
		Info: rule.Info{
			ID: "gke.pool.disk-below-image", Fields: []string{"config.diskSizeGb"}, Since: 2025_04,
			Does:     "Accepts a boot disk smaller than the node image (12 GB, or 15 from " + largerImageFrom + "), then fails the operation.",
			Advice:   "Ask for at least 15 GB.",
			Evidence: rule.Reported(modules+"#13788").Documented("the 15 GB", reference),
		},
		Verify: checkImageFits,
	},
	instancePairings,
	{
		Info: rule.Info{
			ID: "gke.pool.tpu-workload-policy", Fields: []string{"placementPolicy"},
			Does:     "Accepts a compact placement for a slice of tpu7x machines, then fails the operation.",
			Advice:   "Name a workload policy in policyName.",
			Evidence: rule.Reported("vllm-project/ci-infra#547"),
		},
		Verify: func(_ poolFacts, p *pb.NodePool) error {
			if policy := p.GetPlacementPolicy(); tpuModel(p) == tpuModels["tpu7x"] && policy.GetType() == pb.NodePool_PlacementPolicy_COMPACT &&
				policy.GetPolicyName() == "" {
				return apierror.Invalidf("Creation of a managed instance group with %s machine type with placement policy is not supported. "+
					"Use workload policy instead.", p.GetConfig().GetMachineType())
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.addresses-exhausted", Fields: []string{"initialNodeCount"},
			Does:   "Accepts more nodes than their subnetwork or their pod range has room for, then fails the operation.",
			Advice: "Allow an address for each node, and for pods a block of podIpv4CidrSize for each node.",
			Evidence: rule.Recorded(smallSubnetworkDump).Reported("the pod range", "gruntwork-io/terraform-google-gke#62").
				Inferred("what else takes addresses", "only the cluster's own nodes and endpoint are counted"),
		},
		Verify: checkRoomForNodes,
	},
}

const smallSubnetworkDump = "GoogleCloudPlatform/gcpdiag:test-data/gke3/json-dumps/container-cluster-cluster-1.json"

func checkImageFits(_ poolFacts, p *pb.NodePool) error {
	size, least := p.GetConfig().GetDiskSizeGb(), int32(15)
	if size < least && compareVersions(p.GetVersion(), largerImageFrom) < 0 {
		least = 12
	}
	if size >= least {
		return nil
	}
	image := cmp.Or(p.GetConfig().GetNodeImageConfig().GetImage(), "gke-"+strings.ReplaceAll(p.GetVersion(), ".", ""))
	return apierror.Invalidf("Google Compute Engine: Invalid value for field 'resource.properties.disks[0].initializeParams.diskSizeGb': "+
		"'%d'. Disk cannot be smaller than the chosen image '%s' (%d.0 GB).", size, image, least)
}

func nodeCount(p *pb.NodePool) int64 {
	return int64(p.GetInitialNodeCount()) * int64(len(p.GetLocations()))
}

func addressCount(bits int) int64 { return 1 << (32 - min(max(bits, 0), 32)) }

// checkRoomForNodes looks only at ranges whose size is known, in a cluster that has no others to fall back on.
func checkRoomForNodes(f poolFacts, p *pb.NodePool) error {
	policy := f.cluster.GetIpAllocationPolicy()
	if nodeCount(p) == 0 || isAutopilot(f.cluster) || policy.GetAdditionalPodRangesConfig() != nil ||
		len(policy.GetAdditionalIpRangesConfigs()) > 0 || policy.GetAutoIpamConfig().GetEnabled() {
		return nil
	}
	earlier := f.cluster.GetNodePools()
	if f.position > 0 {
		earlier = earlier[:f.position-1]
	}
	if room, known := roomInSubnetwork(f, earlier); known && room < nodeCount(p) {
		return exhausted(p, room, f.Subnetwork.Name)
	}
	if room, known := roomInPodRange(p, earlier); known && room < nodeCount(p) {
		return exhausted(p, room, f.cluster.GetNetworkConfig().GetSubnetwork()+"-"+p.GetNetworkConfig().GetPodRange())
	}
	return nil
}

func roomInSubnetwork(f poolFacts, earlier []*pb.NodePool) (nodes int64, known bool) {
	const reserved = 4 // the first two addresses and the last two
	if f.Subnetwork == nil || f.Subnetwork.Given || prefixes(f.Subnetwork.Range) == nil {
		return 0, false
	}
	block := prefixes(f.Subnetwork.Range)[0]
	nodes = addressCount(block.Bits()) - reserved
	if endpoint, err := netip.ParseAddr(f.cluster.GetPrivateClusterConfig().GetPrivateEndpoint()); err == nil && block.Contains(endpoint) {
		nodes--
	}
	for _, other := range earlier {
		if cmp.Or(other.GetNetworkConfig().GetSubnetwork(), f.cluster.GetNetworkConfig().GetSubnetwork()) == f.Subnetwork.Name {
			nodes -= nodeCount(other)
		}
	}
	return nodes, true
}

func roomInPodRange(p *pb.NodePool, earlier []*pb.NodePool) (nodes int64, known bool) {
	pods := p.GetNetworkConfig().GetPodIpv4CidrBlock()
	blocks := prefixes(pods)
	if blocks == nil || blocks[0].Bits() <= podBits { // a range of the usual size may be one that we made up
		return 0, false
	}
	free := addressCount(blocks[0].Bits())
	for _, other := range earlier {
		if other.GetNetworkConfig().GetPodIpv4CidrBlock() == pods {
			free -= min(free, nodeCount(other)) * addressCount(int(other.GetPodIpv4CidrSize()))
		}
	}
	return free / addressCount(int(p.GetPodIpv4CidrSize())), true
}

// firstInstance makes up the name of the instance that Compute's errors speak of.
func firstInstance(p *pb.NodePool) string {
	return strings.TrimSuffix(names.Last(cmp.Or(p.GetInstanceGroupUrls()...)), "grp") + "0001"
}

func exhausted(p *pb.NodePool, room int64, space string) error {
	running, instance := max(room, 0), firstInstance(p)
	count := fmt.Sprintf("Expected %d, running %d, transitioning %d.", nodeCount(p), running, nodeCount(p)-running)
	return apierror.Newf(codes.ResourceExhausted, "Requested resource is exhausted: Not all instances running in IGM after 50s. %s "+
		"Current errors: [IP_SPACE_EXHAUSTED]: Instance '%s' creation failed: IP space of '%s' is exhausted. .", count, instance, space)
}
