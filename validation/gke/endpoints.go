package gke

import (
	"cmp"
	"net/netip"
	"strconv"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const (
	ipEndpoints = "controlPlaneEndpointsConfig.ipEndpointsConfig"
	authorized  = ipEndpoints + ".authorizedNetworksConfig"

	// lastPeeredMinor is the last Kubernetes version whose private clusters reach their control plane by VPC peering.
	lastPeeredMinor = 28
)

var (
	// The provider has sent the new fields since 2024-11; they were first recorded in 2025-03.
	hasEndpointsConfig = era.Table[bool]{2024_08: false, 2024_11: true}

	// Whether Google Cloud's public addresses reach a public cluster whose authorized networks are on.
	admitsGoogleCloud = era.Table[bool]{2024_08: true, 2025_03: false}

	notReservedLater = era.Table[string]{
		2024_12: notReserved,
		2025_01: `Invalid value for "cluster.master_authorized_networks_config.cidr_blocks.cidr_block": ` +
			"CIDR range %q is not a reserved network, which is required for private endpoints.",
	}
)

func isPeered(c *pb.Cluster) bool { return c.GetPrivateClusterConfig().GetPeeringName() != "" }

func ipConfig(c *pb.Cluster) *pb.ControlPlaneEndpointsConfig_IPEndpointsConfig {
	return field.Ensure(&field.Ensure(&c.ControlPlaneEndpointsConfig).IpEndpointsConfig)
}

// fromOldTwins fills the endpoint settings that are not set from the fields that they replaced.
func fromOldTwins(c *pb.Cluster) {
	ip, private := ipConfig(c), c.GetPrivateClusterConfig()
	field.Fill(&ip.AuthorizedNetworksConfig, proto.CloneOf(c.GetMasterAuthorizedNetworksConfig()))
	field.Fill(&ip.PrivateEndpointSubnetwork, private.GetPrivateEndpointSubnetwork())
	if private.GetEnablePrivateEndpoint() {
		field.Fill(&ip.EnablePublicEndpoint, new(false))
	}
	if private.GetMasterGlobalAccessConfig().GetEnabled() {
		field.Fill(&ip.GlobalAccess, new(true))
	}
	if private.GetEnablePrivateNodes() {
		field.Fill(&field.Ensure(&c.NetworkConfig).DefaultEnablePrivateNodes, new(true))
	}
}

func generatedSubnetwork(c *pb.Cluster) string {
	return "gke-" + c.GetName() + "-" + shortID(c) + "-pe-subnet"
}

// publicAddress is in a range that is reserved for documentation, so nothing answers there.
func publicAddress(source mint.Source) string {
	return "203.0.113." + strconv.Itoa(1+source.Int("endpoint", 254))
}

// privateAddress is the first free address of the master's block, or else of the nodes' subnetwork.
func privateAddress(f facts, c *pb.Cluster) string {
	subnetwork := ""
	if f.Subnetwork != nil {
		subnetwork = f.Subnetwork.Range
	}
	blocks := prefixes(c.GetPrivateClusterConfig().GetMasterIpv4CidrBlock(), subnetwork, geography.AutoRange(f.Region()))
	return addressAt(blocks[0], 2).String()
}

// MoveEndpoint gives one of a cluster's IP endpoints another address, in each field that shows it.
func (rulebook) MoveEndpoint(c *pb.Cluster, from, to string) {
	private := field.Ensure(&c.PrivateClusterConfig)
	fields := []*string{&c.Endpoint, &private.PublicEndpoint, &private.PrivateEndpoint}
	if ip := c.GetControlPlaneEndpointsConfig().GetIpEndpointsConfig(); ip != nil {
		fields = append(fields, &ip.PublicEndpoint, &ip.PrivateEndpoint)
	}
	for _, shown := range fields {
		if *shown == from {
			*shown = to
		}
	}
}

func settleEndpoints(f facts, c *pb.Cluster) {
	ip, dns, private := ipConfig(c), field.Ensure(&c.ControlPlaneEndpointsConfig.DnsEndpointConfig), field.Ensure(&c.PrivateClusterConfig)
	dns.Endpoint = "gke-" + idPrefix(c, 36) + "-" + f.ProjectNumber() + "." + f.Location + ".gke.goog"
	field.Fill(&dns.AllowExternalTraffic, new(false))
	if f.Cluster == nil {
		private.PublicEndpoint, private.PrivateEndpoint = "", ""
	}
	field.Fill(&private.PublicEndpoint, publicAddress(mint.Source(c.GetId())))
	field.Fill(&ip.Enabled, new(true))
	if !ip.GetEnabled() {
		ip.EnablePublicEndpoint, ip.GlobalAccess, ip.PublicEndpoint, ip.PrivateEndpoint, private.PrivateEndpoint = nil, nil, "", "", ""
		c.Endpoint = dns.GetEndpoint()
		return
	}
	field.Fill(&private.PrivateEndpoint, privateAddress(f, c))
	field.Fill(&ip.EnablePublicEndpoint, new(true))
	ip.PrivateEndpoint, ip.PublicEndpoint = private.GetPrivateEndpoint(), ""
	if ip.GetEnablePublicEndpoint() {
		ip.PublicEndpoint = private.GetPublicEndpoint()
	}
	c.Endpoint = cmp.Or(ip.GetPublicEndpoint(), ip.GetPrivateEndpoint())
	if !ip.GetGlobalAccess() {
		ip.GlobalAccess = nil
	}
}

func settleAuthorizedNetworks(f facts, c *pb.Cluster) {
	networks := field.Ensure(&ipConfig(c).AuthorizedNetworksConfig)
	if f.Cluster != nil {
		before := rule.Copy(f.Cluster.GetMasterAuthorizedNetworksConfig())
		field.Fill(&networks.GcpPublicCidrsAccessEnabled, before.GcpPublicCidrsAccessEnabled)
		field.Fill(&networks.PrivateEndpointEnforcementEnabled, before.PrivateEndpointEnforcementEnabled)
		return
	}
	switch {
	case !wantsPrivateNodes(c):
		field.Fill(&networks.GcpPublicCidrsAccessEnabled, new(!networks.GetEnabled() || admitsGoogleCloud.At(f.Era)))
	case hasEndpointsConfig.At(f.Era) && ipConfig(c).GetEnabled():
		field.Fill(&networks.PrivateEndpointEnforcementEnabled, new(true))
	}
}

func toOldTwins(f facts, c *pb.Cluster) {
	ip, private := ipConfig(c), field.Ensure(&c.PrivateClusterConfig)
	c.MasterAuthorizedNetworksConfig = proto.CloneOf(ip.GetAuthorizedNetworksConfig())
	private.EnablePrivateNodes = c.GetNetworkConfig().GetDefaultEnablePrivateNodes()
	private.EnablePrivateEndpoint = ip.GetEnabled() && !ip.GetEnablePublicEndpoint()
	private.MasterGlobalAccessConfig = nil
	if ip.GetGlobalAccess() {
		private.MasterGlobalAccessConfig = &pb.PrivateClusterMasterGlobalAccessConfig{Enabled: true}
	}
	if private.GetMasterIpv4CidrBlock() == "" { // one that was made for the block shows only in the new field
		private.PrivateEndpointSubnetwork = ip.GetPrivateEndpointSubnetwork()
	}
	markPrivate(c)
	if !hasEndpointsConfig.At(f.Era) && f.Cluster.GetControlPlaneEndpointsConfig() == nil && ip.GetEnabled() &&
		!c.GetControlPlaneEndpointsConfig().GetDnsEndpointConfig().GetAllowExternalTraffic() {
		c.ControlPlaneEndpointsConfig, field.Ensure(&c.NetworkConfig).DefaultEnablePrivateNodes = nil, nil
	}
}

var endpointRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.cluster.master-range", Fields: []string{"privateClusterConfig.masterIpv4CidrBlock"},
			Does:     "Refuses a master block that is not a /28, and one that comes with a private endpoint subnetwork.",
			Advice:   "Send one /28, or a subnetwork, or neither.",
			Evidence: rule.Reported(module+"#2119", "rancher/rancher#32032", provider+"#2996").Inferred("the wording for the /28", "it is ours"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			private, ip := c.GetPrivateClusterConfig(), c.GetControlPlaneEndpointsConfig().GetIpEndpointsConfig()
			subnetwork := cmp.Or(private.GetPrivateEndpointSubnetwork(), ip.GetPrivateEndpointSubnetwork())
			if f.Cluster != nil || private.GetMasterIpv4CidrBlock() == "" {
				return nil
			}
			switch block, err := netip.ParsePrefix(private.GetMasterIpv4CidrBlock()); {
			case err != nil || !block.Addr().Is4():
				return malformedBlock("cluster.master_ipv4_cidr", private.GetMasterIpv4CidrBlock())
			case block.Bits() != 28:
				return apierror.Invalidf("The master_ipv4_cidr block %s must be a /28.", block)
			case subnetwork != "":
				return apierror.Invalidf("When masterIpv4Cidr is set, privateEndpointSubnetwork must be unset.").
					At(field.FirstSet(c, "privateClusterConfig.privateEndpointSubnetwork", ipEndpoints+".privateEndpointSubnetwork"))
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.new-endpoint-twins", Fields: []string{"controlPlaneEndpointsConfig", "networkConfig.defaultEnablePrivateNodes"},
			Does:     "Copies privateClusterConfig and masterAuthorizedNetworksConfig into the fields that replaced them.",
			Advice:   "Send the old fields or the new ones, and treat the others as computed.",
			Evidence: rule.Recorded(connector+"56071b39c8", connector+"28107089df"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			if f.Cluster == nil {
				fromOldTwins(c)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.peering", Fields: []string{"privateClusterConfig.peeringName"},
			Does:   "Builds a private cluster with a master block on VPC peering before Kubernetes 1.29, and names the peering.",
			Advice: "Do not expect a peering on newer clusters, nor a private endpoint subnetwork on older ones.",
			Evidence: rule.Recorded(module+"@009492496:test/integration/simple_zonal_private/testdata/TestSimpleZonalPrivate.json").
				Inferred("the version", "dumps up to 1.25 have a peering, one of 1.29 has none, and the master block is optional from 1.29"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			private := c.GetPrivateClusterConfig()
			if f.Cluster != nil || private == nil {
				return
			}
			private.PeeringName = ""
			if wantsPrivateNodes(c) && private.GetMasterIpv4CidrBlock() != "" && minorOf(c.GetCurrentMasterVersion()) <= lastPeeredMinor {
				digits := f.Mint.Hex("peering", 28)
				private.PeeringName = "gke-n" + digits[:20] + "-" + digits[20:24] + "-" + digits[24:] + "-peer"
			}
		},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.endpoint-subnetwork",
			Fields:   []string{ipEndpoints + ".privateEndpointSubnetwork", "privateClusterConfig.privateEndpointSubnetwork"},
			Does:     "Makes a subnetwork gke-NAME-HASH-pe-subnet for a master block, and turns one that was sent into a relative path.",
			Advice:   "Treat the subnetwork as computed when a master block is set.",
			Evidence: rule.Recorded(connector+"56071b39c8").Reported("the diff", provider+"#17687"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			ip := ipConfig(c)
			if c.GetPrivateClusterConfig().GetMasterIpv4CidrBlock() != "" && !isPeered(c) {
				field.Fill(&ip.PrivateEndpointSubnetwork, generatedSubnetwork(c))
			}
			if sent := ip.GetPrivateEndpointSubnetwork(); sent != "" {
				ip.PrivateEndpointSubnetwork = names.Subnetwork(names.Segment(c.GetNetworkConfig().GetNetwork(), "projects"), f.Region(), sent)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.endpoints", Fields: []string{"controlPlaneEndpointsConfig", "endpoint"},
			Does: "Turns on the IP endpoints and names the DNS one. endpoint is the public address, else the private one, " +
				"else the DNS name.",
			Advice:   treatAsComputed,
			Evidence: rule.Recorded(connector + "56071b39c8"),
		},
		Apply: settleEndpoints,
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.dns-endpoint-switches", Fields: []string{"controlPlaneEndpointsConfig.dnsEndpointConfig"}, Since: 2026_02,
			Does:     "Spells out as false that the DNS endpoint takes neither Kubernetes tokens nor certificates.",
			Advice:   "Treat false as equal to unset.",
			Evidence: rule.Recorded(connector + "64d3ef8cf5"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			dns := c.GetControlPlaneEndpointsConfig().GetDnsEndpointConfig()
			field.Fill(&dns.EnableK8STokensViaDns, new(false))
			field.Fill(&dns.EnableK8SCertsViaDns, new(false))
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.authorized-networks", Fields: []string{authorized, "masterAuthorizedNetworksConfig"},
			Does: "Admits Google Cloud's public addresses to a public cluster and enforces the list on a private one. " +
				"A cluster without a public endpoint needs the list on.",
			Advice:   "Treat the two switches as computed, and enable authorized networks with a private endpoint.",
			Evidence: rule.Recorded(connector+"64d3ef8cf5", connector+"56071b39c8").Reported("the refusal", modules+"#8338"),
		},
		Apply: settleAuthorizedNetworks,
		Verify: func(_ facts, c *pb.Cluster) error {
			networks := c.GetMasterAuthorizedNetworksConfig()
			if c.GetPrivateClusterConfig().GetEnablePrivateEndpoint() && !networks.GetEnabled() {
				return apierror.Invalidf("Master authorized networks must be enabled if private endpoint is enabled.").
					At(authorized + ".enabled")
			}
			for i, block := range networks.GetCidrBlocks() {
				if _, err := netip.ParsePrefix(block.GetCidrBlock()); err != nil {
					return malformedBlock("cluster.master_authorized_networks_config.cidr_blocks", block.GetCidrBlock()).
						At(field.Item(authorized+".cidrBlocks", i) + ".cidrBlock")
				}
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.public-network-later", Fields: []string{authorized + ".cidrBlocks"},
			Does:   "Refuses an update that authorizes a public range for a cluster that has only a private endpoint.",
			Advice: "Turn the public endpoint on first.",
			Evidence: rule.Inferred("both wordings are quoted in public repositories whose names we lack").
				Inferred("when the wording changed", "the newer comes in the form that gcloud has printed since about 2025"),
		},
		Verify: func(f facts, c *pb.Cluster) error {
			if f.Cluster == nil || !f.Touches(authorized) {
				return nil
			}
			return checkReservedNetworks(f, c, notReservedLater.At(f.Era))
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.old-endpoint-twins", Fields: []string{"privateClusterConfig", "masterAuthorizedNetworksConfig"},
			Does: "Mirrors the endpoint settings into privateClusterConfig and masterAuthorizedNetworksConfig. " +
				"The old publicEndpoint stays when the endpoint is turned off.",
			Advice:   "Do not take privateClusterConfig, or beta's privateCluster, to mean that a cluster is private.",
			Evidence: rule.Recorded(connector + "56071b39c8"),
		},
		Apply: toOldTwins,
	},
}

var endpointUpdateRules = changeList{dnsScopeRule, {
	Info: rule.Info{
		ID: "gke.cluster.private-config-later", Fields: []string{"update.desiredPrivateClusterConfig"}, Until: 2022_03,
		Does:   "Refused desiredPrivateClusterConfig for a cluster without private nodes.",
		Advice: "Send the block only for a private cluster.",
		Evidence: rule.Reported("upbound/platform-ref-gcp#8").
			Inferred("its end", "public clusters got a private endpoint of their own from about then"),
	},
	Check: func(f changeFacts, c *pb.Cluster) error {
		if f.update().GetDesiredPrivateClusterConfig() != nil && !wantsPrivateNodes(c) {
			return apierror.Invalidf(onlyOnPrivate)
		}
		return nil
	},
}, {
	Info: rule.Info{
		ID: "gke.cluster.update-old-endpoints", Fields: []string{"update.desiredEnablePrivateEndpoint", "update.desiredPrivateClusterConfig"},
		Does: "Takes the private endpoint and global access from the older update fields too; " +
			"the rest of desiredPrivateClusterConfig is ignored.",
		Advice:   "Use desiredControlPlaneEndpointsConfig and desiredDefaultEnablePrivateNodes.",
		Evidence: rule.Recorded(connector + "28107089df"),
	},
	Apply: func(f changeFacts, c *pb.Cluster) {
		if u := f.update(); u != nil && u.DesiredEnablePrivateEndpoint != nil {
			ipConfig(c).EnablePublicEndpoint = new(!u.GetDesiredEnablePrivateEndpoint())
		}
		if access := f.update().GetDesiredPrivateClusterConfig().GetMasterGlobalAccessConfig(); access != nil {
			ipConfig(c).GlobalAccess = new(access.GetEnabled())
		}
	},
}}

// markPrivate sets a beta-only flag, which is true on public clusters too.
var markPrivate = field.Default[*pb.Cluster]("privateCluster", "true")
