package gke

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"strconv"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/fakes/internal/compute"
	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/inside"
)

// EndpointsAt returns the endpoints that a project's clusters have at a host.
func EndpointsAt(key inside.Key, tx *state.Tx, host string) (found []controlplane.Endpoint) {
	for name, stored := range clusters.Encoded().All(tx, "") {
		if !bytes.Contains(stored.Wire, []byte(host)) && !rotations.Has(tx, name) { // most need no decoding
			continue
		}
		_, endpoints := Describe(key, tx, name)
		found = append(found, slices.DeleteFunc(endpoints, func(e controlplane.Endpoint) bool { return e.Host != host })...)
	}
	return found
}

// Describe returns a cluster as Kubernetes sees it, and its endpoints. One that is gone has no Life.
func Describe(_ inside.Key, tx *state.Tx, name string) (described controlplane.Cluster, endpoints []controlplane.Endpoint) {
	c, found := clusters.Get(tx, name)
	if !found {
		return described, nil
	}
	described = describe(tx, addressOf(name), c)
	dns := c.GetControlPlaneEndpointsConfig().GetDnsEndpointConfig()
	for _, at := range entrances(tx, name, c) {
		isDNS := at.Host == dns.GetEndpoint()
		endpoints = append(endpoints, controlplane.Endpoint{
			Host: at.Host, Cluster: described, CA: at.ca, IsDNS: isDNS, Users: !isDNS || dns.GetAllowExternalTraffic(),
			Certificates: !isDNS || dns.GetEnableK8SCertsViaDns(), KubernetesTokens: !isDNS || dns.GetEnableK8STokensViaDns(),
			Username: c.GetMasterAuth().GetUsername(), Password: c.GetMasterAuth().GetPassword(), LegacyABAC: c.GetLegacyAbac().GetEnabled(),
		})
	}
	return described, endpoints
}

// entrances leaves out privateClusterConfig.publicEndpoint, which stays when that endpoint is turned off.
func entrances(tx *state.Tx, name string, c *pb.Cluster) (all []entrance) {
	own, _ := accesses.Get(tx, name)
	add := func(e entrance) {
		if e.Host != "" && !slices.ContainsFunc(all, func(other entrance) bool { return other.Host == e.Host }) {
			all = append(all, e)
		}
	}
	dns := c.GetControlPlaneEndpointsConfig().GetDnsEndpointConfig()
	for _, host := range []string{c.GetEndpoint(), c.GetPrivateClusterConfig().GetPrivateEndpoint(), dns.GetEndpoint()} {
		add(entrance{host, certificateOf(c), own.Seed})
	}
	if rotations.Has(tx, name) {
		add(own.Former)
	}
	return all
}

func describe(tx *state.Tx, a address, c *pb.Cluster) controlplane.Cluster {
	subnetwork := ""
	if made := compute.Subnetwork(tx, c.GetNetworkConfig().GetSubnetwork()); made != nil {
		subnetwork = made.Range
	}
	addons := c.GetAddonsConfig()
	described := controlplane.Cluster{
		Project: a.project, Name: a.key(), Life: a.key() + " " + c.GetId() + " " + strconv.FormatUint(tx.Epoch(), 10),
		Issuer:    rules.Issuer(a.project, a.location, a.cluster),
		NodeRange: rules.FirstRange(subnetwork, geography.AutoRange(a.region())), ServiceRange: rules.FirstRange(c.GetServicesIpv4Cidr(), "34.118.224.0/20"),
		DualStack: c.GetIpAllocationPolicy().GetStackType() == pb.StackType_IPV4_IPV6,

		DiskDriver: addons.GetGcePersistentDiskCsiDriverConfig().GetEnabled(), FilestoreDriver: addons.GetGcpFilestoreCsiDriverConfig().GetEnabled(),
		Prometheus: c.GetMonitoringConfig().GetManagedPrometheusConfig().GetEnabled(), Ingress: !addons.GetHttpLoadBalancing().GetDisabled(),
	}
	private, _ := netip.ParseAddr(c.GetPrivateClusterConfig().GetPrivateEndpoint())
	described.Address = cmp.Or(private, described.NodeRange.Addr().Next().Next())
	if described.Patterns = rules.ProvisionedNodes(c); c.GetAutopilot().GetEnabled() {
		return described
	}
	for _, pool := range c.GetNodePools() {
		for _, url := range pool.GetInstanceGroupUrls() {
			size, _, _ := compute.Group(tx, url)
			described.Groups = append(described.Groups, rules.Nodes(c, pool, url, int(size)))
		}
	}
	return described
}
