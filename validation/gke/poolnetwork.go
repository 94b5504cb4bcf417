package gke

import (
	"cmp"
	"math/bits"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const (
	usualMaxPods = 110
	fewestPods   = 8
	mostPods     = 512
)

var poolNetworkRules = poolList{
	{
		Info: rule.Info{
			ID: "gke.pool.max-pods", Fields: []string{"maxPodsConstraint", "podIpv4CidrSize"},
			Does: "Gives a pool the cluster's pod limit and each node twice as many addresses. The limit is from 8 up, " +
				"and only on VPC-native clusters.",
			Advice:   treatAsComputed,
			Evidence: rule.Recorded(connector + "64d3ef8cf5; rancher/rancher#32585 and #31110"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			field.Fill(&p.MaxPodsConstraint, proto.CloneOf(f.cluster.GetDefaultMaxPodsConstraint()))
			addresses := uint64(cmp.Or(p.GetMaxPodsConstraint().GetMaxPodsPerNode(), usualMaxPods))
			inherited := f.cluster.GetIpAllocationPolicy().GetPodCidrOverprovisionConfig()
			if !cmp.Or(p.GetNetworkConfig().GetPodCidrOverprovisionConfig(), inherited).GetDisable() {
				addresses *= 2
			}
			p.PodIpv4CidrSize = int32(32 - bits.Len64(addresses-1))
		},
		Verify: func(f poolFacts, p *pb.NodePool) error {
			switch limit := p.GetMaxPodsConstraint(); {
			case limit == nil:
			case !usesAliases(f.cluster):
				return apierror.Invalidf("Cannot set max pods constraint on node pool for route-based clusters.").At("maxPodsConstraint")
			case limit.GetMaxPodsPerNode() < fewestPods || limit.GetMaxPodsPerNode() > mostPods:
				return apierror.Invalidf("Maximum pods per node must be at least %d and at most %d", fewestPods, mostPods).
					At("maxPodsConstraint.maxPodsPerNode")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.network", Fields: []string{"networkConfig"},
			Does: "Copies the cluster's pod range, subnetwork, tier and private-node setting into the pool, " +
				"or makes the pool a range of its own.",
			Advice:   "Treat networkConfig as computed; createPodRange does not read back.",
			Evidence: rule.Recorded(connector + "64d3ef8cf5 and @56071b39c8; the pool's own range is documented in the reference"),
		},
		Check: func(_ poolFacts, p *pb.NodePool) error {
			_, err := blockBits(p.GetNetworkConfig().GetPodIpv4CidrBlock(), "node_pool.network_config.pod_ipv4_cidr_block")
			return rule.Under("networkConfig.podIpv4CidrBlock", err)
		},
		Apply: settlePoolNetwork,
	},
	{
		Info: rule.Info{
			ID: "gke.pool.accelerator-networks", Fields: []string{"networkConfig.additionalNodeNetworkConfigs"},
			Does:     "Gives a pool with the accelerator network profile auto an additional network of its own.",
			Advice:   "Treat additionalNodeNetworkConfigs as computed with that profile.",
			Evidence: rule.Documented(providerTests + "; the names, and that there is one network, are our guess"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			network := p.GetNetworkConfig()
			if network.GetAcceleratorNetworkProfile() == "auto" && network.GetAdditionalNodeNetworkConfigs() == nil {
				name := "gke-anp-" + f.Mint.Hex("accelerators "+p.GetName(), 8)
				network.AdditionalNodeNetworkConfigs = []*pb.AdditionalNodeNetworkConfig{
					{Network: name + "-net", Subnetwork: name + "-subnet"},
				}
			}
		},
	},
}

func settlePoolNetwork(f poolFacts, p *pb.NodePool) {
	network, policy := field.Ensure(&p.NetworkConfig), f.cluster.GetIpAllocationPolicy()
	if wantsPrivateNodes(f.cluster) {
		field.Fill(&network.EnablePrivateNodes, new(true))
	}
	if !usesAliases(f.cluster) {
		return
	}
	switch used := []string{f.cluster.GetClusterIpv4Cidr(), f.cluster.GetServicesIpv4Cidr()}; {
	case network.GetCreatePodRange():
		field.Fill(&network.PodRange, "gke-"+f.cluster.GetName()+"-"+p.GetName()+"-pods-"+f.Mint.Hex("range", 8))
		for _, other := range f.cluster.GetNodePools() {
			if other != p {
				used = append(used, other.GetNetworkConfig().GetPodIpv4CidrBlock())
			}
		}
		network.PodIpv4CidrBlock = concrete(f.facts, p.GetName(), network.GetPodIpv4CidrBlock(), podBits, used...)
		network.CreatePodRange = false
	case network.GetPodRange() == "" || network.GetPodRange() == policy.GetClusterSecondaryRangeName():
		network.PodRange, network.PodIpv4CidrBlock = policy.GetClusterSecondaryRangeName(), f.cluster.GetClusterIpv4Cidr()
	default:
		network.PodIpv4CidrBlock = secondaryRange(f.facts, network.GetPodRange(), podBits, used...)
	}
	if own := f.cluster.GetNetworkConfig().GetSubnetwork(); network.GetSubnetwork() != "" {
		network.Subnetwork = names.Subnetwork(names.Segment(own, "projects"), f.Region(), network.GetSubnetwork())
	} else if f.Era >= 2025_07 {
		network.Subnetwork = own
	}
	network.NetworkTierConfig = proto.CloneOf(policy.GetNetworkTierConfig())
}
