package gke

import (
	"slices"
	"strconv"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestAllocatedRangesNeverOverlap(t *testing.T) {
	f := facts{Facts: ruletest.Facts(2024_04), Location: zone} // services had ranges of their own then
	for i := range 30 {
		f.Mint = mint.Source(strconv.Itoa(i))
		c, err := book.CreateCluster(f, &pb.Cluster{Name: "c", InitialNodeCount: 1})
		if own := book.OwnRanges(c); err != nil || len(own) != 2 {
			t.Fatalf("cluster %d has the ranges %v: %v", i, own, err)
		}
		for _, block := range book.OwnRanges(c) {
			if slices.ContainsFunc(f.Taken, block.Overlaps) {
				t.Fatalf("cluster %d got %s, which overlaps one of %v", i, block, f.Taken)
			}
			f.Taken = append(f.Taken, block)
		}
	}
}

func TestAllocationFindsTheLastGap(t *testing.T) {
	allBut := []string{"10.0.0.0/10", "10.64.0.0/12", "10.64.0.0/24", "10.96.0.0/11", "10.88.0.0/13", "10.84.0.1/32", "fd00::/8"}
	for name, tc := range map[string]struct {
		taken []string
		want  string
	}{
		"one gap":      {allBut, "10.80.0.0/14"},
		"next space":   {[]string{"10.0.0.0/9", "100.64.0.0/11", "100.96.0.0/12", "100.112.0.0/13", "100.120.0.0/14"}, "100.124.0.0/14"},
		"none is left": {[]string{"0.0.0.0/0"}, "10.0.0.0/14"},
	} {
		for purpose := range 50 {
			if got := allocate(facts{}, strconv.Itoa(purpose), 14, tc.taken...); got != tc.want {
				t.Fatalf("%s: got %s, want %s", name, got, tc.want)
			}
		}
	}
}
