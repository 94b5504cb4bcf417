package restjson

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Retyped is Canonical for notations that do not keep JSON's types, such as YAML
// and Go's %v: a number or a boolean where a string belongs becomes its text.
func Retyped(typ *schema.Message, value jsontree.Value) jsontree.Value {
	return Canonical(typ, withStrings(typ, value))
}

func withStrings(typ *schema.Message, value jsontree.Value) jsontree.Value {
	value.Members = slices.Clone(value.Members)
	for i, m := range value.Members {
		if f := typ.Field(m.Key); f != nil {
			value.Members[i].Value = fieldWithStrings(f, m.Value, f.List || f.Map)
		}
	}
	return value
}

func fieldWithStrings(f *schema.Field, value jsontree.Value, collection bool) jsontree.Value {
	switch {
	case collection && value.Kind == jsontree.Array:
		value.Items = slices.Clone(value.Items)
		for i, item := range value.Items {
			value.Items[i] = fieldWithStrings(f, item, false)
		}
	case collection && f.Map:
		value.Members = slices.Clone(value.Members)
		for i, m := range value.Members {
			value.Members[i].Value = fieldWithStrings(f, m.Value, false)
		}
	case f.Message() != nil && f.Message().Name == "google.protobuf.Timestamp" && value.Kind == jsontree.String:
		return jsontree.Text(strings.Replace(value.Text, " ", "T", 1)) // as YAML libraries write a time
	case f.Message() != nil:
		return withStrings(f.Message(), value)
	case f.Kind == protoreflect.StringKind && (value.Kind == jsontree.Number || value.Kind == jsontree.Bool):
		return jsontree.Text(value.Text)
	}
	return value
}

// ReadDescribed fills a message from what gcloud printed. That may be newer than
// our schema, so what we do not know is left out.
func ReadDescribed(described jsontree.Value, into proto.Message) error {
	return Dialect{Lenient: true}.Unmarshal(Retyped(schema.Of(into), described), into)
}
