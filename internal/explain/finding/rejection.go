package finding

import (
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Rejected notes a refusal.
func (n *Notes) Rejected(refusal *apierror.Error) {
	if n != nil {
		n.refusal = refusal
	}
}

// Refusal returns the message of the noted refusal; "" if there is none. Of a request
// that was accepted, it is what the operation or the job ends in.
func (n *Notes) Refusal() string {
	if n == nil || n.refusal == nil {
		return ""
	}
	return n.refusal.Message
}

func (n *Notes) rejections(requestType *schema.Message, request jsontree.Value) []Finding {
	faults := n.refusal.Causes
	if faults == nil {
		faults = []*apierror.Error{n.refusal}
	}
	var findings []Finding
	places := []jsontree.Value{n.sent(request), request}
	if n.rerun == nil { // no handler has said which of the request's members is the resource
		for _, m := range request.Members {
			places = append(places, m.Value)
		}
	}
	for _, fault := range faults {
		f := Finding{Kind: Rejected, Field: fault.Field, Rule: fault.Rule, Message: fault.Message}
		if f.Rule == "" {
			f.Rule = generalRule(fault.Code)
		}
		if (f.Field == "region" || f.Field == "zone") && !request.Get(f.Field).Exists() {
			f.Field = nameField(requestType, f.Field)
		}
		for _, place := range places {
			if f.Field != "" && f.Sent == nil {
				f.Sent = raw(place.At(f.Field))
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// nameField returns the field whose name holds a request's region or zone, where it has one.
func nameField(requestType *schema.Message, otherwise string) string {
	for _, name := range []string{"parent", "name"} {
		if requestType != nil && requestType.Field(name) != nil {
			return name
		}
	}
	return otherwise
}
