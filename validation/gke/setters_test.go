package gke

import (
	"testing"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestSetLabels(t *testing.T) {
	ruletest.Run(t, change(t, "", book.SetLabels), cases{
		"with the fingerprint": {
			Sent: `{"resourceLabels": {"a": ""}, "labelFingerprint": "a9dc16a7"}`, Want: want{"resourceLabels": `{"a": ""}`},
		},
		"without": {
			Rule: "gke.cluster.label-fingerprint", Sent: `{}`, Refusal: `supplied was "", the expected one is "a9dc16a7".`,
			Missing: "labelFingerprint",
		},
	})
}

func TestSetMasterAuth(t *testing.T) {
	ruletest.Run(t, change(t, "", book.SetMasterAuth), cases{
		"in 2019": {
			Rule: "gke.cluster.master-auth", AsOf: 2019_01, Sent: `{"action": "SET_USERNAME", "update": {"username": "u", "password": "sixteen-or-more-letters"}}`,
			Want: want{"masterAuth.username": `"u"`, "masterAuth.password": `"sixteen-or-more-letters"`},
		},
		"today": {
			Rule: "gke.cluster.basic-auth", Sent: `{"action": "GENERATE_PASSWORD"}`, Refusal: "was removed", Field: "action",
		},
	})
}

func TestCompleteUpgrade(t *testing.T) {
	ruletest.Run(t, func(common rule.Facts, _ *pb.CompleteControlPlaneUpgradeRequest) (*pb.Cluster, error) {
		f := later(existing(t, 0, ""), common)
		f.Cluster.CurrentEmulatedVersion = "1.35"
		return book.CompleteUpgrade().Apply(f)
	}, cases{"emulation ends": {Rule: "gke.cluster.complete-upgrade", Want: want{"currentEmulatedVersion": ""}}})
}
