package state

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tidwall/btree"
)

type project struct {
	waiting   atomic.Int32 // for mu
	id        string
	committed atomic.Pointer[contents]
	epoch     atomic.Uint64

	mu        sync.Mutex // held by whoever may replace the contents
	busy      bool       // the world lists it as one with events
	forgotten bool       // the world no longer lists it at all
}

// contents is all that a project holds. Once committed it never changes, so it is read without a lock.
type contents struct {
	Controls
	usage
	rows     *btree.BTreeG[*row]
	queue    *btree.BTreeG[*Event] // by when they are due
	pending  *btree.BTreeG[*Event] // the same, by kind and name
	retired  []retirement          // oldest first; only ever appended to and cut at the front
	dropped  bool                  // some retired row was forgotten
	minted   uint64
	sequence uint64 // orders events and retirements
}

var noContents = &contents{rows: newTree(rowBefore), queue: newTree(earlier), pending: newTree(namedBefore)}

func newProject(id string) *project {
	p := &project{id: id}
	p.committed.Store(noContents)
	return p
}

// newTree has small nodes, since a draft copies each one that it changes.
func newTree[T any](less func(a, b T) bool) *btree.BTreeG[T] {
	return btree.NewBTreeGOptions(less, btree.Options{Degree: 8, NoLocks: true})
}

// fork returns a tree that shares its nodes with another until it changes them.
func fork[T any](tree *btree.BTreeG[T]) *btree.BTreeG[T] {
	private := *tree // Copy writes to its receiver, which others may be reading
	return private.Copy()
}

// draft returns a copy that may be changed.
func (c *contents) draft() *contents {
	d := *c
	d.rows, d.queue, d.pending = fork(c.rows), fork(c.queue), fork(c.pending)
	return &d
}

func (c *contents) next() uint64 {
	c.sequence++
	return c.sequence
}

func (c *contents) isEmpty() bool {
	return c.objects == 0 && c.queue.Len() == 0 && c.Controls == Controls{}
}

// lock returns a project that is the caller's alone until unlock.
func (w *World) lock(id string) (*project, error) {
	for {
		p, err := w.meet(id)
		if err != nil {
			return nil, err
		}
		p.waiting.Add(1)
		p.mu.Lock()
		if p.waiting.Add(-1); !p.forgotten {
			return p, nil
		}
		p.mu.Unlock()
	}
}

func (w *World) unlock(p *project) {
	defer p.release()
	busy := p.committed.Load().queue.Len() > 0
	if busy == p.busy {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if p.busy = busy; busy {
		w.busy[p] = true
	} else {
		delete(w.busy, p)
	}
}

// publish commits the contents of a locked project.
func (w *World) publish(p *project, next *contents) {
	w.total.add(next.minus(p.committed.Swap(next).usage))
}

// replace is publish for contents that were not drafted from the project's own.
func (w *World) replace(p *project, next *contents) {
	var changes []change
	p.committed.Load().eachShared(func(r *row) { changes = append(changes, change{row: r, removed: true}) })
	next.eachShared(func(r *row) { changes = append(changes, change{row: r}) })
	w.shared.commit(nil, changes)
	p.epoch.Store(w.epochs.Add(1))
	w.publish(p, next)
}

func (c *contents) eachShared(visit func(*row)) {
	c.rows.Scan(func(r *row) bool {
		if r.kind.shared {
			visit(r)
		}
		return true
	})
}

// release lets the next request in at once. Go would leave it waiting while this one writes its answer, with the project idle.
func (p *project) release() {
	isAwaited := p.waiting.Load() > 0
	if p.mu.Unlock(); isAwaited {
		runtime.Gosched()
	}
}
