package gke

import (
	"cmp"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// NetworkNames returns the network and the subnetwork that a new cluster will use.
func (rulebook) NetworkNames(project, region string, c *pb.Cluster) (network, subnetwork string) {
	network = names.Network(project, cmp.Or(c.GetNetwork(), "default"))
	return network, names.Subnetwork(names.Segment(network, "projects"), region, cmp.Or(c.GetSubnetwork(), names.Last(network)))
}

// aliasesFrom is the first version whose clusters are VPC-native unless they ask for routes.
const aliasesFrom = "1.21.0-gke.1500"

// picksAliases says whether the API makes that choice yet. It began to after the version came out.
var picksAliases = era.Table[bool]{2021_11: false, 2021_12: true}

func usesAliases(c *pb.Cluster) bool { return c.GetIpAllocationPolicy().GetUseIpAliases() }

func wantsPrivateNodes(c *pb.Cluster) bool {
	return c.GetNetworkConfig().GetDefaultEnablePrivateNodes() || c.GetPrivateClusterConfig().GetEnablePrivateNodes()
}

var noSubnetwork = era.Table[string]{
	2016_03: "Subnetwork must be provided for manual-subnet Network %q.",
	2018_01: "Network %q uses manual subnet mode and requires specifying a subnetwork.",
}

var networkRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.cluster.network-url", Fields: []string{"network"}, Until: 2017_01,
			Does:     "Took a network's URL for its name, and so did not find it.",
			Advice:   "Send the bare name.",
			Evidence: rule.Reported("hashicorp/terraform#5552").Inferred("its end", "it was reported only in 2016"),
		},
		Check: func(_ facts, c *pb.Cluster) error {
			if strings.HasPrefix(c.GetNetwork(), "https://") {
				return apierror.Invalidf("network %q does not exist.", c.GetNetwork())
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.subnetwork", Fields: []string{"subnetwork"},
			Does:   "Refuses a custom-mode network without a subnetwork, a subnetwork of another network, and alias IPs in a legacy network.",
			Advice: "Send the network and one of its subnetworks in the cluster's region.",
			Evidence: rule.Reported("cilium/cilium.io#764", provider+"#7895", "hashicorp/terraform#5551").
				Inferred("when the wording changed", "the older is quoted only in 2016").
				Documented("the legacy network", gkeDocs+"concepts/alias-ips").Inferred("its wording", "a public file quotes it; its address is not known"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			network, subnetwork := book.NetworkNames(f.Project, f.Region(), c)
			switch named := c.GetSubnetwork() != ""; {
			case f.Network != nil && f.Network.Legacy && c.GetIpAllocationPolicy().GetUseIpAliases():
				return apierror.Invalidf("IP aliases cannot be used with a legacy network.").At("network")
			case !named && f.Network != nil && f.Network.Custom && !c.GetIpAllocationPolicy().GetCreateSubnetwork():
				return apierror.Invalidf(noSubnetwork.At(f.Era), names.Last(network))
			case named && f.Subnetwork != nil && f.Network != nil && f.Subnetwork.Network != network:
				return apierror.Invalidf("Subnetwork %q is not valid for Network %q.", subnetwork, names.Last(network))
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.network-names", Fields: []string{"network", "subnetwork", "networkConfig"},
			Does:     "Shortens network and subnetwork to bare names, defaulting both, and puts their relative paths in networkConfig.",
			Advice:   "Read the paths from networkConfig, and compare them by project, region and name.",
			Evidence: rule.Recorded(connector + "64d3ef8cf5"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			if policy := c.GetIpAllocationPolicy(); policy.GetCreateSubnetwork() {
				c.Subnetwork = cmp.Or(policy.GetSubnetworkName(), "gke-"+c.GetName()+"-subnet-"+shortID(c))
			}
			config := field.Ensure(&c.NetworkConfig)
			config.Network, config.Subnetwork = book.NetworkNames(f.Project, f.Region(), c)
			c.Network, c.Subnetwork = names.Last(config.GetNetwork()), names.Last(config.GetSubnetwork())
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.vpc-native", Fields: []string{"ipAllocationPolicy.useIpAliases"},
			Does: "Makes a cluster VPC-native even when useIpAliases is sent as false, on Autopilot and since 2021-12 from " + aliasesFrom +
				"; only useRoutes gives a routes-based one.",
			Advice: "Send useRoutes: true for a routes-based cluster.",
			Evidence: rule.Recorded(connector+"64d3ef8cf5").Reported("that it was not always so", provider+"#10686").
				Documented("the version", guides+"routes-based-cluster").Reported("Autopilot before that version", provider+"#10522"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			byDefault := isAutopilot(c) || (picksAliases.At(f.Era) && compareVersions(c.GetCurrentMasterVersion(), aliasesFrom) >= 0)
			if byDefault && !c.GetIpAllocationPolicy().GetUseRoutes() {
				field.Ensure(&c.IpAllocationPolicy).UseIpAliases = true
			}
		},
	},
	clusterDefaults(rule.Info{
		ID:       "gke.cluster.default-ip-policy",
		Does:     "Fills in an IPv4 stack, 110 pods a node, and since 2026 a network tier, on a VPC-native cluster.",
		Advice:   treatAsComputed,
		Evidence: rule.Recorded(connector + "64d3ef8cf5"),
	}, usesAliases,
		row{path: "ipAllocationPolicy.stackType", json: `"IPV4"`},
		row{path: "ipAllocationPolicy.podCidrOverprovisionConfig", json: `{}`},
		row{path: "ipAllocationPolicy.networkTierConfig.networkTier", json: `"NETWORK_TIER_DEFAULT"`, since: 2026_02},
		row{path: "defaultMaxPodsConstraint.maxPodsPerNode", json: `110`},
	),
	{
		Info: rule.Info{
			ID: "gke.cluster.dual-stack", Fields: []string{"ipAllocationPolicy.ipv6AccessType"},
			Does:     "Gives a dual-stack cluster its subnetwork's IPv6 access type and range, and an IPv6 range for services.",
			Advice:   treatAsComputed,
			Evidence: rule.Documented(reference),
		},
		Apply: func(f facts, c *pb.Cluster) {
			policy := c.GetIpAllocationPolicy()
			if policy.GetStackType() != pb.StackType_IPV4_IPV6 {
				return
			}
			policy.ServicesIpv6CidrBlock = "2600:2d00:0:4::/112"
			if f.Subnetwork != nil {
				policy.SubnetIpv6CidrBlock = f.Subnetwork.IPv6Range
				field.Fill(&policy.Ipv6AccessType, pb.IPv6AccessType(pb.IPv6AccessType_value[f.Subnetwork.IPv6Access]))
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.dual-stack-subsetting", Fields: []string{"networkConfig.enableL4ilbSubsetting"},
			Does:     "Turns on subsetting for internal load balancers in a dual-stack cluster, even when it is sent as false.",
			Advice:   "Send it as true with a dual stack.",
			Evidence: rule.Reported(module+"#1674").Documented("that the dual stack is the cause", modules+"#7459"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if c.GetIpAllocationPolicy().GetStackType() == pb.StackType_IPV4_IPV6 {
				field.Ensure(&c.NetworkConfig).EnableL4IlbSubsetting = true
			}
		},
	},
}

// dnsScopeRule is no constraint row, since a change of provider may bring a scope with it.
var dnsScopeRule = rule.Rule[changeFacts, *pb.Cluster]{
	Info: rule.Info{
		ID: "gke.cluster.dns-scope", Fields: []string{"networkConfig.dnsConfig.clusterDnsScope"},
		Does:     "Refuses another scope for a cluster that stays on Cloud DNS, even CLUSTER_SCOPE where none was named.",
		Advice:   "Name the scope when Cloud DNS is turned on, or never.",
		Evidence: rule.Reported(provider+"#14959", module+"#2307").Inferred("the state before", "neither report shows it"),
	},
	Verify: func(f changeFacts, c *pb.Cluster) error {
		was, is := f.Cluster.GetNetworkConfig().GetDnsConfig(), c.GetNetworkConfig().GetDnsConfig()
		stays := was.GetClusterDns() == pb.DNSConfig_CLOUD_DNS && is.GetClusterDns() == pb.DNSConfig_CLOUD_DNS
		if scope := is.GetClusterDnsScope(); stays && scope != pb.DNSConfig_DNS_SCOPE_UNSPECIFIED && scope != was.GetClusterDnsScope() {
			return apierror.Invalidf("Cluster DNS Scope cannot be toggled.")
		}
		return nil
	},
}
