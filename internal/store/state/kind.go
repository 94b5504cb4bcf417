package state

import (
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Kind describes a table to the code that handles every kind alike.
type Kind struct {
	Name  string
	typ   func() *schema.Message // returns nil for records; a function, since describing a type slows the start
	check func([]byte) error
}

// Kind describes the table.
func (t Table[T]) Kind() Kind {
	return Kind{
		Name: t.kind,
		typ: func() *schema.Message {
			var zero T
			if m, ok := any(zero).(proto.Message); ok {
				return schema.Of(m)
			}
			return nil
		},
		check: func(data []byte) error {
			_, err := t.decode(data)
			return err
		},
	}
}

// Patch applies a JSON merge patch to an object, with no rule in between.
func (k Kind) Patch(tx *Tx, name string, patch jsontree.Value) (found bool, err error) {
	r, found := tx.world.get(k.Name, name)
	if !found {
		return false, nil
	}
	if r.data, err = k.encode(jsontree.MustParse(string(r.json())).Patched(patch)); err != nil {
		return true, err
	}
	tx.write(k.Name, name, r)
	return true, nil
}

func (k Kind) encode(value jsontree.Value) (data []byte, err error) {
	if typ := k.typ(); typ == nil {
		data = value.Append(nil)
	} else if data, err = (restjson.Dialect{}).Wire(typ, value); err != nil {
		return nil, err
	}
	return data, k.check(data)
}

func (r row) json() []byte {
	if r.typ == nil {
		return r.data
	}
	return restjson.Dialect{}.Print(r.typ, r.data)
}
