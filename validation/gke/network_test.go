package gke

import (
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestNetwork(t *testing.T) {
	ruletest.Run(t, createIn(zone), cases{
		"short names": {
			Rule: "gke.cluster.network-names", Sent: cluster(`"network": "projects/host/global/networks/n", "subnetwork": "s"`),
			Want: want{"network": `"n"`, "networkConfig.subnetwork": `"projects/host/regions/us-central1/subnetworks/s"`},
		},
		"false is overridden": {
			Rule: "gke.cluster.vpc-native", Sent: cluster(`"ipAllocationPolicy": {"useIpAliases": false}`),
			Want: want{"ipAllocationPolicy.useIpAliases": `true`},
		},
		"policy": {Rule: "gke.cluster.default-ip-policy", Sent: cluster(""), Want: want{
			"ipAllocationPolicy.stackType": `"IPV4"`, "defaultMaxPodsConstraint.maxPodsPerNode": `"110"`,
		}},
		"routes": {Sent: cluster(`"ipAllocationPolicy": {"useRoutes": true}, "clusterIpv4Cidr": "10.4.0.0/14"`), Want: want{
			"nodeIpv4CidrSize": `24`, "servicesIpv4Cidr": `"10.7.240.0/20"`, "defaultMaxPodsConstraint": "",
		}},
		"private on routes": {
			Rule: "gke.cluster.needs-alias-ips", AsOf: 2020_07, Refusal: "Alias IP addresses are required",
			Sent:    cluster(`"privateClusterConfig": {"enablePrivateNodes": true}`),
			Missing: "ipAllocationPolicy.useIpAliases",
		},
		"aliases and routes": {
			Rule: "gke.cluster.needs-alias-ips", Sent: cluster(`"ipAllocationPolicy": {"useRoutes": true, "useIpAliases": true}`),
			Refusal: "Only one of",
		},
		"a new subnetwork": {
			Rule: "gke.cluster.network-names", Sent: cluster(`"ipAllocationPolicy": {"createSubnetwork": true, "subnetworkName": "new"}`),
			Want: want{"subnetwork": `"new"`},
		},
	})
}

// inCustomNetwork creates in network n, whose subnetwork s has two secondary ranges.
func inCustomNetwork(f rule.Facts, sent *pb.Cluster) (*pb.Cluster, error) {
	local := facts{Facts: f, Location: zone, Network: &known.Network{Custom: true}, Subnetwork: &known.Subnetwork{
		Name: "projects/p/regions/us-central1/subnetworks/s", Network: "projects/p/global/networks/n", Range: "10.9.0.0/24",
		IPv6Access: "EXTERNAL",
		Secondary:  map[string]string{"pods": "10.1.0.0/16", "services": "10.2.0.0/20"},
	}}
	return book.CreateCluster(local, sent)
}

// inSubnetwork returns the JSON of a cluster for inCustomNetwork, with the given members in its IP policy.
func inSubnetwork(policy string) string {
	return cluster(`"network": "n", "subnetwork": "s", "ipAllocationPolicy": {` + policy + `}`)
}

func TestCustomNetwork(t *testing.T) {
	ruletest.Run(t, inCustomNetwork, cases{
		"no subnetwork": {
			Rule: "gke.cluster.subnetwork", Sent: cluster(`"network": "n"`), Refusal: "uses manual subnet mode", Missing: "subnetwork",
		},
		"other network": {
			Rule: "gke.cluster.subnetwork", Sent: cluster(`"network": "m", "subnetwork": "s"`), Refusal: `is not valid for Network "m"`,
		},
		"dual stack": {
			Rule: "gke.cluster.dual-stack", Sent: inSubnetwork(`"stackType": "IPV4_IPV6"`),
			Want: want{"ipAllocationPolicy.ipv6AccessType": `"EXTERNAL"`},
		},
	})
}
