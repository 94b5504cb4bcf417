package gke

import (
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestRanges(t *testing.T) {
	policy := func(members string) string { return cluster(`"ipAllocationPolicy": {` + members + `}`) }
	ruletest.Run(t, createIn(zone), cases{
		"shared services": {Rule: "gke.cluster.services-range", Sent: policy(`"servicesIpv4CidrBlock": "/20"`), Want: want{
			"servicesIpv4Cidr": `"34.118.224.0/20"`, "ipAllocationPolicy.servicesSecondaryRangeName": "",
		}},
		"mirrored": {Rule: "gke.cluster.pod-range", Sent: policy(`"clusterIpv4CidrBlock": "10.1.0.0/16"`), Want: want{
			"clusterIpv4Cidr": `"10.1.0.0/16"`, "ipAllocationPolicy.clusterIpv4Cidr": `"10.1.0.0/16"`,
		}},
		"malformed": {Rule: "gke.cluster.pod-range", Sent: policy(`"clusterIpv4CidrBlock": "ten"`), Refusal: "Unable to parse"},
		"too large": {Rule: "gke.cluster.services-range", Sent: policy(`"servicesIpv4CidrBlock": "10.0.0.0/14"`), Refusal: "(14 < 16)"},
		"TPUs": {
			Rule: "gke.cluster.tpu-range", Sent: cluster(`"enableTpu": true, "ipAllocationPolicy": {"tpuIpv4CidrBlock": "10.9.0.0/20"}`),
			Want: want{"tpuIpv4CidrBlock": `"10.9.0.0/20"`, "ipAllocationPolicy.tpuIpv4CidrBlock": `"10.9.0.0/20"`},
		},
		"a malformed block for TPUs": {Rule: "gke.cluster.tpu-range", Sent: policy(`"tpuIpv4CidrBlock": "ten"`), Refusal: "Unable to parse"},
		"too small":                  {Rule: "gke.cluster.pod-range", Sent: policy(`"clusterIpv4CidrBlock": "/25"`), Refusal: "(25 > 24)"},
	})
}

func TestNamedRanges(t *testing.T) {
	ruletest.Run(t, inCustomNetwork, cases{
		"unknown range": {
			Rule: "gke.cluster.secondary-ranges", Sent: inSubnetwork(`"clusterSecondaryRangeName": "x"`),
			Refusal: `Pod secondary range "x" not found`,
		},
		"unknown range for services": {
			Rule: "gke.cluster.secondary-ranges", Sent: inSubnetwork(`"clusterIpv4CidrBlock": "/16", "servicesSecondaryRangeName": "x"`),
			Refusal: `Services secondary range "x" not found`,
		},
		"one range twice": {
			Rule: "gke.cluster.secondary-ranges", Refusal: "should not be the same",
			Sent: inSubnetwork(`"clusterSecondaryRangeName": "pods", "servicesSecondaryRangeName": "pods"`),
		},
		"named ranges": {
			Rule: "gke.cluster.pod-range",
			Sent: inSubnetwork(`"clusterSecondaryRangeName": "pods", "servicesSecondaryRangeName": "services"`),
			Want: want{
				"clusterIpv4Cidr": `"10.1.0.0/16"`, "servicesIpv4Cidr": `"10.2.0.0/20"`, "privateClusterConfig.privateEndpoint": `"10.9.0.2"`,
			},
		},
	})
	ruletest.Run(t, change(t, "", book.Update), cases{
		"pod ranges": {
			Rule: "gke.cluster.additional-pod-ranges",
			Sent: `{"additionalPodRangesConfig": {"podRangeNames": ["a", "b"]}, "removedAdditionalPodRangesConfig": {"podRangeNames": ["a"]}}`,
			Want: want{"ipAllocationPolicy.additionalPodRangesConfig": `{"podRangeNames": ["b"], "podRangeInfo": [{"rangeName": "b"}]}`},
		},
		"never added": {
			Rule: "gke.cluster.additional-pod-ranges", Sent: `{"removedAdditionalPodRangesConfig": {"podRangeNames": ["z"]}}`, Refusal: `"z" is not among`,
		},
	})
}

func TestRangesOfTheDefaultSubnetwork(t *testing.T) {
	const named = `"ipAllocationPolicy": {"clusterSecondaryRangeName": "pods"}`
	ruletest.Run(t, func(f rule.Facts, sent *pb.Cluster) (*pb.Cluster, error) {
		return book.CreateCluster(facts{Facts: f, Location: zone, Subnetwork: &known.Subnetwork{Given: true}}, sent)
	}, cases{
		"left out": {Rule: "gke.cluster.secondary-ranges", Sent: cluster(named), Refusal: `Pod secondary range "pods" not found`},
		"named":    {Sent: cluster(named + `, "subnetwork": "default"`), Want: want{podRangeField: `"pods"`}},
	})
}

func TestARoutedRangeHasBounds(t *testing.T) {
	routed := func(block string) string {
		return cluster(`"ipAllocationPolicy": {"useRoutes": true}, "clusterIpv4Cidr": "` + block + `"`)
	}
	ruletest.Run(t, createIn(zone), cases{
		"the least": {Sent: routed("10.0.0.0/19"), Want: want{"servicesIpv4Cidr": `"10.0.16.0/20"`}},
		"too small": {Rule: "gke.cluster.routed-range", Sent: routed("10.0.0.0/20"), Refusal: "found /20"},
		"too large": {Rule: "gke.cluster.routed-range", Sent: routed("10.0.0.0/8"), Refusal: "found /8"},
	})
}

func TestAMasterRangeInTheSubnetwork(t *testing.T) {
	master := func(block string) string {
		return cluster(`"network": "n", "subnetwork": "s", "privateClusterConfig": {"enablePrivateNodes": true, "masterIpv4CidrBlock": "` + block + `"}`)
	}
	ruletest.Run(t, inCustomNetwork, cases{
		"inside": {Rule: "gke.cluster.master-range-overlap", Sent: master("10.9.0.16/28"), Refusal: "10.9.0.16/28 overlaps with an existing network 10.9.0.0/24."},
		"beside": {Sent: master("10.9.1.0/28"), Want: want{"privateClusterConfig.masterIpv4CidrBlock": `"10.9.1.0/28"`}},
	})
}
