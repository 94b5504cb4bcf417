package state

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Table is a handle on a project's stored objects of one kind, in the order of
// their names. It holds no state itself.
type Table[T any] struct {
	View[T]
	encode func(T) []byte
}

// Protos returns a table of messages. Snapshots name the kind, so it is for ever.
func Protos[M any, T interface {
	*M
	proto.Message
}](kind string) Table[T] {
	decode := func(wire []byte) (T, error) {
		m := T(new(M))
		return m, proto.Unmarshal(wire, m)
	}
	typ := sync.OnceValue(func() *schema.Message { return schema.Of(T(nil)) })
	return newTable(func(m T) []byte { return schema.Marshal(m) }, decode, Kind{
		Name: kind, typ: typ,
		print: func(wire []byte) []byte { return restjson.Dialect{}.Print(typ(), wire) },
		parse: func(value jsontree.Value) ([]byte, error) {
			wire, err := restjson.Dialect{}.Wire(typ(), value)
			if err == nil {
				_, err = decode(wire)
			}
			return tight(wire), err
		},
	})
}

// Records returns a table of values that encoding/json can write and read.
func Records[T any](kind string) Table[T] {
	encode := func(value T) []byte {
		text, err := json.Marshal(value)
		if err != nil {
			panic(fmt.Sprintf("state: storing a %s: %v", kind, err))
		}
		return text
	}
	decode := func(text []byte) (value T, err error) {
		err = json.Unmarshal(text, &value)
		return value, err
	}
	return newTable(encode, decode, Kind{
		Name:  kind,
		print: func(text []byte) []byte { return text },
		parse: func(value jsontree.Value) ([]byte, error) {
			text := value.Append(nil)
			_, err := decode(text)
			return tight(text), err
		},
	})
}

// tight returns bytes without the spare room that appending left.
func tight(data []byte) []byte { return append(make([]byte, 0, len(data)), data...) }

// Blobs returns a table of contents that cost nothing to read, however large.
func Blobs(kind string) Table[Blob] {
	return newTable(func(b Blob) []byte { return b.data }, func(data []byte) (Blob, error) { return Blob{data}, nil }, Kind{
		Name:  kind,
		print: func(data []byte) []byte { return append(base64.StdEncoding.AppendEncode([]byte{'"'}, data), '"') },
		parse: func(value jsontree.Value) (data []byte, err error) {
			err = json.Unmarshal(value.Append(nil), &data)
			return data, err
		},
	})
}

func newTable[T any](encode func(T) []byte, decode func([]byte) (T, error), kind Kind) Table[T] {
	return Table[T]{View[T]{kind: &kind, decode: decode}, encode}
}

// Shared returns the table as one that other projects can read through Everywhere.
// Its writes cost a little more, and every handle on a kind must agree.
func (t Table[T]) Shared() Table[T] {
	kind := *t.kind
	kind.shared, t.kind = true, &kind
	return t
}

// Everywhere returns a view of a shared table in all projects: the others' objects as
// they were committed when the transaction began. It is the one way across projects.
func (t Table[T]) Everywhere() View[T] {
	if !t.kind.shared {
		panic("state: " + t.kind.Name + " is not shared")
	}
	t.everywhere = true
	return t.View
}

// EncodedBy returns a table of messages with a faster way to their wire form.
func (t Table[T]) EncodedBy(encode func(T) []byte) Table[T] {
	t.encode = encode
	return t
}

// Encoded returns a view of a table of messages for reads that only pass them on, which need not decode them.
func (t Table[T]) Encoded() View[schema.Encoded] {
	typ := t.kind.typ()
	return View[schema.Encoded]{kind: t.kind, decode: func(wire []byte) (schema.Encoded, error) { return schema.Encoded{Type: typ, Wire: wire}, nil }}
}

// Put stores an object.
func (t Table[T]) Put(tx *Tx, name string, value T) { tx.put(t.kind, name, t.encode(value)) }

// Delete removes an object, if it exists.
func (t Table[T]) Delete(tx *Tx, name string) { tx.remove(t.row(tx, name)) }

// DeleteAll removes the objects whose names have a prefix.
func (t Table[T]) DeleteAll(tx *Tx, prefix string) {
	for r := range t.scan(tx, prefix, "") {
		tx.remove(r)
	}
}

// Retire lets an object be forgotten once its project has retired enough others after it.
func (t Table[T]) Retire(tx *Tx, name string) {
	if r := t.row(tx, name); r != nil {
		tx.write(tx.draft.retire(*r))
	}
}
