package replay

import (
	"cmp"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// settle polls a write's operation, and returns its error if it failed.
func (s *session) settle(r *paste.Request, answer reply) string {
	name := operationName(r, answer.body)
	if name == "" {
		return ""
	}
	s.lastOperation[r.API] = name
	operation := s.get(r, name).body
	if operation.Get("name").Exists() {
		return cmp.Or(operation.At("error.message").Text, operation.Get("statusMessage").Text)
	}
	return ""
}

func operationName(r *paste.Request, body jsontree.Value) string {
	switch name := body.Get("name").Text; {
	case strings.Contains(name, "/operations/"):
		return name
	case r.API == container && strings.HasPrefix(name, "operation-"):
		return "projects/" + names.Segment(r.Route.Target, "projects") + "/locations/" + locationOf(r.Route.Target) + "/operations/" + name
	default:
		return ""
	}
}

// startOperation gives a poll something to find, where the text begins after the write.
func (s *session) startOperation(r *paste.Request) {
	answer := answerTo(r)
	cluster := cmp.Or(answer.At("metadata.clusterName").Text, names.Segment(answer.Get("targetLink").Text, "clusters"), "my-cluster")
	if r.API == dataproc || r.API == container {
		s.ensure(r, placeOf(r.Route.Target)+"/clusters/"+s.replaceID("cluster", cluster))
	}
}
