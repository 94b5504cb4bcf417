// Package schematest makes up messages for property tests. Importing it fixes
// rapid's seed; -rapid.seed=0 picks a fresh one.
package schematest

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"pgregory.net/rapid"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

// Maker makes JSON that fits a type, spelt as a read would spell it.
type Maker struct {
	*rand.Rand
	Beta         bool     // include what only the beta versions have
	DeclaredOnly bool     // leave out what the Go protos lack
	Words        []string // strings that mean something to the code under test
}

// New returns a Maker that picks evenly, where rapid's own draws favour the first few fields.
func New(t *rapid.T) *Maker {
	seed := rapid.SliceOfN(rapid.Uint64(), 2, 2).Draw(t, "seed")
	return &Maker{Rand: rand.New(rand.NewPCG(seed[0], seed[1]))}
}

// Pick returns one of the items.
func Pick[T any](m *Maker, items ...T) T { return items[m.IntN(len(items))] }

// Message returns a message with about size fields set, those of its parts included.
func (m *Maker) Message(typ *schema.Message, size int) jsontree.Value {
	message, oneofs := jsontree.Record(), map[string]bool{}
	for size > 0 && len(typ.Fields) > 0 {
		f, share := Pick(m, typ.Fields...), 1
		if f.Message() != nil {
			share += m.IntN(size)
		}
		if size -= share; m.Allows(f) && !oneofs[f.Oneof] {
			message, oneofs[f.Oneof] = message.With(f.Name, m.Field(f, share-1)), f.Oneof != ""
		}
	}
	return message
}

// Allows reports whether the Maker may set a field.
func (m *Maker) Allows(f *schema.Field) bool { return m.allows(f.BetaOnly, f.Descriptor == nil) }

func (m *Maker) allows(beta, added bool) bool {
	return (m.Beta || !beta) && (!m.DeclaredOnly || !added)
}

// Field returns a value for a field.
func (m *Maker) Field(f *schema.Field, size int) jsontree.Value {
	switch count := 1 + m.IntN(2); {
	case f.Map:
		entries := jsontree.Record()
		for range count {
			entries = entries.With(m.text(), m.element(f, size/count))
		}
		return entries
	case f.List:
		items := make([]jsontree.Value, count)
		for i := range items {
			items[i] = m.element(f, size/count)
		}
		return jsontree.List(items...)
	default:
		return m.element(f, size)
	}
}

var (
	numbers = map[protoreflect.Kind][]string{
		protoreflect.BoolKind:   {"true", "true", "false"},
		protoreflect.Int32Kind:  {"0", "1", "2", "3", "8", "100", "-1", "2147483647", "-2147483648"},
		protoreflect.Uint32Kind: {"0", "1", "4294967295"},
		protoreflect.Int64Kind:  {`"0"`, `"1"`, `"16"`, `"110"`, `"-1"`, `"9223372036854775807"`, `"-9223372036854775808"`},
		protoreflect.Uint64Kind: {`"0"`, `"1"`, `"18446744073709551615"`},
		protoreflect.FloatKind:  {"0", "0.1", "1", "-2.5", "1e+30", `"NaN"`, `"Infinity"`},
		protoreflect.DoubleKind: {"0", "0.1", "0.5", "1", "-2.5", "1e+300", `"NaN"`, `"-Infinity"`},
		protoreflect.BytesKind:  {`""`, `"AA=="`, `"+/+/"`, `"ZXRhZw=="`},
	}
	textForms = map[string][]string{
		"google.protobuf.Duration":  {"0s", "1s", "600s", "3600s", "0.500s", "-1.000000001s", "315576000000s"},
		"google.protobuf.Timestamp": {"0001-01-01T00:00:00Z", "2026-01-02T03:04:05.006Z", "2026-03-02T00:00:00Z", "9999-12-31T23:59:59.999999999Z"},
		"google.protobuf.FieldMask": {"", "labels", "config.workerConfig.numInstances", "labels,config.lifecycleConfig.idleDeleteTtl"},
	}
	oddTexts = []string{"", "a", "-", "/", ".", "A b", "<b>&\"'\\\n\x00", "żółć😀", "0", "%", strings.Repeat("x", 300)}
)

func (m *Maker) text() string {
	if len(m.Words) > 0 && m.IntN(4) > 0 {
		return Pick(m, m.Words...)
	}
	return Pick(m, oddTexts...)
}

func (m *Maker) element(f *schema.Field, size int) jsontree.Value {
	switch typ := f.Message(); {
	case f.Enum != nil:
		values := slices.DeleteFunc(slices.Clone(f.Enum.Values), func(v schema.EnumValue) bool { return !m.allows(v.BetaOnly, v.Added) })
		canonical, _ := f.Enum.Numbered(Pick(m, values...).Number)
		return jsontree.Text(canonical.Name)
	case f.Kind == protoreflect.StringKind:
		return jsontree.Text(m.text())
	case typ == nil:
		return jsontree.MustParse(Pick(m, numbers[f.Kind]...))
	case textForms[typ.Name] != nil:
		return jsontree.Text(Pick(m, textForms[typ.Name]...))
	case typ.Name == "google.protobuf.Any":
		const packed = "google.rpc.ErrorInfo"
		return m.Message(schema.Lookup(packed), size).With("@type", jsontree.Text(schema.TypePrefix+packed))
	case strings.HasPrefix(typ.Name, "google.protobuf.") && len(typ.Fields) == 1:
		return m.element(typ.Fields[0], 0)
	default:
		return m.Message(typ, size)
	}
}
