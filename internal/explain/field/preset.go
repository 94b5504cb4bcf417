package field

import (
	"fmt"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/wire/schema"
)

// Default returns a function that is SetJSON for a field that is not set yet. A create fills in dozens,
// so the way to the field and its wire form are worked out once, at the first call.
func Default[M proto.Message](path, literal string) func(M) {
	prepared := sync.OnceValue(func() preset {
		var none M
		return newPreset(schema.Of(none), path, literal)
	})
	return func(m M) { prepared().fill(m) }
}

type preset struct {
	path    string
	wire    []byte
	way     []protoreflect.FieldDescriptor // as far as the Go protos have it
	isWhole bool                           // the way ends at the field
}

func newPreset(typ *schema.Message, path, literal string) preset {
	alone := typ.New()
	SetJSON(alone, path, literal)
	p := preset{path: path, wire: schema.Marshal(alone)}
	for name := range strings.SplitSeq(path, ".") {
		f := typ.Field(name)
		if p.isWhole = f.Descriptor != nil; !p.isWhole {
			break
		}
		p.way, typ = append(p.way, f.Descriptor), f.Message()
	}
	return p
}

func (p preset) fill(m proto.Message) {
	if p.isSet(m) {
		return
	}
	if err := (proto.UnmarshalOptions{Merge: true, AllowPartial: true}).Unmarshal(p.wire, m); err != nil {
		panic(fmt.Sprintf("field: defaulting %s of %s: %v", p.path, schema.Of(m).Name, err))
	}
}

func (p preset) isSet(m proto.Message) bool {
	parent := m.ProtoReflect()
	for i, d := range p.way {
		if !parent.Has(d) {
			return false
		}
		if p.isWhole && i == len(p.way)-1 {
			return true
		}
		parent = parent.Get(d).Message()
	}
	return len(parent.GetUnknown()) > 0 && Has(m, p.path)
}
