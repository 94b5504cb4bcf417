package restjson

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Canonical respells JSON as a read would spell it: camelCase fields, enum
// names, int32 as numbers, int64 as strings, durations as "600s". Unlike a trip
// through a proto it keeps zeros and empty objects. Nulls go. What does not fit
// the type stays as it is, and so does the text of a time.
func Canonical(typ *schema.Message, value jsontree.Value) jsontree.Value {
	if value.Kind != jsontree.Object || typ == nil || typ.Name == anyName {
		return value
	}
	members := make([]jsontree.Member, 0, len(value.Members))
	for _, m := range value.Members {
		if !m.Value.Exists() {
			continue
		}
		if f := typ.Field(m.Key); f != nil {
			m = jsontree.Member{Key: f.Name, Value: canonicalField(f, m.Value)}
		}
		members = append(members, m)
	}
	return jsontree.Record(members...)
}

func canonicalField(f *schema.Field, value jsontree.Value) jsontree.Value {
	switch {
	case f.Map && value.Kind == jsontree.Object:
		var members []jsontree.Member
		for _, m := range value.Members {
			if m.Value.Exists() {
				members = append(members, jsontree.Member{Key: m.Key, Value: canonicalElement(f, m.Value)})
			}
		}
		return jsontree.Record(members...)
	case f.Map && value.Kind == jsontree.Array && len(value.Items) == 0:
		return jsontree.Record()
	case f.List && value.Kind == jsontree.Array:
		var items []jsontree.Value
		for _, item := range value.Items {
			if item.Exists() {
				items = append(items, canonicalElement(f, item))
			}
		}
		return jsontree.List(items...)
	case f.List:
		return jsontree.List(canonicalElement(f, value))
	default:
		return canonicalElement(f, value)
	}
}

func canonicalElement(f *schema.Field, value jsontree.Value) jsontree.Value {
	if typ := f.Message(); typ != nil {
		if !IsScalar(typ) {
			return Canonical(typ, value)
		}
		if typ.Name == "google.protobuf.Timestamp" && value.Kind == jsontree.String {
			return value
		}
	}
	if f.Kind == protoreflect.StringKind {
		return value
	}
	var d decoder
	chunks := schema.Split(nil, d.element(nil, f, 1, value, true))
	if d.faults != nil || len(chunks) != 1 {
		return value
	}
	var e encoder
	e.element(f, chunks[0])
	return jsontree.MustParse(string(e.out))
}
