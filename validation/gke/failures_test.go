package gke

import (
	"net/netip"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

// sixteenAddresses has room for eleven nodes beside the private endpoint.
var sixteenAddresses = &known.Subnetwork{Name: "projects/p/regions/us-central1/subnetworks/default", Range: "10.9.0.0/28"}

func TestClustersThatFailLate(t *testing.T) {
	private := func(block string) string {
		return cluster(`"privateClusterConfig": {"enablePrivateEndpoint": true},
			"masterAuthorizedNetworksConfig": {"enabled": true, "cidrBlocks": [{"cidrBlock": "` + block + `"}]}`)
	}
	ruletest.Run(t, func(common rule.Facts, sent *pb.Cluster) (*pb.Cluster, error) {
		f := facts{Facts: common, Location: zone, Subnetwork: sixteenAddresses, Taken: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/14")}}
		made, err := book.CreateCluster(f, sent)
		if err != nil {
			t.Errorf("refused at once: %v", err)
		}
		return made, book.ClusterFailure(f, sent, made, func(netip.Prefix) string { return "" })
	}, cases{
		"a range in use": {
			Rule: "gke.cluster.ranges-in-use", Sent: cluster(`"ipAllocationPolicy": {"clusterIpv4CidrBlock": "10.1.0.0/16"}`),
			Refusal: "10.1.0.0/16 for pods is not available",
		},
		"a private network": {Sent: private("10.8.0.0/16"), Want: want{"name": `"c"`}},
		"everyone": {
			Rule: "gke.cluster.public-authorized-network", Sent: private("0.0.0.0/0"), Refusal: `"0.0.0.0/0" is not a reserved network`,
			Field: "masterAuthorizedNetworksConfig.cidrBlocks[0].cidrBlock",
		},
		"a full subnetwork": {Sent: cluster(`"initialNodeCount": 11`), Want: want{"initialNodeCount": `11`}},
		"a node too many": {
			Rule: "gke.pool.addresses-exhausted", Sent: cluster(`"initialNodeCount": 12`), Refusal: "Expected 12, running 11",
			Field: "initialNodeCount",
		},
		"too many in two pools": {
			Rule: "gke.pool.addresses-exhausted", Refusal: "Expected 6, running 5", Field: "nodePools[1].initialNodeCount",
			Sent: `{"name": "c", "nodePools": [{"name": "a", "initialNodeCount": 6}, {"name": "b", "initialNodeCount": 6}]}`,
		},
	})
}

// finishPool is addPool for a pool that must be accepted. Its error is what the operation ends in.
func finishPool(t *testing.T, members string) func(rule.Facts, *pb.NodePool) (*pb.NodePool, error) {
	return func(common rule.Facts, sent *pb.NodePool) (*pb.NodePool, error) {
		f := later(existing(t, common.Era, members), common)
		made, err := book.CreatePool(f, sent)
		if err != nil {
			t.Errorf("refused at once: %v", err)
		}
		return made, book.PoolFailure(f, sent, made)
	}
}

func TestPoolsThatFailLate(t *testing.T) {
	const older = `"version": "1.35", `
	ruletest.Run(t, finishPool(t, `"clusterIpv4Cidr": "10.4.0.0/22"`), cases{
		"a compact slice": {
			Rule: "gke.pool.tpu-workload-policy", Refusal: "Use workload policy",
			Sent: pool(`"config": {"machineType": "tpu7x-standard-4t"}, "placementPolicy": {"type": "COMPACT", "tpuTopology": "2x2x2"}`),
		},
		"a small disk": {
			Rule: "gke.pool.disk-below-image", Sent: pool(older + `"config": {"diskSizeGb": 10}`), Refusal: "(12.0 GB)", Field: "config.diskSizeGb",
		},
		"enough for an older image": {Sent: pool(older + `"config": {"diskSizeGb": 12}`), Want: want{"config.diskSizeGb": `12`}},
		"a larger image":            {Rule: "gke.pool.disk-below-image", Sent: nodesOf(`"diskSizeGb": 14`), Refusal: "(15.0 GB)"},
		"enough in 2024":            {AsOf: 2024_04, Sent: nodesOf(`"diskSizeGb": 10`), Want: want{"config.diskSizeGb": `10`}},
		"a full pod range":          {Sent: pool(`"initialNodeCount": 3`), Want: want{"initialNodeCount": `3`}},
		"no room for pods":          {Rule: "gke.pool.addresses-exhausted", Sent: pool(`"initialNodeCount": 4`), Refusal: "IP_SPACE_EXHAUSTED"},
	})
}
