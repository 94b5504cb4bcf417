package gke

import (
	"testing"
	"time"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestRotation(t *testing.T) {
	f := later(existing(t, 0, ""), ruletest.Facts(0))
	c, err := book.Rotate(true, true, false).Apply(f)
	sameCA := c.GetMasterAuth().GetClusterCaCertificate() == f.Cluster.GetMasterAuth().GetClusterCaCertificate()
	if err != nil || c.GetEndpoint() == f.Cluster.GetEndpoint() || sameCA {
		t.Errorf("want a new address and CA; got %s, %v", c.GetEndpoint(), err)
	}
	_, err = book.Rotate(false, false, false).Apply(f)
	ruletest.Refused(t, err, "gke.cluster.ip-rotation", "No IP rotation is in progress.")
}

func TestNodesFollowARotationInTheirWindow(t *testing.T) {
	const weekly = `"recurringWindow": {"recurrence": "FREQ=WEEKLY;BYDAY=SA,SU",
		"window": {"startTime": "2026-01-03T00:00:00Z", "endTime": "2026-01-04T00:00:00Z"}}`
	for window, want := range map[string]time.Duration{
		"": 0, `"dailyMaintenanceWindow": {"startTime": "03:00"}`: 24 * time.Hour, weekly: 7 * 24 * time.Hour,
	} {
		if got := book.RecreationWait(existing(t, 0, `"maintenancePolicy": {"window": {`+window+`}}`).Cluster); got != want {
			t.Errorf("with {%s} nodes wait for %s, want %s", window, got, want)
		}
	}
	ruletest.Refused(t, book.AwaitsRecreation("p"), "gke.cluster.rotation-awaits-nodes", `Node pool "p" requires recreation.`)
}
