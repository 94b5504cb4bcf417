package gke

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/restjson"
)

const exclusionsField = "maintenancePolicy.window.maintenanceExclusions"

// blocksTooLong counts only the days that are still to come.
func blocksTooLong(exclusion *pb.TimeWindow, now time.Time) bool {
	end := exclusion.GetEndTime().AsTime()
	return min(end.Sub(now), end.Sub(exclusion.GetStartTime().AsTime())) > 90*day
}

func checkExclusions(f facts, c *pb.Cluster) error {
	exclusions, blocking := c.GetMaintenancePolicy().GetWindow().GetMaintenanceExclusions(), 0
	for _, name := range slices.Sorted(maps.Keys(exclusions)) {
		switch exclusion := exclusions[name]; {
		case exclusion.GetEndTime() != nil && !exclusion.GetEndTime().AsTime().After(exclusion.GetStartTime().AsTime()):
			return apierror.Invalidf("MaintenancePolicy.maintenanceExclusions[%q] must end after it starts.", name).
				At(field.Key(exclusionsField, name) + ".endTime")
		case exclusion.GetMaintenanceExclusionOptions().GetScope() == pb.MaintenanceExclusionOptions_NO_UPGRADES:
			blocking++
			if blocksTooLong(exclusion, f.Now) && f.Touches("maintenancePolicy") {
				return apierror.Invalidf("MaintenancePolicy.maintenanceExclusions[%q] excludes all upgrades for more than 90 days.", name).
					At(field.Key(exclusionsField, name) + ".endTime")
			}
		case channelOf(c) == noChannel && !f.Touches("maintenancePolicy"):
			return apierror.Invalidf("Cannot update to STATIC channel since following maintenancePolicy.maintenanceExclusions " +
				"can only apply to release channels. Please remove those maintenance exclusions.").At("releaseChannel")
		case channelOf(c) == noChannel:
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

func checkExclusionsEndInSupport(f facts, c *pb.Cluster) error {
	exclusions, minor := c.GetMaintenancePolicy().GetWindow().GetMaintenanceExclusions(), minorOf(c.GetCurrentMasterVersion())
	if len(exclusions) == 0 || !f.Touches("maintenancePolicy") || channelOf(c) == extended {
		return nil
	}
	last, scheduled := endOfSupport(minor)
	for _, name := range slices.Sorted(maps.Keys(exclusions)) {
		exclusion := exclusions[name]
		scoped := exclusion.GetMaintenanceExclusionOptions().GetScope() != pb.MaintenanceExclusionOptions_NO_UPGRADES
		if scheduled && scoped && exclusion.GetEndTime().AsTime().After(last.Add(day)) {
			return apierror.Invalidf("MaintenancePolicy.maintenanceExclusions[%q].endTime needs to be before minor version 1.%d end of life: (%s).",
				name, minor, last.Format("2006-1-2")).At(field.Key(exclusionsField, name) + ".endTime")
		}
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
			Evidence: rule.Recorded(connector+"8dcf8121f6").Reported("the times", provider+"#8226"),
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
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.maintenance-exclusions", Fields: []string{exclusionsField},
			Does: "Refuses more than three exclusions of all upgrades or twenty in all, " +
				"one of all upgrades that lasts over 90 days, and a narrower scope on a cluster without a channel.",
			Advice:   "Enrol the cluster in a channel to use scopes, and remove old exclusions.",
			Evidence: rule.Documented(maintenanceGuide).Inferred("the wording for a length", "it is ours"),
		},
		Verify: func(f facts, c *pb.Cluster) error {
			if !f.Touches("maintenancePolicy") && !f.Touches("releaseChannel") {
				return nil
			}
			return checkExclusions(f, c)
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.exclusion-past-support", Fields: []string{exclusionsField},
			Does:     "Refuses an exclusion of minor upgrades that ends after the standard support of the cluster's minor version.",
			Advice:   "End it earlier, or let it end with the support.",
			Evidence: rule.Documented(maintenanceGuide).Documented("the days", releaseSchedule).Inferred("the wording", nameless),
		},
		Verify: checkExclusionsEndInSupport,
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
	Evidence: rule.Recorded(connector+"8dcf8121f6").Documented("the refusal", reference).OurWording(),
}

var poolExclusion = poolRule{
	Info: rule.Info{
		ID: "gke.pool.exclusion-times", Fields: []string{"maintenancePolicy.exclusionUntilEndOfSupport"},
		Does:   "Starts a pool's maintenance exclusion when it is turned on, and ends it with the support of the pool's minor version.",
		Advice: treatAsComputed,
		Evidence: rule.Documented(reference).
			Documented("the end", releaseSchedule).Inferred("the end after 1.36", "each comes about four months after the one before"),
	},
	Apply: func(f poolFacts, p *pb.NodePool) {
		exclusion := p.GetMaintenancePolicy().GetExclusionUntilEndOfSupport()
		if !exclusion.GetEnabled() {
			return
		}
		started := f.stored.GetMaintenancePolicy().GetExclusionUntilEndOfSupport().GetStartTime()
		exclusion.StartTime = cmp.Or(proto.CloneOf(started), timestamppb.New(f.Now.Truncate(time.Second)))
		end, _ := endOfSupport(minorOf(p.GetVersion()))
		exclusion.EndTime = timestamppb.New(end)
	},
}
