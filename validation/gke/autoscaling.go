package gke

import (
	"slices"
	"strings"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const provisioned = "autoscaling.autoprovisioningNodePoolDefaults"

func provisionsNodes(c *pb.Cluster) bool { return c.GetAutoscaling().GetEnableNodeAutoprovisioning() }

var autoscalingRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.cluster.resource-limits", Fields: []string{"autoscaling.resourceLimits"},
			Does:     "Requires limits on cpu and memory, each once and with a maximum, when node auto-provisioning is on.",
			Advice:   "Send both limits whenever auto-provisioning is enabled.",
			Evidence: rule.Reported(provider+"#24232", "google/caliban#65", "GoogleCloudPlatform/cloud-foundation-fabric#1016"),
		},
		Verify: func(f facts, c *pb.Cluster) error {
			if !provisionsNodes(c) || !f.Touches("autoscaling") {
				return nil
			}
			limited := map[string]bool{}
			for i, limit := range c.GetAutoscaling().GetResourceLimits() {
				if limited[limit.GetResourceType()] {
					return apierror.Invalidf("Duplicate resource: %s.", limit.GetResourceType()).
						At(field.Item("autoscaling.resourceLimits", i) + ".resourceType")
				}
				limited[limit.GetResourceType()] = true
				if limit.GetMaximum() <= 0 {
					return apierror.Invalidf("Resource_limit.maximum must be greater than 0.").
						At(field.Item("autoscaling.resourceLimits", i) + ".maximum")
				}
			}
			if !limited["cpu"] || !limited["memory"] {
				return apierror.Invalidf("Resource limits for cpu, memory must be specified when enabling node autoprovisioning.")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.provisioning-in-channel", Fields: []string{provisioned + ".management.autoUpgrade"}, Since: 2025_01,
			Does:     "Refuses to turn auto-upgrade off for auto-provisioned nodes in a release channel.",
			Advice:   "Send autoUpgrade as true whenever management is sent.",
			Evidence: rule.Reported(provider + "#21170"),
		},
		Verify: func(f facts, c *pb.Cluster) error {
			management := c.GetAutoscaling().GetAutoprovisioningNodePoolDefaults().GetManagement()
			if !provisionsNodes(c) || isAutopilot(c) || !f.Touches("autoscaling") || channelOf(c) == noChannel || management.GetAutoUpgrade() {
				return nil
			}
			return apierror.Invalidf("Auto_upgrade in node autoprovisioning must be true when release_channel %s is set.", channelOf(c))
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.provisioning-scopes", Fields: []string{provisioned + ".oauthScopes"},
			Does: "Appends the monitoring scope to auto-provisioning scopes that have neither it nor cloud-platform, " +
				"on create and on update. With monitoring off, monitoring.write is enough, and is appended instead.",
			Advice: "Compare scopes as a set after adding it, or list it.",
			Evidence: rule.Recorded(connector+"a30525b20e").Reported("the diff", provider+"#5486").
				Inferred("monitoring.write", "a review of GoogleCloudPlatform/magic-modules#2747 says so, and the provider's test expects it"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			needed := scopePrefix + "monitoring"
			if c.GetMonitoringService() == noService {
				needed += ".write"
			}
			defaults := c.GetAutoscaling().GetAutoprovisioningNodePoolDefaults()
			scopes := defaults.GetOauthScopes()
			monitors := slices.ContainsFunc(scopes, func(scope string) bool {
				return scope == needed || scope == scopePrefix+"monitoring" || scope == scopePrefix+"cloud-platform"
			})
			if len(scopes) > 0 && f.Touches("autoscaling") && !monitors {
				defaults.OauthScopes = append(scopes, needed)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.provisioning-cpu-platform", Fields: []string{provisioned + ".minCpuPlatform"},
			Does:     "Drops the CPU platform \"automatic\" from the auto-provisioning defaults.",
			Advice:   "Treat automatic as equal to unset.",
			Evidence: rule.Recorded(connector+"0246c58281").Reported("the diff", provider+"#11986"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			defaults := c.GetAutoscaling().GetAutoprovisioningNodePoolDefaults()
			if strings.EqualFold(defaults.GetMinCpuPlatform(), "automatic") {
				defaults.MinCpuPlatform = ""
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.provisioning-upgrades", Fields: []string{provisioned + ".upgradeSettings"},
			Does:     "Gives upgrade settings for auto-provisioned nodes the SURGE strategy, even empty ones.",
			Advice:   "Treat SURGE as equal to unset.",
			Evidence: rule.Recorded(connector + "0246c58281"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if settings := c.GetAutoscaling().GetAutoprovisioningNodePoolDefaults().GetUpgradeSettings(); settings != nil {
				completeUpgradeSettings(settings)
			}
		},
	},
	clusterDefaults(rule.Info{
		ID: "gke.cluster.provisioning-defaults",
		Does: "With node auto-provisioning on, fills in two broad scopes, the default service account, " +
			"the image type, node management and a surge of one node.",
		Advice: treatAsComputed,
		Evidence: rule.Recorded(connector+"0246c58281").
			Inferred("the surge", "a dump of 2024 in a public repository whose name we lack has it, as Autopilot's do"),
	}, provisionsNodes,
		row{path: provisioned + ".oauthScopes", json: broadScopes},
		row{path: provisioned + ".serviceAccount", json: `"default"`},
		row{path: provisioned + ".imageType", json: `"COS_CONTAINERD"`},
		row{path: provisioned + ".management", json: managed},
		row{path: provisioned + ".upgradeSettings", json: `{"maxSurge": 1, "strategy": "SURGE"}`, since: 2023_01},
	),
	clusterDefaults(rule.Info{
		ID:       "gke.cluster.autoscaling-defaults",
		Does:     "Sets the BALANCED profile and, since 2026, auto-provisioning defaults even when auto-provisioning is off.",
		Advice:   treatAsComputed,
		Evidence: rule.Recorded(connector + "64d3ef8cf5"),
	}, nil,
		row{path: "autoscaling.autoscalingProfile", json: `"BALANCED"`},
		row{path: provisioned + ".oauthScopes", json: sixScopes, since: 2026_02},
		row{path: provisioned + ".serviceAccount", json: `"default"`, since: 2026_02},
		row{path: provisioned + ".imageType", json: `"COS_CONTAINERD"`, since: 2026_02},
		row{path: provisioned + ".management", json: managed, since: 2026_02},
	),
}

var scaleToZeroLimits = constraint.Group{
	Info: rule.Info{
		ID:       "gke.cluster.scale-to-zero",
		Does:     "Refuses a delay of over three hours before scaling to zero, a delay while that is off, and turning it off on Autopilot.",
		Advice:   "Send the delay together with enabled, and on Autopilot send only the delay.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "ScaleToZeroConfig.delay", Must: constraint.Lasts(0, 3*time.Hour)},
		{Field: "ScaleToZeroConfig.delay", Must: constraint.Requires(constraint.Set("enabled")), When: constraint.Not(constraint.Autopilot)},
		{
			// A false is not kept, so it shows only as a block that holds nothing else.
			Field: "ScaleToZeroConfig.enabled", Must: constraint.Required,
			When: constraint.All(constraint.Autopilot, constraint.Where("there is no delay", func(s constraint.Site) bool {
				return !s.Get("delay").Exists()
			})),
		},
	},
}

const scaleToZeroDelay = "autoscaling.scaleToZeroConfig.delay"

var scaleToZeroWait = clusterRule{
	Info: rule.Info{
		ID: "gke.cluster.scale-to-zero-delay", Fields: []string{scaleToZeroDelay},
		Does:     "Waits three hours before scaling a cluster to zero, unless told otherwise.",
		Advice:   "Treat 10800s as equal to unset.",
		Evidence: rule.Documented(reference).Inferred("that it reads back", "other defaults of that block do"),
	},
	Apply: func(_ facts, c *pb.Cluster) {
		if scaling := c.GetAutoscaling(); scaling != nil && field.Get(scaling, "scaleToZeroConfig.enabled").True() && !field.Has(c, scaleToZeroDelay) {
			field.Set(c, scaleToZeroDelay, jsontree.Text("10800s"))
		}
	},
}
