package state

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/wire/schema"
)

// Table is a handle on the stored objects of one kind, in the order of their
// names. It holds no state itself.
type Table[T any] struct {
	kind   string
	encode func(T) (*schema.Message, []byte)
	decode func([]byte) (T, error)
	seal   func([]byte) (T, error) // nil for records
}

// Protos returns a table of messages. Snapshots name the kind, so it is for ever.
func Protos[M any, T interface {
	*M
	proto.Message
}](kind string) Table[T] {
	return Table[T]{
		kind:   kind,
		encode: func(m T) (*schema.Message, []byte) { return schema.Of(m), schema.Marshal(m) },
		decode: func(wire []byte) (T, error) {
			m := T(new(M))
			return m, proto.Unmarshal(wire, m)
		},
		seal: func(wire []byte) (T, error) {
			m := T(new(M))
			m.ProtoReflect().SetUnknown(slices.Clip(wire))
			return m, nil
		},
	}
}

// Sealed returns a view of a table of messages for reads that only pass them on
// to a client. The stored bytes ride as unknown fields, so nothing is decoded
// and encoded again, and every getter of such a message returns its zero.
func (t Table[T]) Sealed() Table[T] {
	t.decode = t.seal
	return t
}

// Records returns a table of values that encoding/json can write and read.
func Records[T any](kind string) Table[T] {
	return Table[T]{
		kind: kind,
		encode: func(value T) (*schema.Message, []byte) {
			text, err := json.Marshal(value)
			if err != nil {
				panic(fmt.Sprintf("state: storing a %s: %v", kind, err))
			}
			return nil, text
		},
		decode: func(text []byte) (value T, err error) { return value, json.Unmarshal(text, &value) },
	}
}

func (t Table[T]) read(tx *Tx, r row) T {
	tx.log.bytesRead += len(r.data)
	value, err := t.decode(r.data)
	if err != nil {
		panic(fmt.Sprintf("state: reading a %s: %v", t.kind, err))
	}
	return value
}

// Get returns a copy of an object, which the caller may change.
func (t Table[T]) Get(tx *Tx, name string) (value T, found bool) {
	r, found := tx.world.get(t.kind, name)
	if found {
		value = t.read(tx, r)
	}
	return value, found
}

// Has reports whether an object exists.
func (t Table[T]) Has(tx *Tx, name string) bool {
	_, found := tx.world.get(t.kind, name)
	return found
}

// HasAny reports whether some object's name has a prefix.
func (t Table[T]) HasAny(tx *Tx, prefix string) bool {
	for range tx.scan(t.kind, prefix, "") {
		return true
	}
	return false
}

// Put stores an object as the transaction's project's.
func (t Table[T]) Put(tx *Tx, name string, value T) {
	typ, data := t.encode(value)
	tx.put(t.kind, name, typ, data)
}

// Delete removes an object, if it exists.
func (t Table[T]) Delete(tx *Tx, name string) {
	if t.Has(tx, name) {
		tx.write(t.kind, name, row{})
	}
}

// DeleteAll removes the objects whose names have a prefix.
func (t Table[T]) DeleteAll(tx *Tx, prefix string) {
	for name := range tx.scan(t.kind, prefix, "") {
		tx.write(t.kind, name, row{})
	}
}

// Retire lets an object be forgotten once enough others were retired after it.
func (t Table[T]) Retire(tx *Tx, name string) { tx.retire(t.kind, name) }

// All yields the objects whose names have a prefix.
func (t Table[T]) All(tx *Tx, prefix string) iter.Seq2[string, T] { return t.After(tx, prefix, "") }

// Names returns the names that have a prefix, without reading their objects.
func (t Table[T]) Names(tx *Tx, prefix string) (names []string) {
	if table := tx.world.tables[t.kind]; table != nil {
		table.Ascend(prefix, func(name string, _ row) bool {
			if !strings.HasPrefix(name, prefix) {
				return false
			}
			names = append(names, name)
			return true
		})
	}
	return names
}

// After is All from just behind a name, which need not exist any more.
func (t Table[T]) After(tx *Tx, prefix, after string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for name, r := range tx.scan(t.kind, prefix, after) {
			if !yield(name, t.read(tx, r)) {
				return
			}
		}
	}
}
