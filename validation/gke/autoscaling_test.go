package gke

import (
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func unmonitored(scope string) string {
	return cluster(`"loggingService": "none", "monitoringService": "none",
		"autoscaling": {"autoprovisioningNodePoolDefaults": {"oauthScopes": ["` + scope + `"]}}`)
}

func TestAutoprovisioning(t *testing.T) {
	provisioning := func(defaults string) string {
		return cluster(`"autoscaling": {"enableNodeAutoprovisioning": true, "autoprovisioningNodePoolDefaults": {` + defaults + `},
			"resourceLimits": [{"resourceType": "cpu", "maximum": 1}, {"resourceType": "memory", "maximum": 8}]}`)
	}
	ruletest.Run(t, createIn(zone), cases{
		"off": {Rule: "gke.cluster.autoscaling-defaults", Sent: cluster(""), Want: want{provisioned + ".oauthScopes": sixScopes}},
		"on": {
			Rule: "gke.cluster.provisioning-defaults", Sent: provisioning(""), Want: want{provisioned + ".oauthScopes": broadScopes},
		},
		"strategy": {
			Rule: "gke.cluster.provisioning-upgrades", Sent: provisioning(`"upgradeSettings": {}`),
			Want: want{provisioned + ".upgradeSettings": `{"strategy": "SURGE"}`},
		},
		"platform": {
			Rule: "gke.cluster.provisioning-cpu-platform", Sent: provisioning(`"minCpuPlatform": "automatic"`),
			Want: want{provisioned + ".minCpuPlatform": ""},
		},
		"scope": {Rule: "gke.cluster.provisioning-scopes", Sent: provisioning(`"oauthScopes": ["x"]`), Want: want{
			provisioned + ".oauthScopes": `["x", "https://www.googleapis.com/auth/monitoring"]`,
		}},
		"scope with monitoring off": {Rule: "gke.cluster.provisioning-scopes", Sent: unmonitored("x"), Want: want{
			provisioned + ".oauthScopes": `["x", "https://www.googleapis.com/auth/monitoring.write"]`,
		}},
		"enough scope with monitoring off": {Sent: unmonitored("https://www.googleapis.com/auth/monitoring.write"), Want: want{
			provisioned + ".oauthScopes": `["https://www.googleapis.com/auth/monitoring.write"]`,
		}},
		"a maximum of zero": {
			Rule: "gke.cluster.resource-limits", Refusal: "greater than 0", Field: "autoscaling.resourceLimits[0].maximum",
			Sent: cluster(`"autoscaling": {"enableNodeAutoprovisioning": true, "resourceLimits": [{"resourceType": "cpu", "maximum": 0}]}`),
		},
		"no limits": {
			Rule: "gke.cluster.resource-limits", Sent: cluster(`"autoscaling": {"enableNodeAutoprovisioning": true}`), Refusal: "cpu, memory",
			Missing: "autoscaling.resourceLimits",
		},
	})
}

func TestProvisionedNodesAreManaged(t *testing.T) {
	provisioning := func(defaults string) string {
		return `"autoscaling": {"enableNodeAutoprovisioning": true, "autoprovisioningNodePoolDefaults": {` + defaults + `},
			"resourceLimits": [{"resourceType": "cpu", "maximum": 2}, {"resourceType": "memory", "maximum": 8}]}`
	}
	ruletest.Run(t, createIn(zone), cases{
		"no upgrades": {
			Rule: "gke.cluster.provisioning-in-channel", Sent: cluster(provisioning(`"management": {"autoUpgrade": false}`)),
			Refusal: "must be true when release_channel REGULAR",
		},
		"no upgrades, no channel": {
			Sent: cluster(provisioning(`"management": {}`) + `, "releaseChannel": {}`), Want: want{provisioned + ".management": `{}`},
		},
		"a limit twice": {
			Rule: "gke.cluster.resource-limits", Sent: cluster(strings.Replace(provisioning(""), "memory", "cpu", 1)), Refusal: "Duplicate resource: cpu.",
		},
		"no repairs": {
			Sent: cluster(provisioning(`"management": {"autoUpgrade": true}`)), Want: want{provisioned + ".upgradeSettings.maxSurge": `1`},
		},
	})
}

func TestScaleToZero(t *testing.T) {
	tryBoundaries(t, "gke.cluster.scale-to-zero", scaleToZeroLimits, []boundary{
		{field: "ScaleToZeroConfig.delay", taken: `"10800s"`, refused: `"10801s"`, cluster: `"autopilot": {"enabled": true}`},
		{field: "ScaleToZeroConfig.delay", refused: `"60s"`},
		{field: "ScaleToZeroConfig.enabled", taken: `true`, refused: `false`, cluster: `"autopilot": {"enabled": true}`},
	})
	ruletest.Run(t, createIn(zone), cases{
		"three hours": {
			Rule: "gke.cluster.scale-to-zero-delay", Sent: cluster(`"autoscaling": {"scaleToZeroConfig": {"enabled": true}}`),
			Want: want{scaleToZeroDelay: `"10800s"`},
		},
	})
}
