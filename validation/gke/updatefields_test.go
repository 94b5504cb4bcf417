package gke

import (
	"slices"
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/testkit/ruletest"
	"github.com/emulator/emulator/internal/wire/schema"
)

// checkTable fails on a field of a request that no row maps, and on a row whose two ends differ in type.
func checkTable(t *testing.T, request, resource proto.Message, table []landing, unmapped ...string) {
	t.Helper()
	for _, f := range schema.Of(request).Fields {
		if !slices.Contains(unmapped, f.Name) && !slices.ContainsFunc(table, func(l landing) bool { return l.from == f.Name }) {
			t.Errorf("%s.%s is neither mapped nor refused", schema.Of(request).Name, f.Name)
		}
	}
	for _, l := range table {
		from, to := field.Lookup(schema.Of(request), l.source()), field.Lookup(schema.Of(resource), l.to)
		switch {
		case from == nil || (to == nil && l.to != ""):
			t.Errorf("%s to %s: there is no such field", l.source(), l.to)
		case to != nil && (from.Message() != to.Message() || from.List != to.List || from.Map != to.Map ||
			(from.Enum == nil) != (to.Enum == nil)):
			t.Errorf("%s does not fit %s", l.source(), l.to)
		}
	}
}

func namesOf(table []landing) (all []string) {
	for _, l := range table {
		all = append(all, l.from)
	}
	return all
}

func TestEveryUpdateFieldIsMapped(t *testing.T) {
	selectors := []string{"desiredNodePoolId", "etag"}
	checkTable(t, &pb.ClusterUpdate{}, &pb.Cluster{}, clusterLandings(), append(namesOf(poolLandings), selectors...)...)
	checkTable(t, &pb.ClusterUpdate{}, &pb.NodePool{}, poolLandings, append(namesOf(clusterLandings()), selectors...)...)
	checkTable(t, &pb.UpdateNodePoolRequest{}, &pb.NodePool{}, updatePoolLandings(),
		"projectId", "zone", "clusterId", "nodePoolId", "name", "etag", // they pick the pool
		"nodeConfigUpdateMode", // says how nodes are replaced, and there are none
		"nodes",                // refused
	)
}

func TestAutopilotPoliciesAreReplacedWhole(t *testing.T) {
	const policies = `"autopilot": {"clusterPolicyConfig": {"noSystemMutation": true}, "workloadPolicyConfig": {"allowNetAdmin": true}}`
	ruletest.Run(t, change(t, policies, book.Update), cases{
		"an empty block": {Sent: `{"desiredAutopilotWorkloadPolicyConfig": {}}`, Want: want{"autopilot.workloadPolicyConfig": `{}`}},
		"a switch left out": {
			Sent: `{"desiredAutopilotClusterPolicyConfig": {"noUnsafeWebhooks": true}}`,
			Want: want{"autopilot.clusterPolicyConfig": `{"noUnsafeWebhooks": true}`},
		},
	})
}
