package gke

import (
	"slices"
	"strings"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestLimitsAtTheirValues(t *testing.T) {
	pools := func(count int) []*pb.NodePool { return slices.Repeat([]*pb.NodePool{{}}, count) }
	const framing = 5 // the tag and the length of a description
	for refusal, atLimit := range map[string]func(more int) *pb.Cluster{
		"200 node pools": func(more int) *pb.Cluster { return &pb.Cluster{NodePools: pools(200 + more)} },
		"limit of 15000": func(more int) *pb.Cluster {
			return &pb.Cluster{NodePools: []*pb.NodePool{{InitialNodeCount: int32(15_000 + more)}}}
		},
		"4 MiB": func(more int) *pb.Cluster { return &pb.Cluster{Description: strings.Repeat("x", 4<<20-framing+more)} },
	} {
		if err := book.CheckLimits(atLimit(0)); err != nil {
			t.Errorf("at the limit: %v", err)
		}
		ruletest.Refused(t, book.CheckLimits(atLimit(1)), "", refusal)
	}
}
