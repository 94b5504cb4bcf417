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
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const (
	ipEndpoints = "controlPlaneEndpointsConfig.ipEndpointsConfig"
	authorized  = ipEndpoints + ".authorizedNetworksConfig"

	// The provider has sent the new fields since then; they were first recorded in 2025-03.
	endpointsConfigSince = 2024_11
)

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

func settleEndpoints(f facts, c *pb.Cluster) {
	ip, dns, private := ipConfig(c), field.Ensure(&c.ControlPlaneEndpointsConfig.DnsEndpointConfig), field.Ensure(&c.PrivateClusterConfig)
	dns.Endpoint = "gke-" + idPrefix(c, 36) + "-" + f.ProjectNumber() + "." + f.Location + ".gke.goog"
	field.Fill(&dns.AllowExternalTraffic, new(false))
	if f.Era >= 2026_02 {
		field.Fill(&dns.EnableK8STokensViaDns, new(false))
		field.Fill(&dns.EnableK8SCertsViaDns, new(false))
	}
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
		field.Fill(&networks.GcpPublicCidrsAccessEnabled, new(!networks.GetEnabled() || f.Era < 2025_03))
	case f.Era >= endpointsConfigSince && ipConfig(c).GetEnabled():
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
	if f.Era < endpointsConfigSince && f.Cluster.GetControlPlaneEndpointsConfig() == nil && ip.GetEnabled() &&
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
			Evidence: rule.Reported(module + "#2119; rancher/rancher#32032; " + provider + "#2996, whose wording is not known"),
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
			Evidence: rule.Recorded(connector + "56071b39c8 and @28107089df"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			if f.Cluster == nil {
				fromOldTwins(c)
			}
		},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.endpoint-subnetwork",
			Fields:   []string{ipEndpoints + ".privateEndpointSubnetwork", "privateClusterConfig.privateEndpointSubnetwork"},
			Does:     "Makes a subnetwork gke-NAME-HASH-pe-subnet for a master block, and turns one that was sent into a relative path.",
			Advice:   "Treat the subnetwork as computed when a master block is set.",
			Evidence: rule.Recorded(connector + "56071b39c8; " + provider + "#17687"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			ip := ipConfig(c)
			if c.GetPrivateClusterConfig().GetMasterIpv4CidrBlock() != "" {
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
			ID: "gke.cluster.authorized-networks", Fields: []string{authorized, "masterAuthorizedNetworksConfig"},
			Does: "Admits Google Cloud's public addresses to a public cluster and enforces the list on a private one. " +
				"A cluster without a public endpoint needs the list on.",
			Advice:   "Treat the two switches as computed, and enable authorized networks with a private endpoint.",
			Evidence: rule.Recorded(connector + "64d3ef8cf5 and @56071b39c8; " + modules + "#8338"),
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
			ID: "gke.cluster.old-endpoint-twins", Fields: []string{"privateClusterConfig", "masterAuthorizedNetworksConfig"},
			Does: "Mirrors the endpoint settings into privateClusterConfig and masterAuthorizedNetworksConfig. " +
				"The old publicEndpoint stays when the endpoint is turned off.",
			Advice:   "Do not take privateClusterConfig, or beta's privateCluster, to mean that a cluster is private.",
			Evidence: rule.Recorded(connector + "56071b39c8"),
		},
		Apply: toOldTwins,
	},
}

var endpointUpdateRules = changeList{{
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
