package paste

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// asSent spells a body that went over the wire. Its mistakes stay, so that they get Google's refusal.
func asSent(typ *schema.Message, body document) jsontree.Value {
	if body.untyped {
		return restjson.Retyped(typ, reshaped(typ, body.value))
	}
	return restjson.Canonical(typ, unmaskedBlocks(typ, body.value))
}

// unmaskedBlocks reads *** as {} where a message or a map belongs.
func unmaskedBlocks(typ *schema.Message, value jsontree.Value) jsontree.Value {
	if typ == nil || restjson.IsScalar(typ) {
		return value
	}
	if value.Kind == jsontree.String && value.Text == masked {
		return jsontree.Record()
	}
	result := jsontree.Value{Kind: value.Kind, Text: value.Text}
	for _, item := range value.Items {
		result.Items = append(result.Items, unmaskedBlocks(typ, item))
	}
	for _, m := range value.Members {
		if f := typ.Field(m.Key); f != nil && f.Map && m.Value.Text == masked {
			m.Value = jsontree.Record()
		} else if f != nil && !f.Map {
			m.Value = unmaskedBlocks(f.Message(), m.Value)
		}
		result.Members = append(result.Members, m)
	}
	return result
}

// reshaped lays a message out as JSON does, where its notation follows the
// proto: lists as repeated keys, maps as pairs, durations as seconds and nanos.
func reshaped(typ *schema.Message, value jsontree.Value) jsontree.Value {
	if typ == nil || value.Kind != jsontree.Object {
		return unmaskedBlocks(typ, value)
	}
	object, places := jsontree.Record(), map[*schema.Field]int{}
	for _, m := range value.Members {
		f := typ.Field(m.Key)
		if f == nil {
			f = typ.Field(strings.TrimSuffix(m.Key, "_")) // Python's type_
		}
		if !m.Value.Exists() || m.Key == "@type" {
			continue
		}
		if f == nil {
			object.Members = append(object.Members, m)
			continue
		}
		place, repeated := places[f]
		if !repeated {
			place, places[f] = len(object.Members), len(object.Members)
			object.Members = append(object.Members, jsontree.Member{Key: f.Name})
		}
		object.Members[place].Value = merged(f, object.Members[place].Value, m.Value)
	}
	return object
}

// merged adds one occurrence of a field to those before it.
func merged(f *schema.Field, before, value jsontree.Value) jsontree.Value {
	items := value.Items
	if value.Kind != jsontree.Array {
		items = []jsontree.Value{value}
	}
	switch {
	case f.Map && value.Text == masked:
		return jsontree.Record()
	case f.Map && value.Kind >= jsontree.Array:
		before.Kind = jsontree.Object
		for _, item := range items {
			for _, entry := range mapEntries(item) {
				before.Members = append(before.Members, jsontree.Member{Key: entry.Key, Value: element(f, entry.Value)})
			}
		}
		return before
	case f.List:
		before.Kind = jsontree.Array
		for _, item := range items {
			before.Items = append(before.Items, element(f, item))
		}
		return before
	default:
		return element(f, value)
	}
}

func mapEntries(object jsontree.Value) []jsontree.Member {
	key, value := object.Get("key"), object.Get("value")
	if key.Kind != jsontree.String || len(object.Without("key", "value").Members) > 0 {
		return object.Members
	}
	if !value.Exists() {
		value = jsontree.Text("")
	}
	return []jsontree.Member{{Key: key.Text, Value: value}}
}

func element(f *schema.Field, value jsontree.Value) jsontree.Value {
	typ := f.Message()
	if f.Enum != nil && value.Kind == jsontree.String { // Component.JUPYTER
		if named, known := f.Enum.Named(value.Text[strings.LastIndexByte(value.Text, '.')+1:]); known {
			return jsontree.Text(named.Name)
		}
	}
	if f.Kind == protoreflect.BoolKind && value.Kind == jsontree.String && strings.EqualFold(value.Text, "true") {
		return jsontree.Flag(true)
	}
	if typ == nil || !restjson.IsScalar(typ) {
		return reshaped(typ, value)
	}
	if value.Kind != jsontree.Object {
		return value
	}
	seconds, nanos := value.Get("seconds"), value.Get("nanos").Int64()
	isKnown := !seconds.Exists() || seconds.Text == "0" || seconds.Int64() != 0
	switch typ.Name {
	case "google.protobuf.Duration":
		if !isKnown {
			return seconds // a variable
		}
		return jsontree.Text(fmt.Sprintf("%d.%09ds", seconds.Int64(), max(nanos, -nanos)))
	case "google.protobuf.Timestamp":
		if !isKnown {
			return seconds
		}
		return jsontree.Text(time.Unix(seconds.Int64(), nanos).UTC().Format(time.RFC3339Nano))
	case "google.protobuf.FieldMask":
		return jsontree.Text(strings.Join(reshaped(typ, value).Get("paths").Strings(), ","))
	default:
		if wrapped := value.Get("value"); wrapped.Exists() || typ.Fields[0].Kind != protoreflect.BoolKind {
			return wrapped
		}
		return jsontree.Flag(false)
	}
}
