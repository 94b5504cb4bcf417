package gke

import (
	"net/netip"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestCircumstances(t *testing.T) {
	running := &pb.Operation{Name: "op", OperationType: pb.Operation_UPGRADE_NODES}
	_, ambiguous := book.ChoosePool(era.Latest, &pb.Cluster{NodePools: []*pb.NodePool{{}, {}}}, "")
	ruletest.Refused(t, ambiguous, "gke.cluster.pool-id", "Node_pool_id must be specified.")
	ruletest.Refused(t, book.CheckLocation("wonderland"), "gke.request.location", `Location "wonderland" does not exist.`)
	ruletest.Refused(t, book.Busy(era.Latest, running, "c"), "gke.cluster.busy", "Cluster is running incompatible operation op.")
	ruletest.Refused(t, book.Busy(2020_07, running, "c"), "gke.cluster.busy", "Operation op is currently upgrading cluster c.")
	autopilot := &pb.Cluster{Autopilot: &pb.Autopilot{Enabled: true}}
	ruletest.Refused(t, book.CheckPoolAccess(autopilot), "gke.autopilot.pools-closed", "cannot be accessed")
	ruletest.Refused(t, book.CheckEtag("old", "new", "etag"), "gke.request.etag", "not the current one")
}

func TestRangesInUseFailLate(t *testing.T) {
	f := facts{Facts: ruletest.Facts(0), Location: zone, Taken: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/14")}}
	sent := ruletest.Parse[pb.Cluster](t, cluster(`"ipAllocationPolicy": {"clusterIpv4CidrBlock": "10.1.0.0/16"}`))
	c, err := book.CreateCluster(f, sent)
	if err != nil {
		t.Fatal(err)
	}
	ruletest.Refused(t, book.CheckRangesFree(f, sent, c), "gke.cluster.ranges-in-use", "10.1.0.0/16 for pods is not available")
}
