package restjson

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Marshal returns a message as compact JSON.
func (d Dialect) Marshal(m proto.Message) []byte {
	e := newEncoder(d)
	defer encoders.Put(e)
	e.wire = schema.AppendWire(e.wire[:0], m)
	e.message(schema.Of(m), e.wire)
	return bytes.Clone(e.out)
}

// Tree returns a message as a JSON tree.
func (d Dialect) Tree(m proto.Message) jsontree.Value {
	return jsontree.MustParse(string(d.Marshal(m)))
}

// Print returns a wire form as compact JSON, with fields in the order of their
// numbers and map keys sorted.
func (d Dialect) Print(typ *schema.Message, wire []byte) []byte {
	e := newEncoder(d)
	defer encoders.Put(e)
	e.message(typ, wire)
	return bytes.Clone(e.out)
}

// encoders are reused for their buffers.
var encoders sync.Pool

func newEncoder(d Dialect) *encoder {
	e, reused := encoders.Get().(*encoder)
	if !reused {
		e = &encoder{}
	}
	e.Dialect, e.out, e.stack = d, e.out[:0], e.stack[:0]
	return e
}

type encoder struct {
	Dialect
	wire  []byte
	out   []byte
	stack []schema.Chunk // the chunks of each open message, to spare allocations
}

func (e *encoder) message(typ *schema.Message, wire []byte) {
	if strings.HasPrefix(typ.Name, "google.protobuf.") && e.wellKnown(typ, wire) {
		return
	}
	e.out = append(e.out, '{')
	e.members(typ, wire)
	e.out = append(e.out, '}')
}

func (e *encoder) wellKnown(typ *schema.Message, wire []byte) bool {
	switch first, second := schema.Pair(wire); {
	case textForms[typ.Name].print != nil:
		e.out = jsontree.AppendString(e.out, textForms[typ.Name].print(wire))
	case isWrapper(typ):
		e.out = appendScalar(e.out, typ.Numbered(1).Kind, first)
	case typ.Name == anyName && len(first.Bytes) > 0:
		e.out = jsontree.AppendString(append(e.out, `{"@type":`...), e.typeName(string(first.Bytes)))
		if inner := schema.Lookup(strings.TrimPrefix(string(first.Bytes), schema.TypePrefix)); inner != nil {
			e.members(inner, second.Bytes)
		}
		e.out = append(e.out, '}')
	default:
		return false
	}
	return true
}

func (e *encoder) members(typ *schema.Message, wire []byte) {
	base := len(e.stack)
	e.stack = schema.Split(e.stack, wire)
	for chunks := e.stack[base:]; len(chunks) > 0; {
		count := 1
		for count < len(chunks) && chunks[count].Number == chunks[0].Number {
			count++
		}
		if f := typ.Numbered(chunks[0].Number); f != nil && e.knows(f.BetaOnly) {
			e.field(f, chunks[:count])
		}
		chunks = chunks[count:]
	}
	e.stack = e.stack[:base]
}

// separate writes a comma unless an object or a list has just been opened.
func (e *encoder) separate() {
	if last := e.out[len(e.out)-1]; last != '{' && last != '[' {
		e.out = append(e.out, ',')
	}
}

func (e *encoder) field(f *schema.Field, chunks []schema.Chunk) {
	if !f.Map && f.Message() == nil {
		if chunks = e.visible(f, chunks); len(chunks) == 0 {
			return
		}
	}
	e.separate()
	e.out = append(append(append(e.out, '"'), f.Name...), '"', ':')
	switch {
	case f.Map:
		e.entries(f, chunks)
	case f.List:
		e.out = append(e.out, '[')
		for _, chunk := range chunks {
			e.separate()
			e.element(f, chunk)
		}
		e.out = append(e.out, ']')
	case f.Message() != nil: // occurrences of one message merge
		wire := slices.Clip(chunks[0].Bytes)
		for _, more := range chunks[1:] {
			wire = append(wire, more.Bytes...)
		}
		e.message(f.Message(), wire)
	default:
		e.element(f, chunks[len(chunks)-1])
	}
}

// visible unpacks a scalar field and leaves out the enum values of other versions.
func (e *encoder) visible(f *schema.Field, chunks []schema.Chunk) []schema.Chunk {
	values := chunks // the encoder's own, so they may be deleted from
	if slices.ContainsFunc(chunks, func(chunk schema.Chunk) bool { return chunk.Type != f.WireType() }) {
		values = nil
		for _, chunk := range chunks {
			values = append(values, f.Unpack(chunk)...)
		}
	}
	if f.Enum == nil {
		return values
	}
	return slices.DeleteFunc(values, func(chunk schema.Chunk) bool {
		value, _ := f.Enum.Numbered(int32(chunk.Bits))
		return !e.knows(value.BetaOnly)
	})
}

func (e *encoder) entries(f *schema.Field, chunks []schema.Chunk) {
	type entry struct {
		key   []byte
		place int
	}
	entries := make([]entry, len(chunks))
	for i, chunk := range chunks {
		key, _ := schema.Pair(chunk.Bytes)
		entries[i] = entry{key.Bytes, i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(bytes.Compare(a.key, b.key), a.place-b.place) })
	e.out = append(e.out, '{')
	for i, en := range entries {
		if i+1 < len(entries) && bytes.Equal(en.key, entries[i+1].key) { // of a repeated key the last one counts
			continue
		}
		e.separate()
		e.out = append(jsontree.AppendString(e.out, en.key), ':')
		_, value := schema.Pair(chunks[en.place].Bytes)
		e.element(f, value)
	}
	e.out = append(e.out, '}')
}

func (e *encoder) element(f *schema.Field, chunk schema.Chunk) {
	switch {
	case f.Message() != nil:
		e.message(f.Message(), chunk.Bytes)
	case f.Enum == nil:
		e.out = appendScalar(e.out, f.Kind, chunk)
	default:
		// Google's number for an added value is unknown, so its name stands.
		if value, ok := f.Enum.Numbered(int32(chunk.Bits)); ok && (!e.Numbers || value.Added) {
			e.out = jsontree.AppendString(e.out, value.Name)
		} else {
			e.out = strconv.AppendInt(e.out, int64(int32(chunk.Bits)), 10)
		}
	}
}
