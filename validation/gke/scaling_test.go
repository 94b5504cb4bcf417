package gke

import (
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestScaling(t *testing.T) {
	const scaled = `"autoscaling": {"enabled": true, "maxNodeCount": 3}`
	ruletest.Run(t, addPool(t, ""), cases{
		"balanced":         {Rule: "gke.pool.autoscaling", Sent: pool(scaled), Want: want{"autoscaling.locationPolicy": `"BALANCED"`}},
		"spot":             {Sent: pool(scaled + `, "config": {"spot": true}`), Want: want{"autoscaling.locationPolicy": `"ANY"`}},
		"no maximum today": {Sent: pool(`"autoscaling": {"enabled": true}`), Want: want{"autoscaling.enabled": `true`}},
		"no maximum in 2023": {
			Rule: "gke.pool.autoscaling", AsOf: 2023_02, Sent: pool(`"autoscaling": {"enabled": true}`),
			Refusal: "cannot be both set to zero",
			Missing: "autoscaling.maxNodeCount",
		},
		"managed": {Rule: "gke.pool.management", Sent: pool(""), Want: want{"management": managed}},
		"no upgrades": {
			Rule: "gke.pool.management", Sent: pool(`"management": {"autoRepair": true}`), Refusal: "Auto_upgrade cannot be false",
			Missing: "management.autoUpgrade",
		},
		"surge": {
			Rule: "gke.pool.upgrade-settings", Sent: pool(""), Want: want{"upgradeSettings": `{"maxSurge": 1, "strategy": "SURGE"}`},
		},
		"queued": {
			Sent: pool(`"queuedProvisioning": {"enabled": true}`), Want: want{"upgradeSettings": `{"strategy": "SHORT_LIVED"}`},
		},
		"drain timeout": {
			Rule: "gke.pool.drain-timeouts", Sent: pool(`"nodeDrainConfig": {"pdbTimeoutDuration": "60s"}`), Refusal: "not enabled",
		},
		"a total minimum too high": {
			Rule: "gke.pool.autoscaling", Sent: pool(`"autoscaling": {"enabled": true, "totalMinNodeCount": 3, "totalMaxNodeCount": 2}`),
			Refusal: "minimum node count", Field: "autoscaling.totalMinNodeCount",
		},
		"two maximums": {
			Rule: "gke.pool.autoscaling", Sent: pool(`"autoscaling": {"enabled": true, "maxNodeCount": 1, "totalMaxNodeCount": 1}`),
			Refusal: "both greater than zero",
		},
		"a minimum too high": {
			Rule: "gke.pool.autoscaling", Sent: pool(`"autoscaling": {"enabled": true, "minNodeCount": 2, "maxNodeCount": 1}`),
			Refusal: "minimum node count",
		},
		"unmanaged": {
			Rule: "gke.pool.management", Sent: pool(`"management": {}`), Refusal: "and auto_repair cannot be false",
			Missing: "management.autoUpgrade",
		},
		"blue-green": {
			Rule: "gke.pool.upgrade-settings", Sent: pool(`"upgradeSettings": {"strategy": "BLUE_GREEN"}`),
			Want: want{"upgradeSettings.blueGreenSettings.nodePoolSoakDuration": `"3600s"`},
		},
	})
}
