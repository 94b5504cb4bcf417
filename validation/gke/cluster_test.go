package gke

import (
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestIdentity(t *testing.T) {
	ruletest.Run(t, createIn(zone), cases{
		"links say zones": {Rule: "gke.cluster.name", Sent: cluster(""), Want: want{
			"selfLink": `"https://container.googleapis.com/v1/projects/p/zones/us-central1-a/clusters/c"`, "zone": `"us-central1-a"`,
			"createTime": `"2026-12-01T12:00:00+00:00"`, "labelFingerprint": `"a9dc16a7"`, "locations": `["us-central1-a"]`,
		}},
		"underscore": {Rule: "gke.cluster.name", Sent: cluster(`"name": "a_b"`), Refusal: `Invalid value for field "cluster.name": "a_b"`},
		"too long":   {Rule: "gke.cluster.name", Sent: cluster(`"name": "` + strings.Repeat("a", 41) + `"`), Refusal: "less than 40"},
		"no name":    {Rule: "gke.cluster.name", Sent: `{}`, Refusal: "must be specified", Missing: "name"},
		"alpha": {
			Rule: "gke.cluster.name", Sent: cluster(`"enableKubernetesAlpha": true`),
			Want: want{"expireTime": `"2026-12-31T12:00:00+00:00"`, "nodePools[0].management": `{}`},
		},
	})
}
