package gke

import (
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/rule"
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
		"nodeConfig": {
			Rule: "gke.autopilot.node-config", Sent: autopilotWith(`"nodeConfig": {"serviceAccount": "a@p", "oauthScopes": ["x"]}`),
			Want: want{"nodeConfig.serviceAccount": `"default"`, "nodeConfig.oauthScopes": sixScopes},
		},
		"scopes": {Rule: "gke.autopilot.scopes", Sent: autopilot, Want: want{provisioned + ".oauthScopes": sixScopes}},
		"an account": {
			Rule: "gke.autopilot.node-account", Sent: autopilotWith(`"autoscaling": {"autoprovisioningNodePoolDefaults": {"serviceAccount": "a@p"}}`),
			Want: want{"nodeConfig.serviceAccount": `"a@p"`, "nodeConfig.oauthScopes": broadScopes, provisioned + ".oauthScopes": broadScopes},
		},
		"plain nodes": {Rule: "gke.autopilot.plain-nodes", Sent: autopilot, Want: want{
			"nodeConfig.machineType": `"e2-small"`, "nodeConfig.gvnic": "",
		}},
		"confidential nodes": {
			Rule: "gke.autopilot.confidential-nodes", Sent: autopilotWith(`"confidentialNodes": {"enabled": true}`),
			Want: want{"nodeConfig.gvnic": enabled, "nodeConfig.reservationAffinity": ""},
		},
		"streaming": {Rule: "gke.autopilot.pool-streaming", Sent: autopilot, Want: want{
			"nodeConfig.gcfsConfig": "", nodeDefaults + "gcfsConfig": enabled,
		}},
		"VPC-native before others were": {
			AsOf: 2021_06, Sent: autopilotWith(`"ipAllocationPolicy": {"useIpAliases": false}`),
			Want: want{"ipAllocationPolicy.useIpAliases": `true`},
		},
	})
}

// autopilotWith returns the JSON of an Autopilot cluster with the given members.
func autopilotWith(members string) string {
	return `{"name": "c", "autopilot": {"enabled": true}, ` + members + `}`
}

// updateAutopilot returns the entry point that updates an Autopilot cluster with the given members.
func updateAutopilot(t *testing.T, members string) func(rule.Facts, *pb.ClusterUpdate) (*pb.Cluster, error) {
	return func(common rule.Facts, u *pb.ClusterUpdate) (*pb.Cluster, error) {
		stored, err := createIn(region)(common, ruletest.Parse[pb.Cluster](t, autopilotWith(members)))
		if err != nil {
			t.Fatal(err)
		}
		return book.Update(u).Apply(facts{Facts: common, Location: region, Cluster: stored})
	}
}

func TestAutopilotKeepsItsAccount(t *testing.T) {
	scaling := func(account string) string {
		return `{"autoprovisioningNodePoolDefaults": {"serviceAccount": "` + account + `"}}`
	}
	ruletest.Run(t, updateAutopilot(t, `"autoscaling": `+scaling("a@p")), cases{
		"another":  {Rule: "gke.autopilot.fixed-account", Sent: `{"desiredClusterAutoscaling": ` + scaling("b@p") + `}`, Refusal: "Overriding"},
		"the same": {Sent: `{"desiredClusterAutoscaling": ` + scaling("a@p") + `}`, Want: want{provisioned + ".serviceAccount": `"a@p"`}},
	})
}
