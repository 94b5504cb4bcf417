package state

import (
	"sync"
	"sync/atomic"

	"github.com/tidwall/btree"
)

// sharedRows lists every project's rows of the shared tables. It is all that one project sees of another.
type sharedRows struct {
	mu        sync.Mutex // held for a commit, and never while a handler runs
	committed atomic.Pointer[btree.BTreeG[*row]]
}

// change is one write to a shared table.
type change struct {
	row     *row
	removed bool
}

func (c change) apply(rows *btree.BTreeG[*row]) {
	if c.removed {
		rows.Delete(c.row)
	} else {
		rows.Set(c.row)
	}
}

// commit makes changes visible, all at once. If another project has written one of their
// names since their maker looked, it makes none and returns false. Seen is nil for one who did not look.
func (s *sharedRows) commit(seen *btree.BTreeG[*row], changes []change) bool {
	if len(changes) == 0 {
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	current := s.committed.Load()
	next := fork(current)
	for _, c := range changes {
		if seen != nil && seen != current && !c.removed && overtaken(c.row, seen, current) {
			return false
		}
		c.apply(next)
	}
	s.committed.Store(next)
	return true
}

func overtaken(own *row, seen, current *btree.BTreeG[*row]) bool {
	for other := range ascend(current, own.kind, own.name) {
		if other.name != own.name {
			break
		}
		if known, _ := seen.Get(other); known != other && other.project != own.project {
			return true
		}
	}
	return false
}

// Onlooker returns a transaction of no project, for finding out from the shared
// tables whose a name is. It waits for nobody, and what it writes is not kept.
func (w *World) Onlooker() *Tx {
	w.catchUpAll()
	return w.newBatch().open(newProject(""), Settings{}, w.now(noContents))
}
