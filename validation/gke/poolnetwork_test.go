package gke

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestPoolNetwork(t *testing.T) {
	ruletest.Run(t, addPool(t, `"clusterIpv4Cidr": "10.4.0.0/14"`), cases{
		"few pods": {
			Rule: "gke.pool.max-pods", Sent: pool(`"maxPodsConstraint": {"maxPodsPerNode": 55}`), Want: want{"podIpv4CidrSize": `25`},
		},
		"too few pods": {Rule: "gke.pool.max-pods", Sent: pool(`"maxPodsConstraint": {"maxPodsPerNode": 7}`), Refusal: "at least 8"},
		"network": {Rule: "gke.pool.network", Sent: pool(""), Want: want{
			"networkConfig.podIpv4CidrBlock": `"10.4.0.0/14"`,
			"networkConfig.subnetwork":       `"projects/p/regions/us-central1/subnetworks/default"`,
		}},
		"accelerators": {Rule: "gke.pool.accelerator-networks", Sent: pool(`"networkConfig": {"acceleratorNetworkProfile": "auto"}`), Want: want{
			"networkConfig.acceleratorNetworkProfile": `"auto"`, "networkConfig.additionalNodeNetworkConfigs[1]": "",
		}},
		"own range": {Sent: pool(`"networkConfig": {"createPodRange": true, "podRange": "r", "podIpv4CidrBlock": "10.64.0.0/20"}`), Want: want{
			"networkConfig.podRange": `"r"`, "networkConfig.podIpv4CidrBlock": `"10.64.0.0/20"`, "networkConfig.createPodRange": "",
		}},
	})
}

func TestTheRangesOfNewPoolsNeverOverlap(t *testing.T) {
	own := `{"name": "p%d", "networkConfig": {"createPodRange": true, "podIpv4CidrBlock": "/11"}}`
	pools := fmt.Sprintf(strings.Repeat(own+",", 3)+own, 1, 2, 3, 4)
	taken := book.OwnRanges(existing(t, 0, `"initialNodeCount": null, "nodePools": [`+pools+`]`).Cluster)
	for i, block := range taken {
		if len(taken) != 5 || slices.ContainsFunc(taken[:i], block.Overlaps) {
			t.Fatalf("got %v; want five ranges that are apart", taken)
		}
	}
}
