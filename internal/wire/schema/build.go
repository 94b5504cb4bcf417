package schema

import (
	"slices"
	"strings"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

//go:generate go run ./generate -o additions.go

// firstAdded is above every number that Google uses, for fields and enum values alike.
const firstAdded = 100_000

// addedField is a field that the discovery documents have and the Go protos lack.
type addedField struct {
	owner, name  string
	kind         protoreflect.Kind
	list, mapped bool
	message      string
	values       []string // of an enum; the first is its zero
	beta         bool
}

// optionalAdditions are the added scalars that Google was seen to print at their
// zero. The discovery documents do not say which fields are optional.
var optionalAdditions = []string{
	"google.container.v1.ProtectConfig.workloadVulnerabilityMode", "google.container.v1.WorkloadConfig.auditMode",
}

// addedValue is such a value of an enum that the Go protos have.
type addedValue struct {
	enum, name string
	beta       bool
}

// build describes one message. Messages are built on first use, since a run
// meets few of them and start-up time matters.
func build(name string) *Message {
	m := &Message{Name: name, byName: map[string]*Field{}, byHighNumber: map[protowire.Number]*Field{}}
	found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(name))
	if descriptor, ok := found.(protoreflect.MessageDescriptor); ok {
		for i := range descriptor.Fields().Len() {
			m.add(declared(descriptor.Fields().Get(i)))
		}
	} else if !isAddedMessage(name) {
		return nil
	}
	for i, row := range addedFields {
		if row.owner == name {
			m.add(row.field(protowire.Number(firstAdded + i)))
		}
	}
	return m
}

func isAddedMessage(name string) bool {
	for _, row := range addedFields {
		if row.owner == name || row.message == name {
			return name != ""
		}
	}
	return false
}

const highNumber = 256

func (m *Message) add(f *Field) {
	f.OutputOnly = isOutput(m.Name + "." + f.Name)
	m.Fields = append(m.Fields, f)
	m.byName[f.Name], m.byName[f.ProtoName] = f, f
	if f.Number >= highNumber {
		m.byHighNumber[f.Number] = f
		return
	}
	m.byNumber = append(m.byNumber, make([]*Field, max(0, int(f.Number)+1-len(m.byNumber)))...)
	m.byNumber[f.Number] = f
}

func declared(d protoreflect.FieldDescriptor) *Field {
	f := &Field{
		Name: d.JSONName(), ProtoName: string(d.Name()), Number: d.Number(),
		List: d.IsList(), Map: d.IsMap(), Presence: d.HasPresence(), Descriptor: d,
	}
	if oneof := d.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		f.Oneof = string(oneof.Name())
	}
	if d.IsMap() {
		d = d.MapValue()
	}
	f.Kind = d.Kind()
	if d.Message() != nil {
		f.message = lazily(string(d.Message().FullName()))
	}
	if d.Enum() != nil {
		f.Enum = declaredEnum(d.Enum())
	}
	return f
}

func declaredEnum(d protoreflect.EnumDescriptor) *Enum {
	e := &Enum{Name: string(d.FullName())}
	for i := range d.Values().Len() {
		v := d.Values().Get(i)
		e.Values = append(e.Values, EnumValue{Name: string(v.Name()), Number: int32(v.Number())})
	}
	for i, row := range addedValues {
		if row.enum == e.Name {
			e.Values = append(e.Values, EnumValue{row.name, int32(firstAdded + i), row.beta, true})
		}
	}
	return e
}

func (row addedField) field(number protowire.Number) *Field {
	f := &Field{
		Name: row.name, ProtoName: SnakeCase(row.name), Number: number, Kind: row.kind,
		List: row.list, Map: row.mapped, BetaOnly: row.beta,
	}
	f.Presence = slices.Contains(optionalAdditions, row.owner+"."+row.name)
	if row.message != "" {
		f.message, f.Presence = lazily(row.message), !row.list && !row.mapped
	}
	if row.values != nil {
		f.Enum = &Enum{Name: row.owner + "." + strings.ToUpper(row.name[:1]) + row.name[1:]}
		for i, name := range row.values {
			f.Enum.Values = append(f.Enum.Values, EnumValue{Name: name, Number: int32(i), Added: true})
		}
	}
	return f
}

func lazily(name string) func() *Message {
	return sync.OnceValue(func() *Message { return Lookup(name) })
}
