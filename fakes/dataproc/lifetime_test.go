package dataproc_test

import (
	"testing"
	"time"
)

func TestDeletionOnSchedule(t *testing.T) {
	e := startWithCluster(t, `"lifecycleConfig": {"autoDeleteTtl": "3600s"}`)
	e.Do("PATCH", clusterC+"?updateMask=config.lifecycle_config.auto_delete_ttl", `{"config": {"lifecycleConfig": {"autoDeleteTtl": "7200s"}}}`)
	e.advance(2*time.Hour - time.Second)
	e.stateIs(clusterC, "RUNNING")
	e.advance(time.Second)
	e.gone(clusterC)
}

func TestAJobKeepsAClusterFromIdling(t *testing.T) {
	e := startWithCluster(t, `"lifecycleConfig": {"idleDeleteTtl": "600s"}`)
	const idleSince = "config.lifecycleConfig.idleStartTime"
	e.Get(clusterC).Has(want{idleSince: `"2026-12-01T12:00:00Z"`})
	e.slow("1h").submit("j")
	e.Get(clusterC).Has(want{idleSince: ""})
	e.advance(69 * time.Minute)
	e.Get(clusterC).Has(want{idleSince: `"2026-12-01T13:00:00Z"`, "status.state": `"RUNNING"`})
	e.advance(time.Minute)
	e.Get(clusterC).Has(want{"status.state": `"DELETING"`})
}

func TestACancelledScheduleCanBeSetAgain(t *testing.T) {
	e := startWithCluster(t, `"lifecycleConfig": {"idleDeleteTtl": "600s"}`)
	const path = clusterC + "?updateMask=config.lifecycle_config.idle_delete_ttl"
	e.Do("PATCH", path, "{}")
	e.advance(time.Hour)
	e.Get(clusterC).Has(want{"config.lifecycleConfig": ""})
	e.Do("PATCH", path, `{"config": {"lifecycleConfig": {"idleDeleteTtl": "300s"}}}`)
	e.advance(5 * time.Minute)
	e.gone(clusterC)
}

func TestARestartedClusterGetsAFreshIdleTime(t *testing.T) {
	e := startWithCluster(t, `"lifecycleConfig": {"autoStopTtl": "600s", "idleStopTtl": "900s"}`)
	e.advance(time.Hour)
	e.Get(clusterC).Has(want{"status": `{"state": "STOPPED", "stateStartTime": "2026-12-01T12:10:00Z"}`})
	e.Do("POST", clusterC+":start", "{}")
	e.advance(14 * time.Minute)
	e.stateIs(clusterC, "RUNNING")
	e.advance(time.Minute)
	e.stateIs(clusterC, "STOPPED")
}
