// Package field reads and writes a message's fields by their JSON paths. It is
// the one way to the fields that the Go protos lack, and it lets defaults and
// updates be written as tables.
//
// Paths are dotted and pass through single messages only. They come from our own
// tables, so a path or a value that does not fit is a bug, and panics.
package field

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Lookup returns the field at a path, or nil.
func Lookup(typ *schema.Message, path string) *schema.Field {
	var f *schema.Field
	for name := range strings.SplitSeq(path, ".") {
		if f = typ.Field(name); f == nil {
			return nil
		}
		typ = f.Message()
	}
	return f
}

// Has reports whether the field is set.
func Has(m proto.Message, path string) bool {
	p := locate(m, path, false)
	if p.field.Descriptor != nil {
		return p.parent.Has(p.field.Descriptor)
	}
	stored := slices.ContainsFunc(schema.Split(nil, p.parent.GetUnknown()), func(c schema.Chunk) bool { return c.Number == p.field.Number })
	return stored && (len(p.inside) == 0 || p.read().Follow(p.inside).Exists())
}

// Get returns the field as JSON; it is absent if the field is not set.
func Get(m proto.Message, path string) jsontree.Value {
	p := locate(m, path, false)
	return p.read().Follow(p.inside)
}

// Set replaces the field, making the messages on the way. An absent value clears it.
func Set(m proto.Message, path string, value jsontree.Value) {
	p := locate(m, path, value.Exists())
	if !p.parent.IsValid() {
		return
	}
	if len(p.inside) > 0 {
		whole := p.read()
		if !value.Exists() && !whole.Follow(p.inside).Exists() {
			return
		}
		value = whole.Put(p.inside, value)
	}
	p.write(value)
}

// SetJSON is Set with a literal.
func SetJSON(m proto.Message, path, literal string) { Set(m, path, jsontree.MustParse(literal)) }

// Clear unsets the field.
func Clear(m proto.Message, path string) { Set(m, path, jsontree.Value{}) }

// Copy replaces one message's field with another's, or clears it if that is not set.
func Copy(to proto.Message, toPath string, from proto.Message, fromPath string) {
	Set(to, toPath, Get(from, fromPath))
}

// place is the last field on a path that a Go message holds.
type place struct {
	parent protoreflect.Message
	typ    *schema.Message
	field  *schema.Field
	inside jsontree.Path // the rest of the path, within a field that the Go protos lack
}

func locate(m proto.Message, path string, create bool) place {
	p := place{parent: m.ProtoReflect(), typ: schema.Of(m)}
	for whole := path; ; {
		name, rest, more := strings.Cut(path, ".")
		p.field = p.typ.Field(name)
		if p.field == nil || (more && (p.field.Message() == nil || p.field.Descriptor == nil) && Lookup(p.typ, path) == nil) {
			panic(fmt.Sprintf("field: %s has no %s", schema.Of(m).Name, whole))
		}
		if !more || p.field.Descriptor == nil {
			if more {
				p.inside = jsontree.ParsePath(schema.CamelCase(rest))
			}
			return p
		}
		if create {
			p.parent = p.parent.Mutable(p.field.Descriptor).Message()
		} else {
			p.parent = p.parent.Get(p.field.Descriptor).Message()
		}
		p.typ, path = p.field.Message(), rest
	}
}

func (p place) read() jsontree.Value {
	var wire []byte
	switch d := p.field.Descriptor; {
	case d == nil:
		wire = p.parent.GetUnknown()
	case p.parent.Has(d):
		alone := p.parent.New()
		alone.Set(d, p.parent.Get(d))
		wire = schema.Marshal(alone.Interface())
	}
	if len(wire) == 0 {
		return jsontree.Value{}
	}
	return jsontree.MustParse(string(restjson.Dialect{}.Print(p.typ, wire))).Get(p.field.Name)
}

func (p place) write(value jsontree.Value) {
	if p.field.Descriptor != nil {
		p.parent.Clear(p.field.Descriptor)
	} else {
		var others []byte
		for _, chunk := range schema.Split(nil, p.parent.GetUnknown()) {
			if chunk.Number != p.field.Number {
				others = chunk.Append(others)
			}
		}
		p.parent.SetUnknown(others)
	}
	if !value.Exists() {
		return
	}
	wire, err := restjson.Dialect{}.Wire(p.typ, jsontree.Record(jsontree.Member{Key: p.field.Name, Value: value}))
	if err == nil {
		err = proto.UnmarshalOptions{Merge: true}.Unmarshal(wire, p.parent.Interface())
	}
	if err != nil {
		panic(fmt.Sprintf("field: setting %s of %s: %v", p.field.Name, p.typ.Name, err))
	}
}
