package gke

import (
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestAutopilot(t *testing.T) {
	const autopilot = `{"name": "c", "autopilot": {"enabled": true}}`
	ruletest.Run(t, createIn(region), cases{
		"settings": {Rule: "gke.autopilot.settings", Sent: autopilot, Want: want{
			"workloadIdentityConfig.workloadPool": `"p.svc.id.goog"`, "networkConfig.datapathProvider": `"ADVANCED_DATAPATH"`,
		}},
		"DNS": {
			Rule: "gke.autopilot.dns-and-gateway", Sent: autopilot, Want: want{"networkConfig.dnsConfig.clusterDns": `"CLOUD_DNS"`},
		},
		"DNS in 2022": {AsOf: 2022_08, Sent: autopilot, Want: want{"networkConfig.dnsConfig": "", "networkConfig.gatewayApiConfig": ""}},
		"defaults": {
			Rule: "gke.autopilot.defaults", Sent: autopilot, Want: want{"autoscaling.autoscalingProfile": `"OPTIMIZE_UTILIZATION"`},
		},
		"pool": {Rule: "gke.autopilot.pool", Sent: autopilot, Want: want{
			"nodePools[0].maxPodsConstraint.maxPodsPerNode": `"32"`, "nodePools[0].podIpv4CidrSize": `26`,
			"defaultMaxPodsConstraint.maxPodsPerNode": `"110"`,
		}},
		"no ingress": {
			Rule:    "gke.autopilot.refusals",
			Sent:    cluster(`"autopilot": {"enabled": true}, "addonsConfig": {"httpLoadBalancing": {"disabled": true}}`),
			Refusal: "http-load-balancing",
		},
		"a kubelet": {
			Rule:    "gke.autopilot.refusals",
			Sent:    cluster(`"autopilot": {"enabled": true}, "nodePoolDefaults": {"nodeConfigDefaults": {"nodeKubeletConfig": {"podPidsLimit": 1}}}`),
			Refusal: "not allowed",
		},
	})
	ruletest.Run(t, createIn(zone), cases{"zonal": {Rule: "gke.autopilot.refusals", Sent: autopilot, Refusal: "must be regional"}})
}
