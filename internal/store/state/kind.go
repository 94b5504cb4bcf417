package state

import (
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Kind describes a table to the code that handles every kind alike.
type Kind struct {
	Name   string
	shared bool
	typ    func() *schema.Message // nil but for messages; a function, since describing a type slows the start
	// These convert between stored bytes and the JSON of a snapshot.
	print func(data []byte) []byte
	parse func(jsontree.Value) ([]byte, error)
}

// Kind describes the table.
func (t Table[T]) Kind() *Kind { return t.kind }

// Patch applies a JSON merge patch to an object, with no rule in between.
func (k *Kind) Patch(tx *Tx, name string, patch jsontree.Value) (found bool, err error) {
	stored := named(tx.draft.rows, k, name)
	if stored == nil {
		return false, nil
	}
	patched := *stored
	if patched.data, err = k.parse(jsontree.MustParse(string(k.print(stored.data))).Patched(patch)); err == nil {
		tx.write(&patched)
	}
	return true, err
}

// Holder returns a project that has an object of a shared kind, if any does.
func (k *Kind) Holder(tx *Tx, name string) (project string, found bool) {
	if r := named(tx.batch.shared, k, name); r != nil {
		return r.project, true
	}
	return "", false
}
