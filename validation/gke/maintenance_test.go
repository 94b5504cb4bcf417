package gke

import (
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestMaintenancePolicy(t *testing.T) {
	window := func(members string) string { return `{"maintenancePolicy": {"window": {` + members + `}}}` }
	ruletest.Run(t, change(t, `"releaseChannel": {}`, book.SetMaintenancePolicy), cases{
		"daily": {Rule: "gke.cluster.maintenance-window", Sent: window(`"dailyMaintenanceWindow": {"startTime": "03:00"}`), Want: want{
			"maintenancePolicy.window.dailyMaintenanceWindow.duration": `"PT4H0M0S"`,
		}},
		"empty": {Sent: window(""), Want: want{"maintenancePolicy": `{"resourceVersion": "e3b0c442"}`}},
		"bad time": {
			Rule: "gke.cluster.maintenance-window", Sent: window(`"dailyMaintenanceWindow": {"startTime": "3am"}`), Refusal: "HH:MM",
		},
		"stale": {
			Rule: "gke.cluster.maintenance-version", Sent: `{"maintenancePolicy": {"resourceVersion": "00000000"}}`,
			Refusal: "not the current one",
		},
		"scope without a channel": {
			Rule: "gke.cluster.maintenance-exclusions", Refusal: "STATIC channel",
			Sent: window(`"maintenanceExclusions": {"e": {"maintenanceExclusionOptions": {"scope": "NO_MINOR_UPGRADES"}}}`),
		},
		"four exclusions": {
			Rule: "gke.cluster.maintenance-exclusions", Sent: window(`"maintenanceExclusions": {"a": {}, "b": {}, "c": {}, "d": {}}`),
			Refusal: "exceeds limit (3)",
		},
		"backwards": {
			Rule:    "gke.cluster.maintenance-exclusions",
			Sent:    window(`"maintenanceExclusions": {"e": {"startTime": "2030-01-02T00:00:00Z", "endTime": "2030-01-01T00:00:00Z"}}`),
			Refusal: "must end after",
		},
	})
}
