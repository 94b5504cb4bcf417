package gke

import (
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
)

const day = 24 * time.Hour

var rolloutLimits = constraint.Group{
	Info: rule.Info{
		ID:       "gke.upgrades.limits",
		Does:     "Refuses negative surge settings, a batch that is no share of the pool, and waits and soaks that are out of range.",
		Advice:   "Give batchPercentage as a fraction from above 0 to 1.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "UpgradeSettings.maxSurge", Must: constraint.AtLeast(0), Evidence: inManual},
		{Field: "UpgradeSettings.maxUnavailable", Must: constraint.AtLeast(0), Evidence: inManual},
		{Field: "StandardRolloutPolicy.batchPercentage", Must: constraint.Between(0, 1)},
		{Field: "AutoscaledRolloutPolicy.waitForDrainDuration", Must: constraint.Lasts(0, 7*day)},
		{Field: "RollbackSafeUpgrade.controlPlaneSoakDuration", Must: constraint.Lasts(6*time.Hour, 7*day), Evidence: inGcloudHelp},
	},
}

var drainWait = poolRule{
	Info: rule.Info{
		ID: "gke.pool.drain-wait", Fields: []string{"upgradeSettings.blueGreenSettings.autoscaledRolloutPolicy.waitForDrainDuration"},
		Does:     "Gives an autoscaled blue-green upgrade a wait of three days before it drains.",
		Advice:   "Treat 259200s as equal to unset.",
		Evidence: rule.Documented(reference).Inferred("that it reads back", "the provider treats the field as computed"),
	},
	Apply: func(_ poolFacts, p *pb.NodePool) {
		if policy := p.GetUpgradeSettings().GetBlueGreenSettings().GetAutoscaledRolloutPolicy(); policy != nil {
			field.Fill(&policy.WaitForDrainDuration, durationpb.New(3*day))
		}
	},
}
