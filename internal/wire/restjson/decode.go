// Package restjson turns JSON into protos and back as Google's REST front end
// does. It works on the wire form, driven by package schema, so the fields that
// the Go protos lack need no special case.
package restjson

import (
	"fmt"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Dialect is the JSON of one API version.
type Dialect struct {
	Version string // such as v1beta1; empty knows every field and prints v1 type names
	Lenient bool   // pass over unknown fields and enum values
	Numbers bool   // print enums as numbers
}

func (d Dialect) knows(betaOnly bool) bool { return !betaOnly || d.Version != "v1" }

// typeName puts the dialect's version into the name of a Dataproc or GKE type.
func (d Dialect) typeName(name string) string {
	if d.Version == "" || d.Version == "v1" {
		return name
	}
	for _, api := range [...]string{"google.cloud.dataproc.", "google.container."} {
		name = strings.Replace(name, api+"v1.", api+d.Version+".", 1)
	}
	return name
}

// Unmarshal merges JSON into a message.
func (d Dialect) Unmarshal(value jsontree.Value, into proto.Message) error {
	wire, err := d.Wire(schema.Of(into), value)
	if err != nil {
		return err
	}
	return proto.UnmarshalOptions{Merge: true}.Unmarshal(wire, into)
}

// Wire returns the wire form of a message written as JSON.
func (d Dialect) Wire(typ *schema.Message, value jsontree.Value) ([]byte, error) {
	if value.Kind != jsontree.Object {
		return nil, apierror.Invalidf(
			`Invalid JSON payload received. Unknown name "": Root element must be a message.`).By(InvalidJSONRule)
	}
	dec := decoder{Dialect: d}
	wire := dec.members(nil, typ, value)
	if dec.faults != nil {
		return nil, dec.refusal()
	}
	return wire, nil
}

// maxFaults bounds the length of a refusal.
const maxFaults = 50

type decoder struct {
	Dialect
	at     jsontree.Path // in snake_case, as Google reports it
	faults []*apierror.Error
}

func (d *decoder) refusal() error {
	details := &errdetails.BadRequest{}
	var lines []string
	for _, fault := range d.faults {
		lines = append(lines, fault.Message)
		details.FieldViolations = append(details.FieldViolations,
			&errdetails.BadRequest_FieldViolation{Field: fault.Field, Description: fault.Message})
	}
	refusal := *d.faults[0]
	refusal.Message, refusal.Field = strings.Join(lines, "\n"), schema.CamelCase(refusal.Field)
	return refusal.WithReason("invalid").WithDetail(details)
}

func (d *decoder) fault(err *apierror.Error) {
	if len(d.faults) < maxFaults {
		d.faults = append(d.faults, err.At(d.at.String()))
	}
}

func (d *decoder) where() string {
	if len(d.at) == 0 {
		return ""
	}
	return fmt.Sprintf(" at '%s'", d.at)
}

func (d *decoder) unknownName(name, problem string) {
	d.fault(apierror.Invalidf("Invalid JSON payload received. Unknown name %.500q%s: %s", name, d.where(), problem).By(UnknownFieldRule))
}

func (d *decoder) invalid(what, problem string) {
	d.fault(apierror.Invalidf("Invalid value%s (%s), %.500s", d.where(), what, problem).By(InvalidValueRule))
}

func (d *decoder) enter(step jsontree.Step) { d.at = append(d.at, step) }
func (d *decoder) leave()                   { d.at = d.at[:len(d.at)-1] }

func (d *decoder) members(wire []byte, typ *schema.Message, object jsontree.Value) []byte {
	var oneofs map[string]*schema.Field
	for _, m := range object.Members {
		f := typ.Field(m.Key)
		switch {
		case f == nil || !d.knows(f.BetaOnly):
			if !d.Lenient {
				d.unknownName(m.Key, "Cannot find field.")
			}
		case !m.Value.Exists():
		case oneofs[f.Oneof] != nil && oneofs[f.Oneof] != f:
			d.invalid("oneof", fmt.Sprintf("oneof field '%s' is already set. Cannot set '%s'", f.Oneof, m.Key))
		case m.Value.Kind == jsontree.Array && !f.List && (!f.Map || len(m.Value.Items) > 0):
			d.unknownName(m.Key, "Proto field is not repeating, cannot start list.")
		case m.Value.Kind == jsontree.Object && f.Message() == nil && !f.Map:
			d.invalid(f.ProtoName, "Starting an object on a scalar field")
		default:
			if f.Oneof != "" {
				if oneofs == nil {
					oneofs = map[string]*schema.Field{}
				}
				oneofs[f.Oneof] = f
			}
			d.enter(jsontree.Step{Key: f.ProtoName})
			wire = d.field(wire, f, m.Value)
			d.leave()
		}
	}
	return wire
}

func (d *decoder) field(wire []byte, f *schema.Field, value jsontree.Value) []byte {
	switch {
	case f.Map:
		return d.entries(wire, f, value)
	case value.Kind != jsontree.Array: // Google takes a lone value for a list of one
		return d.element(wire, f, f.Number, value, f.List || f.Presence)
	}
	for i, item := range value.Items {
		if item.Exists() {
			d.enter(jsontree.Step{Index: i, IsItem: true})
			wire = d.element(wire, f, f.Number, item, true)
			d.leave()
		}
	}
	return wire
}

func (d *decoder) entries(wire []byte, f *schema.Field, value jsontree.Value) []byte {
	if value.Kind < jsontree.Array {
		d.invalid("Map", value.String())
	}
	for i, m := range value.Members {
		if !m.Value.Exists() {
			continue
		}
		d.enter(jsontree.Step{Index: i, IsItem: true})
		d.enter(jsontree.Step{Key: "value"})
		entry := protowire.AppendString(protowire.AppendTag(nil, 1, protowire.BytesType), m.Key)
		entry = d.element(entry, f, 2, m.Value, true)
		wire = protowire.AppendBytes(protowire.AppendTag(wire, f.Number, protowire.BytesType), entry)
		d.leave()
		d.leave()
	}
	return wire
}

// element appends one value of a field.
func (d *decoder) element(wire []byte, f *schema.Field, number protowire.Number, value jsontree.Value, keepZero bool) []byte {
	chunk, ok := schema.Chunk{Number: number, Type: f.WireType()}, true
	switch {
	case f.Message() != nil:
		chunk.Bytes = d.message(f.Message(), value)
	case f.Enum != nil:
		if chunk.Bits, ok = d.enum(f.Enum, value); !ok && (!d.Lenient || !mayBeNewer(value)) {
			d.invalid(schema.TypePrefix+d.typeName(f.Enum.Name), value.String())
		}
	default:
		if ok = parseScalar(f.Kind, value, &chunk); !ok {
			d.invalid("TYPE_"+strings.ToUpper(f.Kind.String()), value.String())
		}
	}
	if !ok || (!keepZero && chunk.Bits == 0 && len(chunk.Bytes) == 0) {
		return wire
	}
	return chunk.Append(wire)
}

func (d *decoder) enum(enum *schema.Enum, value jsontree.Value) (uint64, bool) {
	found, ok := enumValue(enum, value)
	return uint64(found.Number), ok && d.knows(found.BetaOnly)
}

func (d *decoder) message(typ *schema.Message, value jsontree.Value) []byte {
	url := func() string { return schema.TypePrefix + d.typeName(typ.Name) }
	switch special := textForms[typ.Name]; {
	case isWrapper(typ) && value.Kind != jsontree.Object:
		return d.element(nil, typ.Numbered(1), 1, value, false)
	case special.parse != nil && value.Kind == jsontree.String:
		wire, problem := special.parse(value.Text)
		if problem != "" {
			d.invalid(url(), fmt.Sprintf("Field '%s', %s", d.fieldName(), problem))
		}
		return wire
	case value.Kind != jsontree.Object:
		d.invalid(url(), value.String())
		return nil
	case typ.Name == anyName:
		return d.packed(value)
	default: // a time or a mask may be written as its fields, too
		wire := d.members(nil, typ, value)
		if special.parse != nil {
			if _, problem := special.parse(special.print(wire)); problem != "" {
				d.invalid(url(), fmt.Sprintf("Field '%s', %s", d.fieldName(), problem))
			}
		}
		return wire
	}
}

func (d *decoder) fieldName() string {
	for i := len(d.at) - 1; i >= 0; i-- {
		if !d.at[i].IsItem {
			return schema.CamelCase(d.at[i].Key)
		}
	}
	return ""
}

func (d *decoder) packed(value jsontree.Value) []byte {
	url := value.Get("@type").Text
	inner := schema.Lookup(strings.TrimPrefix(url, schema.TypePrefix))
	if inner == nil {
		if len(value.Members) > 0 {
			d.invalid("Any", fmt.Sprintf("Invalid type URL, unknown type: %s", url))
		}
		return nil
	}
	wire := protowire.AppendString(protowire.AppendTag(nil, 1, protowire.BytesType), url)
	return protowire.AppendBytes(protowire.AppendTag(wire, 2, protowire.BytesType), d.members(nil, inner, value.Without("@type")))
}
