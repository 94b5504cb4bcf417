package gke

import (
	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

func isAutopilot(c *pb.Cluster) bool { return c.GetAutopilot().GetEnabled() }

const autopilotDump = module + ":test/integration/gke_autopilot_cluster/testdata/TestGKEAutopilotCluster.json"

// autopilotSettings are what Autopilot needs, whatever the request said.
var autopilotSettings = []row{
	{path: "networkConfig.datapathProvider", json: `"ADVANCED_DATAPATH"`},
	{path: "networkConfig.enableIntraNodeVisibility", json: `true`},
	{path: "verticalPodAutoscaling.enabled", json: `true`},
	{path: "shieldedNodes.enabled", json: `true`},
	{path: "autoscaling.enableNodeAutoprovisioning", json: `true`},
	{path: "addonsConfig.dnsCacheConfig", json: enabled},
}

var autopilotRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.autopilot.refusals", Fields: []string{"autopilot"},
			Does:     "Refuses an Autopilot cluster that is zonal, sets the nodes' default kubelet config, or turns a required add-on off.",
			Advice:   "Use a region, and leave node settings to Autopilot.",
			Evidence: rule.Reported(providerTests + "; " + module + "#2075; GoogleCloudPlatform/cloud-foundation-fabric#1746"),
		},
		Check: func(f facts, c *pb.Cluster) error {
			switch addons := c.GetAddonsConfig(); {
			case !isAutopilot(c) || f.Cluster != nil:
			case geography.IsZone(f.Location):
				return apierror.Invalidf("Autopilot clusters must be regional clusters.").At("autopilot.enabled")
			case proto.Size(c.GetNodePoolDefaults().GetNodeConfigDefaults().GetNodeKubeletConfig()) > 0:
				return apierror.Invalidf("Setting node_pool_defaults.node_config_defaults.node_kubelet_config " +
					"is not allowed on GKE Autopilot clusters.").At(nodeDefaults + "nodeKubeletConfig")
			case addons.GetHttpLoadBalancing().GetDisabled():
				return apierror.Invalidf(`Addons {"http-load-balancing"} are required to be enabled for Autopilot clusters.`).
					At("addonsConfig.httpLoadBalancing.disabled")
			case addons.GetHorizontalPodAutoscaling().GetDisabled():
				return apierror.Invalidf(`Addons {"horizontal-pod-autoscaling"} are required to be enabled for Autopilot clusters.`).
					At("addonsConfig.horizontalPodAutoscaling.disabled")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.autopilot.settings", Fields: append(pathsOf(autopilotSettings), "workloadIdentityConfig"),
			Does: "Turns on Dataplane V2, vertical pod autoscaling, node auto-provisioning, " +
				"shielded nodes and Workload Identity on Autopilot.",
			Advice:   "Leave these fields out on Autopilot, and treat them as computed.",
			Evidence: rule.Recorded(autopilotDump),
		},
		Apply: func(f facts, c *pb.Cluster) {
			if !isAutopilot(c) {
				return
			}
			for _, r := range autopilotSettings {
				field.SetJSON(c, r.path, r.json)
			}
			field.Fill(&field.Ensure(&c.WorkloadIdentityConfig).WorkloadPool, f.Project+".svc.id.goog")
		},
	},
	clusterDefaults(rule.Info{
		ID:       "gke.autopilot.dns-and-gateway",
		Does:     "Gives an Autopilot cluster the standard Gateway API channel (since 2023-05) and Cloud DNS (since 2023-08).",
		Advice:   "Treat dnsConfig and gatewayApiConfig as computed on Autopilot.",
		Evidence: rule.Reported(modules + "#8654; " + provider + "#14576"),
	}, isAutopilot,
		row{path: "networkConfig.gatewayApiConfig.channel", json: `"CHANNEL_STANDARD"`, since: 2023_05},
		row{path: "networkConfig.dnsConfig.clusterDns", json: `"CLOUD_DNS"`, since: 2023_08},
		row{path: "networkConfig.dnsConfig.clusterDnsScope", json: `"CLUSTER_SCOPE"`, since: 2023_08},
		row{path: "networkConfig.dnsConfig.clusterDnsDomain", json: `"cluster.local"`, since: 2023_08},
	),
	clusterDefaults(rule.Info{
		ID:       "gke.autopilot.defaults",
		Does:     "Fills in Autopilot's storage add-ons, image streaming, autoscaling profile and all but boundless resource limits.",
		Advice:   treatAsComputed,
		Evidence: rule.Recorded(autopilotDump + "; the dates are inferred"),
	}, isAutopilot,
		row{path: "addonsConfig.gcpFilestoreCsiDriverConfig", json: enabled},
		row{path: "addonsConfig.gcsFuseCsiDriverConfig", json: enabled, since: 2023_08},
		row{path: "addonsConfig.statefulHaConfig", json: enabled, since: 2024_04},
		row{path: "addonsConfig.parallelstoreCsiDriverConfig", json: enabled, since: 2025_01},
		row{path: "nodePoolDefaults.nodeConfigDefaults.gcfsConfig", json: enabled, since: 2023_05},
		row{path: "monitoringConfig.advancedDatapathObservabilityConfig", json: `{"enableMetrics": true}`, since: 2024_04},
		row{path: "autoscaling.autoscalingProfile", json: `"OPTIMIZE_UTILIZATION"`},
		row{path: provisioned + ".oauthScopes", json: sixScopes},
		row{path: "autoscaling.resourceLimits", json: `[
			{"resourceType": "cpu", "maximum": 1000000000}, {"resourceType": "memory", "maximum": 1000000000},
			{"resourceType": "nvidia-tesla-t4", "maximum": 1000000000}, {"resourceType": "nvidia-tesla-a100", "maximum": 1000000000}]`},
	),
}

var autopilotPoolRules = poolList{poolDefaults(rule.Info{
	ID: "gke.autopilot.pool",
	Does: "Shows a default-pool on an Autopilot cluster, with 32 pods a node, secure boot and gVNIC, " +
		"though the pool routes refuse to touch it.",
	Advice:   "Leave node pools and nodeConfig out of comparisons on Autopilot.",
	Evidence: rule.Recorded(autopilotDump),
}, func(f poolFacts, _ *pb.NodePool) bool { return isAutopilot(f.cluster) },
	row{path: "autoscaling", json: `{"enabled": true, "autoprovisioned": true, "maxNodeCount": 1000}`},
	row{path: "maxPodsConstraint.maxPodsPerNode", json: `32`},
	row{path: "config.shieldedInstanceConfig", json: `{"enableSecureBoot": true, "enableIntegrityMonitoring": true}`},
	row{path: "config.gvnic", json: enabled, since: 2024_04},
	row{path: "config.taints", json: `[
		{"key": "cloud.google.com/gke-quick-remove", "value": "true", "effect": "NO_SCHEDULE"}]`, since: 2024_04},
)}
