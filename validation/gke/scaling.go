package gke

import (
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

func isQueued(p *pb.NodePool) bool { return p.GetQueuedProvisioning().GetEnabled() }

// isShortLived reports whether a pool's nodes are given for a limited time.
func isShortLived(p *pb.NodePool) bool { return isQueued(p) || p.GetConfig().GetFlexStart() }

func isSpot(p *pb.NodePool) bool { return p.GetConfig().GetSpot() || p.GetConfig().GetPreemptible() }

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

func checkAutoscaling(f poolFacts, p *pb.NodePool) error {
	a := p.GetAutoscaling()
	const perZone, total = "node_pool_autoscaling.max_node_count", "node_pool_autoscaling.total_max_node_count"
	const badMinimum = "The minimum node count must be from 0 to the maximum node count."
	switch {
	case !a.GetEnabled():
	case a.GetMaxNodeCount() == 0 && a.GetTotalMaxNodeCount() == 0 && f.Era < 2023_08: // the provider's tests have sent this since
		return apierror.Invalidf("Node_pool_autoscaling.max_node_count and %s cannot be both set to zero.", total).
			At("autoscaling.maxNodeCount")
	case a.GetMaxNodeCount() > 0 && a.GetTotalMaxNodeCount() > 0:
		return apierror.Invalidf("%s and %s cannot be both greater than zero", perZone, total).At("autoscaling.totalMaxNodeCount")
	case a.GetMinNodeCount() < 0 || a.GetMinNodeCount() > a.GetMaxNodeCount():
		return apierror.Invalidf(badMinimum).At("autoscaling.minNodeCount")
	case a.GetTotalMinNodeCount() < 0 || a.GetTotalMinNodeCount() > a.GetTotalMaxNodeCount():
		return apierror.Invalidf(badMinimum).At("autoscaling.totalMinNodeCount")
	}
	return nil
}

func checkManagement(f poolFacts, p *pb.NodePool) error {
	const upgradesField, repairsField = "management.autoUpgrade", "management.autoRepair"
	upgrades, repairs, channel := p.GetManagement().GetAutoUpgrade(), p.GetManagement().GetAutoRepair(), channelOf(f.cluster)
	switch {
	case !f.Touches("management"):
	case f.cluster.GetEnableKubernetesAlpha():
		if upgrades || repairs {
			return apierror.Invalidf("Auto_upgrade and auto_repair are not supported for clusters with enable_kubernetes_alpha = true").
				At(field.FirstSet(p, upgradesField, repairsField))
		}
	case channel == pb.ReleaseChannel_UNSPECIFIED:
	case !upgrades && !repairs:
		return apierror.Invalidf("Auto_upgrade and auto_repair cannot be false when release_channel %s is set.", channel).At(upgradesField)
	case !upgrades:
		return apierror.Invalidf("Auto_upgrade cannot be false when release_channel %s is set.", channel).At(upgradesField)
	case !repairs && f.Era < 2024_01:
		return apierror.Invalidf("Auto_repair cannot be false when release_channel %s is set.", channel).At(repairsField)
	}
	return nil
}

var scalingRules = poolList{
	{
		Info: rule.Info{
			ID: "gke.pool.autoscaling", Fields: []string{"autoscaling"},
			Does: "Gives an autoscaled pool the location policy BALANCED, or ANY for spot and queued nodes, " +
				"and refuses two kinds of maximum. Until 2023 it also refused none.",
			Advice:   "Treat locationPolicy as computed, and send either per-zone or total bounds.",
			Evidence: rule.Recorded(connector + "64d3ef8cf5; " + provider + "#13283; " + module + "#1554"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			switch a := p.GetAutoscaling(); {
			case !a.GetEnabled() || f.Era < 2022_11:
			case isSpot(p) || isShortLived(p):
				field.Fill(&a.LocationPolicy, pb.NodePoolAutoscaling_ANY)
			default:
				field.Fill(&a.LocationPolicy, pb.NodePoolAutoscaling_BALANCED)
			}
		},
		Verify: checkAutoscaling,
	},
	{
		Info: rule.Info{
			ID: "gke.pool.management", Fields: []string{"management"},
			Does: "Turns auto-upgrade and auto-repair on unless management is sent, " +
				"and refuses to turn auto-upgrade off in a release channel.",
			Advice: "Leave the channel, or use a maintenance exclusion, to hold a version.",
			Evidence: rule.Reported("nkoson/gke-tutorial#8; today's wording is not known, " +
				"and that auto-repair alone may now be off is inferred"),
		},
		Apply: func(f poolFacts, p *pb.NodePool) {
			on := !f.cluster.GetEnableKubernetesAlpha()
			field.Fill(&p.Management, &pb.NodeManagement{AutoUpgrade: on, AutoRepair: on})
		},
		Verify: checkManagement,
	},
	{
		Info: rule.Info{
			ID: "gke.pool.upgrade-settings", Fields: []string{"upgradeSettings"},
			Does:     "Surges by one node unless told otherwise, names the strategy, and uses SHORT_LIVED for queued provisioning.",
			Advice:   treatAsComputed,
			Evidence: rule.Recorded(connector + "64d3ef8cf5; the blue-green defaults are documented in the reference"),
		},
		Apply: func(_ poolFacts, p *pb.NodePool) {
			if isShortLived(p) {
				field.Fill(&p.UpgradeSettings, &pb.NodePool_UpgradeSettings{Strategy: new(pb.NodePoolUpdateStrategy_SHORT_LIVED)})
			}
			field.Fill(&p.UpgradeSettings, &pb.NodePool_UpgradeSettings{MaxSurge: 1})
			completeUpgradeSettings(p.GetUpgradeSettings())
		},
	},
	{
		Info: rule.Info{
			ID: "gke.pool.drain-timeouts", Fields: []string{"nodeDrainConfig"},
			Does:     "Refuses drain timeouts, which only chosen projects may use.",
			Advice:   "Send only respectPdbDuringNodePoolDeletion.",
			Evidence: rule.Reported(providerTests),
		},
		Verify: func(_ poolFacts, p *pb.NodePool) error {
			if drain := p.GetNodeDrainConfig(); drain.GetPdbTimeoutDuration() != nil || drain.GetGraceTerminationDuration() != nil {
				return apierror.Invalidf("node drain timeout is not enabled for this project").
					At(field.FirstSet(p, "nodeDrainConfig.pdbTimeoutDuration", "nodeDrainConfig.graceTerminationDuration"))
			}
			return nil
		},
	},
}
