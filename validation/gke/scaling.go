package gke

import (
	"strconv"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

func isQueued(p *pb.NodePool) bool { return p.GetQueuedProvisioning().GetEnabled() }

// isShortLived reports whether a pool's nodes are given for a limited time.
func isShortLived(p *pb.NodePool) bool { return isQueued(p) || p.GetConfig().GetFlexStart() }

func isSpot(p *pb.NodePool) bool { return p.GetConfig().GetSpot() || p.GetConfig().GetPreemptible() }

var namesStrategies = era.Table[bool]{2021_12: false, 2022_08: true}

func completeUpgradeSettings(settings *pb.NodePool_UpgradeSettings) {
	if settings.GetStrategy() == pb.NodePoolUpdateStrategy_NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED {
		settings.Strategy = new(pb.NodePoolUpdateStrategy_SURGE)
	}
	if settings.GetStrategy() != pb.NodePoolUpdateStrategy_BLUE_GREEN {
		if proto.Size(settings.GetBlueGreenSettings()) == 0 {
			settings.BlueGreenSettings = nil
		}
		return
	}
	blueGreen := field.Ensure(&settings.BlueGreenSettings)
	if blueGreen.GetRolloutPolicy() == nil {
		oneByOne := &pb.BlueGreenSettings_StandardRolloutPolicy{
			UpdateBatchSize:   &pb.BlueGreenSettings_StandardRolloutPolicy_BatchNodeCount{BatchNodeCount: 1},
			BatchSoakDuration: durationpb.New(0),
		}
		blueGreen.RolloutPolicy = &pb.BlueGreenSettings_StandardRolloutPolicy_{StandardRolloutPolicy: oneByOne}
	}
	if blueGreen.GetStandardRolloutPolicy() != nil {
		field.Fill(&blueGreen.NodePoolSoakDuration, durationpb.New(time.Hour))
	}
}

// locationPolicyFrom is the first version whose autoscaler has location policies.
const locationPolicyFrom = "1.24.1-gke.800"

// channelNeedsRepair says whether a pool in a release channel must have auto-repair on. The wording changed with it.
var channelNeedsRepair = era.Table[bool]{2021_06: true, 2024_01: false}

func checkManagement(f poolFacts, p *pb.NodePool) error {
	const upgradesField, repairsField = "management.autoUpgrade", "management.autoRepair"
	upgrades, repairs, channel := p.GetManagement().GetAutoUpgrade(), p.GetManagement().GetAutoRepair(), channelOf(f.cluster)
	switch {
	case !f.Touches("management"):
	case f.cluster.GetEnableKubernetesAlpha():
		if upgrades || repairs {
			return apierror.Invalidf("Auto_upgrade and auto_repair are not supported for clusters with enable_kubernetes_alpha = true.").
				At(field.FirstSet(p, upgradesField, repairsField))
		}
	case channel == noChannel:
	case !channelNeedsRepair.At(f.Era):
		if !upgrades {
			return apierror.Invalidf("Auto_upgrade must be true when release_channel %s is set.", channel).At(upgradesField)
		}
	case !upgrades && !repairs:
		return apierror.Invalidf("Auto_upgrade and auto_repair cannot be false when release_channel %s is set.", channel).At(upgradesField)
	case !upgrades:
		return apierror.Invalidf("Auto_upgrade cannot be false when release_channel %s is set.", channel).At(upgradesField)
	case !repairs:
		return apierror.Invalidf("Auto_repair cannot be false when release_channel %s is set.", channel).At(repairsField)
	}
	return nil
}

var scalingRules = poolList{
	{
		Info: rule.Info{
			ID: "gke.pool.autoscaling", Fields: []string{"autoscaling"},
			Does:   "Gives an autoscaled pool the location policy BALANCED, or ANY for spot and queued nodes, from " + locationPolicyFrom + ".",
			Advice: "Treat locationPolicy as computed.",
			Evidence: rule.Recorded(connector+"64d3ef8cf5").Reported("spot nodes", provider+"#13283", module+"#1478").
				Recorded("that 1.23 has none", module+"@329c08f5a:test/integration/safer_cluster/testdata/TestSaferCluster.json"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			switch a := p.GetAutoscaling(); {
			case !a.GetEnabled() || compareVersions(f.cluster.GetCurrentMasterVersion(), locationPolicyFrom) < 0:
			case isSpot(p) || isShortLived(p):
				field.Fill(&a.LocationPolicy, pb.NodePoolAutoscaling_ANY)
			default:
				field.Fill(&a.LocationPolicy, pb.NodePoolAutoscaling_BALANCED)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.management", Fields: []string{"management"},
			Does: "Turns auto-upgrade and auto-repair on unless management is sent, even in an alpha cluster, which refuses them. " +
				"Refuses to turn auto-upgrade off in a release channel.",
			Advice: "Leave the channel, or use a maintenance exclusion, to hold a version. Send both as false in an alpha cluster.",
			Evidence: rule.Reported("nkoson/gke-tutorial#8").Recorded("the defaults", connector+"64d3ef8cf5").
				Reported("alpha clusters", module+"#790", module+"#1796").
				Inferred("today's wording", nameless).
				Inferred("that auto-repair alone may be off since 2024", "the provider's tests turn it off for auto-provisioned nodes"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			// A pool made from initialNodeCount cannot say that it wants them off, and has not been seen to be refused.
			implied := f.position > 0 && f.cluster.GetInitialNodeCount() > 0
			on := !implied || !f.cluster.GetEnableKubernetesAlpha()
			field.Fill(&p.Management, &pb.NodeManagement{AutoUpgrade: on, AutoRepair: on})
		},
		Verify: checkManagement,
	},
	{
		Info: rule.Info{
			ID: "gke.pool.upgrade-settings", Fields: []string{"upgradeSettings"},
			Does:   "Surges by one node unless told otherwise, names the strategy, and uses SHORT_LIVED for queued provisioning.",
			Advice: treatAsComputed,
			Evidence: rule.Recorded(connector+"64d3ef8cf5").Documented("the blue-green defaults", reference).
				Recorded("that the strategy came in 2022", diagDump+"193c51b0", diagDump+"aa473426"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			if isShortLived(p) {
				field.Fill(&p.UpgradeSettings, &pb.NodePool_UpgradeSettings{Strategy: new(pb.NodePoolUpdateStrategy_SHORT_LIVED)})
			}
			field.Fill(&p.UpgradeSettings, &pb.NodePool_UpgradeSettings{MaxSurge: 1})
			if settings := p.GetUpgradeSettings(); namesStrategies.At(f.Era) || settings.Strategy != nil {
				completeUpgradeSettings(settings)
			}
		},
	},
}

const onlyChosen = "node drain timeout is not enabled for this project"

var autoscaled = constraint.Set("enabled")

// upToMaximum is the row of a pool's least size.
func upToMaximum(minimum, maximum string) constraint.Row {
	return constraint.Row{
		Field: "NodePoolAutoscaling." + minimum, When: autoscaled,
		Must: constraint.Satisfies("be from 0 to "+maximum, func(s constraint.Site, v jsontree.Value) bool {
			least, _ := strconv.Atoi(v.Text)
			most, _ := strconv.Atoi(s.Get(maximum).Text)
			return least >= 0 && least <= most
		}),
		Says: "The minimum node count must be from 0 to the maximum node count.", Evidence: rule.Documented(reference).OurWording(),
	}
}

var scalingConstraints = []constraint.Group{
	{
		Info: rule.Info{
			ID:       "gke.pool.autoscaling-bounds",
			Does:     "Refuses two kinds of maximum, and a minimum above its maximum. Until 2023 it also refused no maximum.",
			Advice:   "Send either per-zone or total bounds.",
			Evidence: rule.Reported(module + "#1554"),
		},
		Rows: []constraint.Row{
			{
				Field: "NodePoolAutoscaling.maxNodeCount", Must: constraint.Required, Until: 2023_08, // the provider's tests have sent none since
				When: constraint.All(autoscaled, constraint.Not(constraint.Set("totalMaxNodeCount"))),
				Says: "Node_pool_autoscaling.max_node_count and node_pool_autoscaling.total_max_node_count cannot be both set to zero.",
			},
			{
				Field: "NodePoolAutoscaling.totalMaxNodeCount", Must: constraint.Excludes(constraint.Set("maxNodeCount")), When: autoscaled,
				Says: "node_pool_autoscaling.max_node_count and node_pool_autoscaling.total_max_node_count cannot be both greater than zero",
			},
			upToMaximum("minNodeCount", "maxNodeCount"),
			upToMaximum("totalMinNodeCount", "totalMaxNodeCount"),
		},
	},
	{
		Info: rule.Info{
			ID:       "gke.pool.location-policy-version",
			Does:     "Refuses a location policy in a cluster older than " + locationPolicyFrom + ".",
			Advice:   "Leave the policy out on such a cluster.",
			Evidence: rule.Reported(module + "#1452"),
		},
		Rows: []constraint.Row{{
			Field: "NodePoolAutoscaling.locationPolicy",
			Must: constraint.Excludes(constraint.InCluster(constraint.Where("version is too old", func(s constraint.Site) bool {
				version := s.Get("currentMasterVersion").Text
				return version != "" && compareVersions(version, locationPolicyFrom) < 0
			}))),
			Says: "Location policy cannot be set for nodepools in clusters that does not support the feature.",
		}},
	},
	{
		Info: rule.Info{
			ID:     "gke.pool.drain-timeouts",
			Does:   "Refuses drain timeouts, which only chosen projects may use.",
			Advice: "Send only respectPdbDuringNodePoolDeletion.",
			Evidence: rule.Documented(providerTests).
				Inferred("that other projects are refused too", "the tests show only the project that they run in"),
		},
		Rows: []constraint.Row{
			{Field: "NodeDrainConfig.pdbTimeoutDuration", Must: constraint.Forbidden, Says: onlyChosen},
			{Field: "NodeDrainConfig.graceTerminationDuration", Must: constraint.Forbidden, Says: onlyChosen},
		},
	},
	{
		Info: rule.Info{
			ID:       "gke.cluster.limits-need-provisioning",
			Does:     "Refused resource limits without node auto-provisioning, until 2023.",
			Advice:   "Send limits only with auto-provisioning.",
			Evidence: rule.Reported("aptos-labs/aptos-core#5645").Inferred("its end", "no later refusal has been seen"),
		},
		Rows: []constraint.Row{{
			Field: "ClusterAutoscaling.resourceLimits", Until: 2023_01,
			Must: constraint.Requires(constraint.Any(constraint.Set("enableNodeAutoprovisioning"), constraint.Autopilot)),
			Says: "Resource limits are supported only with node autoprovisioning.",
		}},
	},
}
