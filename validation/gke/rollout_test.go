package gke

import (
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestRolloutLimits(t *testing.T) {
	tryBoundaries(t, "gke.upgrades.limits", rolloutLimits, []boundary{
		{field: "UpgradeSettings.maxSurge", taken: `0`, refused: `-1`},
		{field: "UpgradeSettings.maxUnavailable", taken: `0`, refused: `-1`},
		{field: "StandardRolloutPolicy.batchPercentage", taken: `1`, refused: `50`},
		{field: "AutoscaledRolloutPolicy.waitForDrainDuration", taken: `"604800s"`, refused: `"604801s"`},
		{field: "RollbackSafeUpgrade.controlPlaneSoakDuration", taken: `"21600s"`, refused: `"21599s"`},
	})
	const wait = "upgradeSettings.blueGreenSettings.autoscaledRolloutPolicy.waitForDrainDuration"
	autoscaled := func(policy string) string {
		return pool(`"upgradeSettings": {"strategy": "BLUE_GREEN", "blueGreenSettings": {"autoscaledRolloutPolicy": ` + policy + `}}`)
	}
	ruletest.Run(t, addPool(t, ""), cases{
		"three days": {Rule: "gke.pool.drain-wait", Sent: autoscaled(`{}`), Want: want{wait: `"259200s"`}},
		"no wait":    {Sent: autoscaled(`{"waitForDrainDuration": "0s"}`), Want: want{wait: `"0s"`}},
	})
}
