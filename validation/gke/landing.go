package gke

import (
	"cmp"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// landing says where one field of an update request goes.
type landing struct {
	from, to string // to is "" for a field that stores nothing by itself
	inside   string // the field of from that holds the value, where from is only a wrapper
	shows    string // where a client expects to read back a field that has no to
	merges   int    // how many levels of the stored value keep what the update leaves out
}

func (l landing) source() string {
	if l.inside == "" {
		return l.from
	}
	return l.from + "." + l.inside
}

// present returns the rows of a table whose fields a request sets.
func present(table []landing, request proto.Message) (rows []landing) {
	for _, l := range table {
		if field.Has(request, l.from) {
			rows = append(rows, l)
		}
	}
	return rows
}

// targets returns where rows land. It is never nil, which would mean everywhere.
func targets(rows []landing) []string {
	paths := []string{}
	for _, l := range rows {
		if l.to != "" {
			paths = append(paths, l.to)
		}
	}
	return paths
}

func land(rows []landing, request, resource proto.Message) {
	for _, l := range rows {
		if l.to != "" {
			field.Set(resource, l.to, merged(field.Get(resource, l.to), field.Get(request, l.source()), l.merges))
		}
	}
}

func merged(stored, sent jsontree.Value, levels int) jsontree.Value {
	if levels == 0 || stored.Kind != jsontree.Object || sent.Kind != jsontree.Object {
		return sent
	}
	for _, m := range sent.Members {
		stored = stored.With(m.Key, merged(stored.Get(m.Key), m.Value, levels-1))
	}
	return stored
}

// prefixOf returns what leads from the whole request to the message that rows are read from.
func prefixOf(request proto.Message) string {
	if _, nested := request.(*pb.ClusterUpdate); nested {
		return "update."
	}
	return ""
}

func mappings(request proto.Message, rows []landing) (all []finding.Mapping) {
	prefix := prefixOf(request)
	for _, l := range rows {
		if to := cmp.Or(l.to, l.shows); to != "" {
			all = append(all, finding.Mapping{From: prefix + l.source(), To: to})
		}
	}
	return all
}
