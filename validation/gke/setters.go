package gke

import (
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// The set* methods each change one part of a cluster. Those that are a desired*
// field under another name go through Update.

// Renamed is Update for a set* method: from is the request's field that u's one field came from.
func (rulebook) Renamed(u *pb.ClusterUpdate, from string) clusterChange {
	c := book.Update(u)
	c.rename = strings.NewReplacer(prefixOf(u)+c.rows[0].from, from)
	for _, to := range targets(c.rows) {
		c.sent = append(c.sent, finding.Mapping{From: from, To: to})
	}
	return c
}

var labelFingerprint = rule.Info{
	ID: "gke.cluster.label-fingerprint", Fields: []string{"labelFingerprint"},
	Does:   "Replaces the cluster's labels only when the request has their current fingerprint; an empty one is refused too.",
	Advice: "Read the cluster first, and send its labelFingerprint.",
	Evidence: rule.Recorded("cloud-custodian/cloud-custodian:tools/c7n_gcp/tests/data/flights of 2023-06").
		Reported("that an empty one is refused", "crossplane-contrib/provider-gcp#477"),
}

// SetLabels returns the change that replaces a cluster's labels.
func (rulebook) SetLabels(r *pb.SetLabelsRequest) clusterChange {
	return clusterChange{request: r, rows: []landing{{from: "resourceLabels", to: "resourceLabels"}}, own: clusterList{{
		Info: labelFingerprint,
		Check: func(_ facts, c *pb.Cluster) error {
			if r.GetLabelFingerprint() == c.GetLabelFingerprint() {
				return nil
			}
			return apierror.Preconditionf("Labels could not be set due to fingerprint mismatch; try again with the proper fingerprint: "+
				"incorrect fingerprint supplied was %q, the expected one is %q.", r.GetLabelFingerprint(), c.GetLabelFingerprint())
		},
	}}}
}

// SetMaintenancePolicy returns the change that replaces a cluster's maintenance policy.
func (rulebook) SetMaintenancePolicy(r *pb.SetMaintenancePolicyRequest) clusterChange {
	return clusterChange{request: r, rows: []landing{{from: "maintenancePolicy", to: "maintenancePolicy"}}, own: clusterList{{
		Info: maintenanceVersion,
		Check: func(_ facts, c *pb.Cluster) error {
			sent, current := r.GetMaintenancePolicy().GetResourceVersion(), c.GetMaintenancePolicy().GetResourceVersion()
			if sent != "" && sent != current {
				return apierror.Preconditionf("The maintenance policy's resource version %q is not the current one, %q.", sent, current)
			}
			return nil
		},
	}}}
}

// SetNetworkPolicy returns the change that turns network policy on or off.
func (rulebook) SetNetworkPolicy(r *pb.SetNetworkPolicyRequest) clusterChange {
	return clusterChange{request: r, rows: []landing{{from: "networkPolicy", to: "networkPolicy"}}}
}

// SetLegacyAbac returns the change that turns legacy authorization on or off.
func (rulebook) SetLegacyAbac(r *pb.SetLegacyAbacRequest) clusterChange {
	return clusterChange{request: r, rows: []landing{{from: "enabled", to: "legacyAbac.enabled"}}}
}

var masterAuthAction = rule.Info{
	ID: "gke.cluster.master-auth", Fields: []string{"action"},
	Does:     "Sets or generates the basic authentication password, or sets the user name; an empty name turns it off.",
	Advice:   "Name the action, and use it only before Kubernetes 1.19.",
	Evidence: rule.Documented(reference).OurWording(),
}

// SetMasterAuth returns the change of a cluster's basic authentication.
func (rulebook) SetMasterAuth(r *pb.SetMasterAuthRequest) clusterChange {
	sent := []finding.Mapping{{From: "update", To: "masterAuth"}}
	var rename *strings.Replacer
	if r.GetAction() == pb.SetMasterAuthRequest_GENERATE_PASSWORD {
		rename = strings.NewReplacer("update.password", "action")
	}
	return clusterChange{request: r, sent: sent, rename: rename, writes: "masterAuth", own: clusterList{{
		Info: masterAuthAction,
		Check: func(facts, *pb.Cluster) error {
			if r.GetAction() == pb.SetMasterAuthRequest_UNKNOWN {
				return apierror.Invalidf("The action must be SET_PASSWORD, GENERATE_PASSWORD or SET_USERNAME.")
			}
			return nil
		},
		Apply: func(f facts, c *pb.Cluster) {
			basic := field.Ensure(&c.MasterAuth)
			basic.Password = r.GetUpdate().GetPassword()
			if r.GetAction() == pb.SetMasterAuthRequest_SET_USERNAME {
				basic.Username = r.GetUpdate().GetUsername()
			}
			if basic.GetUsername() != "" || r.GetAction() == pb.SetMasterAuthRequest_GENERATE_PASSWORD {
				field.Fill(&basic.Password, f.Mint.Letters("password", 16))
			}
		},
	}}}
}

var upgradeCompletion = rule.Info{
	ID: "gke.cluster.complete-upgrade", Fields: []string{"currentEmulatedVersion"},
	Does:     "Ends the emulation of the previous minor version, after which a control plane upgrade cannot be rolled back.",
	Advice:   "Complete the upgrade before starting the next.",
	Evidence: rule.Documented(reference),
}

// CompleteUpgrade returns the change that completes a two-step control plane upgrade.
func (rulebook) CompleteUpgrade() clusterChange {
	return clusterChange{own: clusterList{{Info: upgradeCompletion, Apply: func(_ facts, c *pb.Cluster) { c.CurrentEmulatedVersion = "" }}}}
}

// setterInfos describes the rules that belong to one method each.
var setterInfos = []rule.Info{labelFingerprint, masterAuthAction, rotation, upgradeCompletion}
