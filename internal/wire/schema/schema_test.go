package schema_test

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	_ "cloud.google.com/go/container/apiv1/containerpb"
	_ "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/testkit/schematest"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// checkRoundTrip sends one addition through a Go message, and sees who gets it back.
func checkRoundTrip(t *testing.T, typ *schema.Message, f *schema.Field, value jsontree.Value, betaOnly bool) {
	t.Helper()
	sent, message := jsontree.Record().With(f.Name, value), typ.New()
	if err := (restjson.Dialect{Version: "v1beta1"}).Unmarshal(sent, message); err != nil {
		t.Errorf("%s: %s is refused: %v", typ.Name, sent, err)
		return
	}
	if got := (restjson.Dialect{Version: "v1beta1"}).Tree(message); !got.Equal(sent) || !field.Get(message, f.Name).Equal(value) {
		t.Errorf("%s: %s reads back as %s", typ.Name, sent, got)
	}
	v1 := restjson.Dialect{Version: "v1"}
	_, refusal := v1.Wire(typ, sent)
	if shown := v1.Tree(message); shown.Equal(sent) == betaOnly || (betaOnly && len(shown.Members) > 0) || (refusal != nil) != betaOnly {
		t.Errorf("%s: v1 shows %s and answers %v to %s; beta only: %v", typ.Name, shown, refusal, sent, betaOnly)
	}
	if leaked := typ.Strip(schema.Marshal(message)); len(leaked) > 0 {
		t.Errorf("%s: %s would reach a gRPC client as %x", typ.Name, sent, leaked)
	}
}

func TestEveryAddedFieldMakesTheRoundTrip(t *testing.T) {
	maker := &schematest.Maker{Rand: rand.New(rand.NewPCG(1, 2))}
	for _, added := range schema.AddedFields() {
		typ := schema.Lookup(added[0])
		f := typ.Field(added[1])
		if f.Descriptor != nil || (f.Kind == protoreflect.MessageKind && f.Message() == nil) {
			t.Fatalf("%v is declared after all, or has no type", added)
		}
		values := []jsontree.Value{maker.Field(f, 0)}
		for slices.Contains([]string{"", "0", "false"}, values[0].Text) && values[0].Kind < jsontree.Array { // a zero is not kept
			values[0] = maker.Field(f, 0)
		}
		if f.Enum != nil {
			values = nil
			for _, v := range f.Enum.Values[1:] {
				values = append(values, enumValue(f, v.Name))
			}
		}
		for _, value := range values {
			checkRoundTrip(t, typ, f, value, f.BetaOnly)
		}
	}
}

func enumValue(f *schema.Field, name string) jsontree.Value {
	if f.List {
		return jsontree.Texts(name)
	}
	return jsontree.Text(name)
}

func TestEveryAddedEnumValueMakesTheRoundTrip(t *testing.T) {
	untried := schema.AddedValues()
	protoregistry.GlobalTypes.RangeMessages(func(message protoreflect.MessageType) bool {
		typ := schema.Lookup(string(message.Descriptor().FullName()))
		for _, f := range typ.Fields {
			if f.Enum == nil || f.Descriptor == nil {
				continue
			}
			for _, v := range f.Enum.Values {
				if v.Added {
					checkRoundTrip(t, typ, f, enumValue(f, v.Name), v.BetaOnly)
					untried = slices.DeleteFunc(untried, func(added [2]string) bool { return added == [2]string{f.Enum.Name, v.Name} })
				}
			}
		}
		return true
	})
	if len(untried) > 0 {
		t.Errorf("no field takes %v", untried)
	}
}

// The codec leaves out what these two APIs never use. A newer proto may change that.
func TestTheAPIsUseOnlyWhatTheCodecKnows(t *testing.T) {
	unknownKinds := []protoreflect.Kind{
		protoreflect.Sint32Kind, protoreflect.Sint64Kind, protoreflect.Fixed32Kind, protoreflect.Fixed64Kind,
		protoreflect.Sfixed32Kind, protoreflect.Sfixed64Kind, protoreflect.GroupKind,
	}
	unknownTypes := []string{"google.protobuf.Struct", "google.protobuf.Value", "google.protobuf.ListValue"}
	protoregistry.GlobalTypes.RangeMessages(func(message protoreflect.MessageType) bool {
		name := string(message.Descriptor().FullName())
		if !strings.HasPrefix(name, "google.cloud.dataproc.") && !strings.HasPrefix(name, "google.container.") {
			return true
		}
		for _, f := range schema.Lookup(name).Fields {
			if slices.Contains(unknownKinds, f.Kind) || (f.Message() != nil && slices.Contains(unknownTypes, f.Message().Name)) ||
				(f.Map && f.Descriptor != nil && f.Descriptor.MapKey().Kind() != protoreflect.StringKind) {
				t.Errorf("%s.%s is of a type that package restjson does not write as protojson does", name, f.Name)
			}
		}
		return true
	})
}

func TestStripReachesIntoAnyAndSortsMaps(t *testing.T) {
	cluster := schema.Lookup("google.cloud.dataproc.v1.Cluster").New()
	field.SetJSON(cluster, "labels", `{"a":"1","b":"2","c":"3","d":"4","e":"5"}`)
	field.SetJSON(cluster, "config.tempBucket", `"kept"`)
	public := proto.Clone(cluster)
	field.SetJSON(cluster, "config.diagnosticBucket", `"private"`)
	packed := schema.Pack(public)
	packed.Value, _ = proto.MarshalOptions{Deterministic: true}.Marshal(public)
	for range 10 {
		if got := schema.Of(packed).Strip(schema.Marshal(schema.Pack(cluster))); !bytes.Equal(got, schema.Marshal(packed)) {
			t.Fatalf("got %q, want %q", got, schema.Marshal(packed))
		}
	}
}

func TestAppendEntriesReadsBackAsTheMap(t *testing.T) {
	entries := map[string]string{"": "", "a": "b", strings.Repeat("k", 200): strings.Repeat("é", 9000)}
	typ := schema.Lookup("google.cloud.dataproc.v1.SoftwareConfig")
	read := typ.New()
	wire := typ.Field("properties").AppendEntries(nil, entries)
	if err := proto.Unmarshal(wire, read); err != nil || len(wire) != typ.Field("properties").SizeOfEntries(entries) {
		t.Fatalf("%d bytes: %v", len(wire), err)
	}
	if got := read.(interface{ GetProperties() map[string]string }).GetProperties(); !maps.Equal(got, entries) {
		t.Errorf("got %.40q", got)
	}
}
