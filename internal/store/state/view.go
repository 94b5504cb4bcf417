package state

import (
	"fmt"
	"iter"
	"strings"

	"github.com/tidwall/btree"
)

// View reads a table, in the transaction's project or everywhere.
type View[T any] struct {
	kind       *Kind
	decode     func([]byte) (T, error)
	everywhere bool
}

func (v View[T]) rows(tx *Tx) *btree.BTreeG[*row] {
	if v.everywhere {
		return tx.batch.shared
	}
	return tx.draft.rows
}

// row prefers the transaction's own, where several projects have a name.
func (v View[T]) row(tx *Tx, name string) *row {
	if own := named(tx.draft.rows, v.kind, name); own != nil || !v.everywhere {
		return own
	}
	return named(tx.batch.shared, v.kind, name)
}

// scan yields one row for each name that has a prefix and sorts after a given name.
// Each step looks its row up afresh, so the loop's body may write.
func (v View[T]) scan(tx *Tx, prefix, after string) iter.Seq[*row] {
	return func(yield func(*row) bool) {
		for from := max(prefix, after+"\x00"); ; {
			r := first(v.rows(tx), v.kind, from)
			if r == nil || !strings.HasPrefix(r.name, prefix) || !yield(r) {
				return
			}
			from = r.name + "\x00"
		}
	}
}

func (v View[T]) read(tx *Tx, r *row) T {
	tx.batch.bytesRead += len(r.data)
	value, err := v.decode(r.data)
	if err != nil {
		panic(fmt.Sprintf("state: reading a %s: %v", v.kind.Name, err))
	}
	return value
}

// Get returns a copy of an object, which the caller may change.
func (v View[T]) Get(tx *Tx, name string) (value T, found bool) {
	r := v.row(tx, name)
	if r != nil {
		value = v.read(tx, r)
	}
	return value, r != nil
}

// Has reports whether an object exists.
func (v View[T]) Has(tx *Tx, name string) bool { return v.row(tx, name) != nil }

// HasAny reports whether some object's name has a prefix.
func (v View[T]) HasAny(tx *Tx, prefix string) bool {
	r := first(v.rows(tx), v.kind, prefix)
	return r != nil && strings.HasPrefix(r.name, prefix)
}

// All yields the objects whose names have a prefix.
func (v View[T]) All(tx *Tx, prefix string) iter.Seq2[string, T] { return v.After(tx, prefix, "") }

// After is All from just behind a name, which need not exist any more.
func (v View[T]) After(tx *Tx, prefix, after string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for r := range v.scan(tx, prefix, after) {
			if !yield(r.name, v.read(tx, r)) {
				return
			}
		}
	}
}

// Names yields the names that have a prefix, without reading their objects. The loop's body must not write.
func (v View[T]) Names(tx *Tx, prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for name := range v.names(tx, prefix) {
			if tx.batch.bytesRead += len(name); !yield(name) {
				return
			}
		}
	}
}

func (v View[T]) names(tx *Tx, prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var last *row
		for r := range ascend(v.rows(tx), v.kind, prefix) {
			if !strings.HasPrefix(r.name, prefix) {
				return
			}
			if repeated := last != nil && last.project != r.project && last.name == r.name; !repeated && !yield(r.name) {
				return
			}
			last = r
		}
	}
}

// Count returns how many names have a prefix.
func (v View[T]) Count(tx *Tx, prefix string) (count int) {
	for range v.names(tx, prefix) {
		count++
	}
	return count
}

// Holders yields each project that has an object with a name, and that object. The loop's body must not write.
func (v View[T]) Holders(tx *Tx, name string) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for r := range ascend(v.rows(tx), v.kind, name) {
			if r.name != name || !yield(r.project, v.read(tx, r)) {
				return
			}
		}
	}
}
