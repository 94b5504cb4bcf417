package gke

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/restjson"
)

const exclusionsField = "maintenancePolicy.window.maintenanceExclusions"

func checkExclusions(c *pb.Cluster) error {
	exclusions, blocking := c.GetMaintenancePolicy().GetWindow().GetMaintenanceExclusions(), 0
	for _, name := range slices.Sorted(maps.Keys(exclusions)) {
		switch exclusion := exclusions[name]; {
		case exclusion.GetEndTime() != nil && !exclusion.GetEndTime().AsTime().After(exclusion.GetStartTime().AsTime()):
			return apierror.Invalidf("MaintenancePolicy.maintenanceExclusions[%q] must end after it starts.", name).
				At(field.Key(exclusionsField, name) + ".endTime")
		case exclusion.GetMaintenanceExclusionOptions().GetScope() == pb.MaintenanceExclusionOptions_NO_UPGRADES:
			blocking++
		case channelOf(c) == pb.ReleaseChannel_UNSPECIFIED:
			return apierror.Invalidf("MaintenancePolicy.maintenanceExclusions[%q] could not apply to cluster in STATIC channel, "+
				"only no_upgrades exclusions are allowed in STATIC channel.", name).
				At(field.Key(exclusionsField, name) + ".maintenanceExclusionOptions.scope")
		}
	}
	switch {
	case len(exclusions) > 20:
		return apierror.Invalidf("Number of total maintenance exclusions exceeds limit (20).")
	case blocking > 3:
		return apierror.Invalidf("Number of active maintenance exclusions exceeds limit (3).")
	}
	return nil
}

var maintenanceRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.cluster.maintenance-window", Fields: []string{"maintenancePolicy.window"},
			Does: "Gives a daily window a duration of four hours, and drops an empty window. " +
				"The scope NO_UPGRADES reads back as {}, and times in UTC.",
			Advice:   "Compare times as instants, and treat a missing scope as NO_UPGRADES.",
			Evidence: rule.Recorded(connector + "8dcf8121f6; " + provider + "#8226"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			policy := field.Ensure(&c.MaintenancePolicy)
			if daily := policy.GetWindow().GetDailyMaintenanceWindow(); daily != nil {
				daily.Duration = "PT4H0M0S"
			}
			if proto.Size(policy.GetWindow()) == 0 {
				policy.Window = nil
			}
		},
		Verify: func(_ facts, c *pb.Cluster) error {
			daily := c.GetMaintenancePolicy().GetWindow().GetDailyMaintenanceWindow()
			if _, err := time.Parse("15:04", daily.GetStartTime()); daily != nil && err != nil {
				return apierror.Invalidf("The daily maintenance window's start time %q must be written HH:MM.", daily.GetStartTime()).
					At("maintenancePolicy.window.dailyMaintenanceWindow.startTime")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.maintenance-exclusions", Fields: []string{exclusionsField},
			Does: "Refuses more than three exclusions of all upgrades or twenty in all, " +
				"and a narrower scope on a cluster without a channel.",
			Advice:   "Enrol the cluster in a channel to use scopes, and remove old exclusions.",
			Evidence: rule.Documented("Google's page on maintenance windows and exclusions, read in a copy of 2026-10"),
		},
		Verify: func(f facts, c *pb.Cluster) error {
			if !f.Touches("maintenancePolicy") && !f.Touches("releaseChannel") {
				return nil
			}
			return checkExclusions(c)
		},
	},
	{
		Info: maintenanceVersion,
		Apply: func(_ facts, c *pb.Cluster) {
			policy := field.Ensure(&c.MaintenancePolicy)
			var content []byte
			policy.ResourceVersion = ""
			if proto.Size(policy) > 0 {
				content = restjson.Dialect{}.Marshal(policy)
			}
			digest := sha256.Sum256(content)
			policy.ResourceVersion = hex.EncodeToString(digest[:4])
		},
	},
}

var maintenanceVersion = rule.Info{
	ID: "gke.cluster.maintenance-version", Fields: []string{"maintenancePolicy.resourceVersion"},
	Does:     "Replaces the maintenance policy whole, under a resourceVersion that follows its content, and refuses a stale one.",
	Advice:   "Read the policy, change it, and send it back with its resourceVersion.",
	Evidence: rule.Recorded(connector + "8dcf8121f6; the refusal is documented in the reference" + ourWording),
}
