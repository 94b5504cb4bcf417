package gke

import (
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestFirstPool(t *testing.T) {
	const inline = `"initialNodeCount": null, "nodePools": [{"name": "a", "config": {"machineType": "n2-standard-2"}}, {"name": "b"}]`
	ruletest.Run(t, createIn(zone), cases{
		"implied": {Rule: "gke.cluster.default-pool", Sent: cluster(`"nodeConfig": {"diskSizeGb": 50}`), Want: want{
			"nodePools[0].name": `"default-pool"`, "nodePools[0].initialNodeCount": `1`, "nodePools[0].config.diskSizeGb": `50`,
		}},
		"mirrored": {Rule: "gke.cluster.first-pool-mirror", Sent: cluster(inline), Want: want{
			"nodeConfig.machineType": `"n2-standard-2"`, "initialNodeCount": "",
		}},
		"no pool on a new version": {Sent: `{"name": "c"}`, Want: want{"nodePools": "", "nodeConfig": ""}},
		"no nodes in 2023": {
			Rule: "gke.cluster.first-pool", AsOf: 2023_02, Sent: `{"name": "c"}`, Refusal: "must be greater than zero",
			Missing: "initialNodeCount",
		},
		"both kinds": {
			Rule: "gke.cluster.first-pool", Sent: cluster(`"nodePools": [{"name": "a"}]`), Refusal: "both cluster.initial_node_count",
		},
		"one name twice": {
			Rule: "gke.cluster.first-pool", Sent: `{"name": "c", "nodePools": [{"name": "a"}, {"name": "a"}]}`, Refusal: "more than once",
		},
		"a config beside pools": {
			Rule: "gke.cluster.first-pool", Sent: `{"name": "c", "nodeConfig": {}, "nodePools": [{"name": "a"}]}`,
			Refusal: "both cluster.node_config",
		},
		"a negative count": {Rule: "gke.cluster.first-pool", Sent: cluster(`"initialNodeCount": -1`), Refusal: "zero or higher"},
	})
}
