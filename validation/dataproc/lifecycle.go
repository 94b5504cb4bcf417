package dataproc

import (
	"cmp"
	"slices"
	"time"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const (
	lifecycleField = "config.lifecycleConfig"
	day            = 24 * time.Hour

	shortestLife, longestLife = 10 * time.Minute, 14 * day
)

// checkDuration refuses a duration that is set and out of bounds.
func checkDuration(d *durationpb.Duration, path string) error {
	if d != nil && (d.AsDuration() < shortestLife || d.AsDuration() > longestLife) {
		return apierror.Invalidf("%s must be from %.0fs to %.0fs, but is %ds.",
			path, shortestLife.Seconds(), longestLife.Seconds(), d.GetSeconds()).At(path)
	}
	return nil
}

// checkDeadlines bounds the times of a schedule, which no row can: they count from now.
func checkDeadlines(f facts, l *pb.LifecycleConfig) error {
	fromNow := func(t *timestamppb.Timestamp) *durationpb.Duration {
		if t == nil {
			return nil
		}
		return durationpb.New(t.AsTime().Sub(f.Now))
	}
	return cmp.Or(
		checkDuration(fromNow(l.GetAutoDeleteTime()), lifecycleField+".autoDeleteTime"),
		checkDuration(fromNow(l.GetAutoStopTime()), lifecycleField+".autoStopTime"),
	)
}

var lifetimeBounds = rule.Info{
	ID: "dataproc.cluster.lifetime-bounds", Fields: []string{lifecycleField},
	Does:     "Refuses an idle time outside 5 minutes to 14 days, and a deletion or stop outside 10 minutes to 14 days from now.",
	Advice:   "Work absolute times out when the request is sent, not when it is planned.",
	Evidence: rule.Documented(docs+"concepts/configuring-clusters/scheduled-deletion", reference).OurWording(),
}

var lifetimeConstraints = constraint.Group{Info: lifetimeBounds, Rows: slices.Concat(
	lasting("LifecycleConfig.idleDeleteTtl", 5*time.Minute, longestLife),
	lasting("LifecycleConfig.idleStopTtl", 5*time.Minute, longestLife),
	lasting("LifecycleConfig.autoDeleteTtl", shortestLife, longestLife),
	lasting("LifecycleConfig.autoStopTtl", shortestLife, longestLife),
)}

var scheduleRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.ttl-becomes-time", Fields: []string{lifecycleField + ".autoDeleteTtl", lifecycleField + ".autoStopTtl"},
			Does:     "Turns autoDeleteTtl into autoDeleteTime, and autoStopTtl into autoStopTime; the duration does not read back.",
			Advice:   "Keep the duration in the client's own state.",
			Evidence: rule.Reported("GoogleCloudPlatform/magic-modules#2926").Inferred("the stop", "its fields mirror those of the deletion"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			l := c.GetConfig().GetLifecycleConfig()
			if ttl := l.GetAutoDeleteTtl(); ttl != nil {
				l.Ttl = &pb.LifecycleConfig_AutoDeleteTime{AutoDeleteTime: timestamppb.New(f.Now.Add(ttl.AsDuration()))}
			}
			if ttl := l.GetAutoStopTtl(); ttl != nil {
				l.StopTtl = &pb.LifecycleConfig_AutoStopTime{AutoStopTime: timestamppb.New(f.Now.Add(ttl.AsDuration()))}
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.empty-lifecycle", Fields: []string{lifecycleField},
			Does:     "Leaves lifecycleConfig out when it schedules nothing.",
			Advice:   "Treat an empty lifecycleConfig as unset.",
			Evidence: rule.Inferred("an empty value cancels a schedule; no read after that is known"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if l := c.GetConfig().GetLifecycleConfig(); l != nil && l.Ttl == nil && l.StopTtl == nil && cmp.Or(l.IdleDeleteTtl, l.IdleStopTtl) == nil {
				c.Config.LifecycleConfig = nil
			}
		},
	},
}

var lifecycleRules = append(clusterList{{
	Info:  lifetimeBounds,
	Check: func(f facts, c *pb.Cluster) error { return checkDeadlines(f, c.GetConfig().GetLifecycleConfig()) },
}}, scheduleRules...)
