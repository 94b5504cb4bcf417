package state

import (
	"iter"
	"strings"

	"github.com/tidwall/btree"

	"github.com/emulator/emulator/internal/wire/schema"
)

// row is one stored object. The zero row is no object.
type row struct {
	data    []byte
	typ     *schema.Message // nil where data is JSON
	owner   *project
	retired uint64
}

type rowKey struct {
	kind, name string
	retired    uint64
}

func (w *World) get(kind, name string) (row, bool) {
	if table := w.tables[kind]; table != nil {
		return table.Get(name)
	}
	return row{}, false
}

func (w *World) set(kind, name string, r row) (old row) {
	table := w.tables[kind]
	if table == nil {
		table = btree.NewMap[string, row](0)
		w.tables[kind] = table
	}
	if r.owner == nil {
		old, _ = table.Delete(name)
	} else {
		old, _ = table.Set(name, r)
	}
	w.count(old, -1)
	w.count(r, 1)
	return old
}

func (w *World) count(r row, sign int) {
	if r.owner != nil {
		change := usage{sign, int64(sign * len(r.data))}
		w.add(change)
		r.owner.add(change)
		r.owner.generation = w.next()
	}
}

func (tx *Tx) write(kind, name string, r row) {
	w := tx.world
	old := w.set(kind, name, r)
	tx.onRollBack(func() { w.set(kind, name, old) })
}

func (tx *Tx) put(kind, name string, typ *schema.Message, data []byte) {
	// A name may be a slice of a whole request, which it must not keep alive.
	tx.write(kind, strings.Clone(name), row{data: data, typ: typ, owner: tx.project})
}

// scan yields the rows whose names have a prefix and sort after a given name.
// Each step looks its row up afresh, so the loop's body may write.
func (tx *Tx) scan(kind, prefix, after string) iter.Seq2[string, row] {
	return func(yield func(string, row) bool) {
		table := tx.world.tables[kind]
		for from := max(prefix, after+"\x00"); table != nil; {
			var name string
			var found row
			table.Ascend(from, func(key string, r row) bool {
				name, found = key, r
				return false
			})
			if found.owner == nil || !strings.HasPrefix(name, prefix) || !yield(name, found) {
				return
			}
			from = name + "\x00"
		}
	}
}

func (tx *Tx) retire(kind, name string) {
	w := tx.world
	if r, found := w.get(kind, name); found {
		r.retired = w.next()
		tx.write(kind, name, r)
		w.retired = append(w.retired, rowKey{kind, name, r.retired})
		tx.onRollBack(func() { w.retired = w.retired[:len(w.retired)-1] })
	}
}

func (w *World) forgetRetired() {
	for ; len(w.retired) > w.limits.retired; w.retired = w.retired[1:] {
		oldest := w.retired[0]
		if r, _ := w.get(oldest.kind, oldest.name); r.retired == oldest.retired {
			w.set(oldest.kind, oldest.name, row{})
		}
	}
}
