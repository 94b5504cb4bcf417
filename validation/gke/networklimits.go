package gke

import (
	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
)

var (
	onAliasIPs    = constraint.InCluster(constraint.Set("ipAllocationPolicy.useIpAliases"))
	needsAliasIPs = constraint.Requires(onAliasIPs)
)

const onlyOnPrivate = "Private cluster config can only be set on private clusters."

const privateNeedsAliases = "Alias IP addresses are required for private cluster, " +
	"please make sure you enable alias IPs when creating a cluster."

var addressConstraints = []constraint.Group{
	{
		Info: rule.Info{
			ID:       "gke.cluster.needs-alias-ips",
			Does:     "Refuses private nodes, pod limits, named ranges, a new subnetwork and Autopilot on a routes-based cluster.",
			Advice:   "Make the cluster VPC-native.",
			Evidence: rule.Reported("gruntwork-io/terraform-google-gke#96", module+"#593", provider+"#10782", "rancher/rancher#32585"),
		},
		Rows: []constraint.Row{
			{
				Field: "IPAllocationPolicy.useRoutes", Must: constraint.Excludes(constraint.Set("useIpAliases")),
				Says: "Only one of use_ip_aliases and use_routes can be set.", Evidence: rule.Documented(reference).OurWording(),
			},
			{Field: "IPAllocationPolicy.useRoutes", Must: constraint.NotOnAutopilot, Says: autopilotPodLimit},
			{Field: "PrivateClusterConfig.enablePrivateNodes", Must: needsAliasIPs, Says: privateNeedsAliases},
			{Field: "NetworkConfig.defaultEnablePrivateNodes", Must: needsAliasIPs, Says: privateNeedsAliases},
			{
				Field: "Cluster.defaultMaxPodsConstraint", Must: needsAliasIPs,
				Says: "DefaultMaxPodsConstraint can only be used if IpAllocationPolicy.UseIpAliases is true.",
			},
			{
				Field: "NodePool.maxPodsConstraint", Must: needsAliasIPs,
				Says: "Cannot set max pods constraint on node pool for route-based clusters.",
			},
			onlyWithAliases("IPAllocationPolicy.createSubnetwork"),
			onlyWithAliases("IPAllocationPolicy.clusterSecondaryRangeName"),
			onlyWithAliases("IPAllocationPolicy.servicesSecondaryRangeName"),
			onlyWithAliases("NodeNetworkConfig.createPodRange"),
			onlyWithAliases("NodeNetworkConfig.podRange"),
		},
	},
	{
		Info: rule.Info{
			ID:       "gke.pool.max-pods",
			Does:     "Refuses a limit of fewer than 8 or more than 512 pods a node, on a pool or as the cluster's default.",
			Advice:   "Send from 8 to 512, or leave the limit out.",
			Evidence: rule.Reported("rancher/rancher#31110").Inferred("the 512", "Google has raised the most over the years"),
		},
		Rows: []constraint.Row{{
			Field: "MaxPodsConstraint.maxPodsPerNode", Must: constraint.Between(8, 512),
			Says: "Maximum pods per node must be at least 8 and at most 512",
		}},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.one-pod-range",
			Does:     "Refuses two different pod ranges, one in clusterIpv4Cidr and one in the IP allocation policy.",
			Advice:   "Send only ipAllocationPolicy.clusterIpv4CidrBlock.",
			Evidence: rule.Documented(reference).Inferred("that equal ranges pass", "a cluster reads back with both").OurWording(),
		},
		Rows: []constraint.Row{{
			Field: "Cluster.clusterIpv4Cidr",
			Must: constraint.Excludes(constraint.Where("ipAllocationPolicy.clusterIpv4CidrBlock is another range", func(s constraint.Site) bool {
				block := s.Get("ipAllocationPolicy.clusterIpv4CidrBlock").Text
				return block != "" && block != s.Get("clusterIpv4Cidr").Text
			})),
		}},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.master-range-needed",
			Does:     "Refused private nodes without a master block, until control planes were reached by Private Service Connect.",
			Advice:   "Send a /28 in masterIpv4CidrBlock.",
			Evidence: rule.Reported("rancher/rancher#32032", provider+"#3981").Inferred("its end", "clients got the subnetwork field then"),
		},
		Rows: []constraint.Row{{
			Field: "PrivateClusterConfig.masterIpv4CidrBlock", Must: constraint.Required, Until: 2022_11,
			When: constraint.All(constraint.Set("enablePrivateNodes"), onAliasIPs, constraint.Not(constraint.Autopilot)),
			Says: `Unable to parse cluster.master_ipv4_cidr "" into a valid IP address and mask.`,
		}},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.private-config-alone",
			Does:     "Refused, in mid-2021, a privateClusterConfig on a cluster without private nodes.",
			Advice:   "Leave the block out for a public cluster.",
			Evidence: rule.Reported("rancher/rancher#33241", "rancher/rancher#33276").Inferred("its end", "it was last seen on 2021-06-30"),
		},
		Rows: []constraint.Row{{
			Field: "Cluster.privateClusterConfig", Since: 2021_06, Until: 2021_07, When: constraint.Not(constraint.Updating),
			Must: constraint.Requires(constraint.Set("privateClusterConfig.enablePrivateNodes")),
			Says: onlyOnPrivate,
		}},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.google-ranges",
			Does:     "Refuses to admit Google Cloud's public addresses to a new cluster that has only a private endpoint.",
			Advice:   "Send gcpPublicCidrsAccessEnabled as false, or leave it out.",
			Evidence: rule.Reported(module + "#2078"),
		},
		Rows: []constraint.Row{{
			Field: "MasterAuthorizedNetworksConfig.gcpPublicCidrsAccessEnabled", When: constraint.Not(constraint.Updating),
			Must: constraint.Excludes(constraint.InCluster(constraint.Set("privateClusterConfig.enablePrivateEndpoint"))),
			Says: `"cluster.master_authorized_networks_config.gcp_public_cidrs_access_enabled" cannot be enabled if private endpoint is enabled.`,
		}},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.peered-endpoint",
			Does:     "Refuses to turn the private endpoint on or off in a private cluster that is built on VPC peering.",
			Advice:   "Create the cluster again, on Kubernetes 1.29 or later.",
			Evidence: rule.Reported(module + "#1919"),
		},
		Rows: []constraint.Row{{
			Field: "PrivateClusterConfig.enablePrivateEndpoint", Must: constraint.Immutable, When: constraint.Set("peeringName"),
			Says: "Updating private endpoint on vpc peering private clusters is not supported.",
		}},
	},
}

func onlyWithAliases(path string) constraint.Row {
	return constraint.Row{Field: path, Must: needsAliasIPs, Evidence: rule.Documented(reference).OurWording()}
}

var (
	needsDataplaneV2 = constraint.Requires(constraint.InCluster(constraint.Is("networkConfig.datapathProvider", "ADVANCED_DATAPATH")))
	builtOnCilium    = rule.Inferred("it is a feature of Cilium, and the provider's tests turn it on only with Dataplane V2")
)

var dataplaneConstraints = []constraint.Group{
	{
		Info: rule.Info{
			ID: "gke.cluster.needs-dataplane-v2",
			Does: "Refuses FQDN and cluster-wide network policies, multi-networking, encryption between nodes " +
				"and a dual stack without Dataplane V2.",
			Advice:   "Create the cluster with the datapath provider ADVANCED_DATAPATH.",
			Evidence: rule.Documented(guides + "fqdn-network-policies read in a copy").OurWording(),
		},
		Rows: []constraint.Row{
			{Field: "NetworkConfig.enableFqdnNetworkPolicy", Must: needsDataplaneV2},
			{Field: "NetworkConfig.enableCiliumClusterwideNetworkPolicy", Must: needsDataplaneV2, Evidence: builtOnCilium},
			{Field: "NetworkConfig.enableMultiNetworking", Must: needsDataplaneV2, Evidence: builtOnCilium},
			{
				Field: "NetworkConfig.inTransitEncryptionConfig", Must: needsDataplaneV2, Evidence: builtOnCilium,
				When: constraint.Is("inTransitEncryptionConfig", "IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT"),
			},
			{
				Field: "IPAllocationPolicy.stackType", Must: needsDataplaneV2, When: constraint.Is("stackType", "IPV4_IPV6"),
				Evidence: rule.Documented(modules+"#7459", "ansible-collections/google.cloud#567"),
			},
		},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.subsetting-stays",
			Does:     "Refuses to turn subsetting for internal load balancers off again.",
			Advice:   "Create the cluster again to be rid of it.",
			Evidence: rule.Inferred("the provider replaces a cluster to turn it off, and updates one to turn it on").OurWording(),
		},
		Rows: []constraint.Row{{
			Field: "NetworkConfig.enableL4ilbSubsetting", Must: constraint.Immutable, When: constraint.Not(constraint.Set("enableL4ilbSubsetting")),
		}},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.additive-dns",
			Does:     "Refuses an additive VPC scope domain unless the cluster is on Cloud DNS with the cluster's scope.",
			Advice:   "Send CLOUD_DNS and CLUSTER_SCOPE with the domain.",
			Evidence: inManual.OurWording(),
		},
		Rows: []constraint.Row{{
			Field: "DNSConfig.additiveVpcScopeDnsDomain",
			Must: constraint.Requires(constraint.InCluster(constraint.All(
				constraint.Is("networkConfig.dnsConfig.clusterDns", "CLOUD_DNS"),
				constraint.Not(constraint.Is("networkConfig.dnsConfig.clusterDnsScope", "VPC_SCOPE")),
			))),
		}},
	},
}
