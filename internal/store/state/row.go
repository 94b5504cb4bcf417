package state

import (
	"iter"
	"strings"

	"github.com/tidwall/btree"
)

// row is one stored object. It never changes.
type row struct {
	kind    *Kind
	name    string
	project string
	data    []byte
	retired uint64
}

func rowBefore(a, b *row) bool {
	if a.kind != b.kind && a.kind.Name != b.kind.Name {
		return a.kind.Name < b.kind.Name
	}
	if order := strings.Compare(a.name, b.name); order != 0 {
		return order < 0
	}
	return a.project < b.project
}

// ascend yields the rows of a kind from a name on. The loop's body must not write.
func ascend(rows *btree.BTreeG[*row], kind *Kind, from string) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		rows.Ascend(&row{kind: kind, name: from}, func(r *row) bool { return (r.kind == kind || r.kind.Name == kind.Name) && yield(r) })
	}
}

// first returns the first row of a kind from a name on, or nil.
func first(rows *btree.BTreeG[*row], kind *Kind, from string) *row {
	for r := range ascend(rows, kind, from) {
		return r
	}
	return nil
}

// named returns the first row with a name, or nil.
func named(rows *btree.BTreeG[*row], kind *Kind, name string) *row {
	if r := first(rows, kind, name); r != nil && r.name == name {
		return r
	}
	return nil
}

func (c *contents) set(r *row) {
	if old, replaced := c.rows.Set(r); replaced {
		c.usage = c.minus(old.usage())
	}
	c.usage = c.plus(r.usage())
}

func (r *row) usage() usage { return usage{1, int64(len(r.data))} }

func (tx *Tx) put(kind *Kind, name string, data []byte) {
	// A name may be a slice of a whole request, which it must not keep alive.
	tx.write(&row{kind: kind, name: strings.Clone(name), project: tx.project.id, data: data})
}

func (tx *Tx) write(r *row) {
	tx.draft.set(r)
	tx.batch.note(change{row: r})
}

// remove takes nil for no row.
func (tx *Tx) remove(r *row) {
	if r != nil {
		tx.draft.rows.Delete(r)
		tx.draft.usage = tx.draft.minus(r.usage())
		tx.batch.note(change{row: r, removed: true})
	}
}

// retirement is a place in the line of the rows that may be forgotten.
type retirement struct {
	kind  *Kind
	name  string
	order uint64
}

// retire returns a row as retired, and puts it at the end of the line.
func (c *contents) retire(r row) *row {
	r.retired = c.next()
	c.retired = append(c.retired, retirement{r.kind, r.name, r.retired})
	return &r
}

func (tx *Tx) forgetRetired() {
	for c := tx.draft; len(c.retired) > tx.batch.world.limits.retired; c.retired = c.retired[1:] {
		oldest := c.retired[0]
		if r := named(c.rows, oldest.kind, oldest.name); r != nil && r.retired == oldest.order {
			tx.remove(r)
			c.dropped = true
		}
	}
}

// HasForgotten reports whether the project has lost retired objects to the limit on them.
func (tx *Tx) HasForgotten() bool { return tx.draft.dropped }
