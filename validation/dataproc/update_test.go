package dataproc

import (
	"strings"
	"testing"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

// updateOf runs cases that send their bodies with one mask to the cluster that a request made.
func updateOf(t *testing.T, request, mask string, all cases) {
	t.Helper()
	stored := created(t, request)
	before := proto.CloneOf(stored)
	ruletest.Run(t, func(common rule.Facts, sent *pb.Cluster) (*pb.Cluster, error) {
		return book.UpdateCluster(facts{Facts: common, Region: region, Cluster: stored}, sent, strings.Fields(mask))
	}, all)
	if !proto.Equal(stored, before) {
		t.Error("the update changed the stored cluster in place")
	}
}

func TestUpdateMask(t *testing.T) {
	plain := withConfig("")
	updateOf(t, plain, "config", cases{"a whole message": {
		Rule: updateMask.ID, Refusal: "FieldMask path 'config' must be one of " +
			"the following: [config.worker_config.num_instances, config.secondary_worker_config.num_instances, " +
			"config.lifecycle_config.auto_delete_ttl, config.lifecycle_config.auto_delete_time, config.lifecycle_config.idle_delete_ttl, " +
			"config.autoscaling_config.policy_uri, labels].", Beside: "updateMask",
	}})
	updateOf(t, plain, "", cases{"no path": {
		Rule: updateMask.ID, Refusal: "Request must specify update_mask with at least one path.", Beside: "updateMask",
	}})

	const mapping = "config.securityConfig.identityConfig.userServiceAccountMapping"
	remapped := withConfig(`"securityConfig": {"identityConfig": {"userServiceAccountMapping": {"b@example.com": "x"}}}`)
	updateOf(t, multiTenant, mapping, cases{
		"a later path":    {Rule: updateMask.ID, Sent: remapped, Want: want{mapping: `{"b@example.com": "x"}`}},
		"before its date": {Rule: updateMask.ID, AsOf: 2023_02, Sent: remapped, Refusal: "must be one of", Beside: "updateMask"},
	})
	updateOf(t, withConfig(`"autoscalingConfig": {"policyUri": "projects/p/regions/us-central1/autoscalingPolicies/x"}`),
		"config.autoscaling_config.policy_uri", cases{
			"masked and missing": {Rule: "dataproc.cluster.policy-detached", Want: want{"config.autoscalingConfig": ""}},
		})
}
