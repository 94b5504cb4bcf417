// Package iampolicy keeps the IAM policies of every API's resources. They are
// stored and versioned, and never enforced.
package iampolicy

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"cloud.google.com/go/iam/apiv1/iampb"
	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// Policies is keyed by resource name.
var Policies = state.Protos[iampb.Policy]("iam.policy").Shared()

// neverSet is the etag of a policy that nobody has written: "ACAB" in JSON.
var neverSet = []byte{0x00, 0x20, 0x01}

// Get returns a resource's policy.
func Get(tx *state.Tx, resource string) *iampb.Policy {
	// The first snapshots have the policies of tags in no project.
	if policy, found := Policies.Everywhere().Get(tx, resource); found {
		return policy
	}
	return &iampb.Policy{Etag: neverSet}
}

// Set replaces a resource's policy, unless the etag shows that it changed since it was read.
func Set(tx *state.Tx, resource string, sent *iampb.Policy) (*iampb.Policy, error) {
	if sent == nil {
		return nil, apierror.Invalidf("The request has no policy.").At("policy")
	}
	if current := Get(tx, resource).GetEtag(); len(sent.GetEtag()) > 0 && !bytes.Equal(sent.GetEtag(), current) {
		return nil, apierror.Newf(codes.Aborted,
			"There were concurrent policy changes. Please retry the whole read-modify-write with exponential backoff. "+
				"The request's ETag '%s' did not match the current policy's ETag '%s'.",
			base64.StdEncoding.EncodeToString(sent.GetEtag()), base64.StdEncoding.EncodeToString(current)).At("policy.etag")
	}
	digest := tx.Mint().Digest("etag")
	policy := &iampb.Policy{Version: 1, AuditConfigs: sent.GetAuditConfigs(), Etag: append([]byte{7}, digest[:7]...)}
	for _, binding := range sent.GetBindings() {
		if err := check(binding); err != nil {
			return nil, err
		}
		if binding.GetCondition() != nil {
			policy.Version = 3
		}
		if len(binding.GetMembers()) > 0 {
			members := slices.Compact(slices.Sorted(slices.Values(binding.GetMembers())))
			policy.Bindings = append(policy.Bindings, &iampb.Binding{Role: binding.GetRole(), Members: members, Condition: binding.GetCondition()})
		}
	}
	slices.SortStableFunc(policy.Bindings, func(a, b *iampb.Binding) int { return strings.Compare(a.GetRole(), b.GetRole()) })
	Policies.Put(tx, resource, policy)
	return policy, nil
}

func check(binding *iampb.Binding) error {
	if role := binding.GetRole(); !strings.HasPrefix(role, "roles/") && !strings.Contains(role, "/roles/") {
		return apierror.Invalidf("Role %s is not supported for this resource.", role).At("policy.bindings")
	}
	for _, member := range binding.GetMembers() {
		if !strings.Contains(member, ":") && member != "allUsers" && member != "allAuthenticatedUsers" {
			return apierror.Invalidf(
				"The member %s is of an unknown type. Please set a valid type prefix for the member.", member).At("policy.bindings")
		}
	}
	return nil
}
