package state

import (
	"time"

	"github.com/tidwall/btree"
)

// Event is work that is due later. It is plain data, so a snapshot can hold it,
// and no goroutine or timer waits for it: requests run the events that are due.
type Event struct {
	Kind string            `json:"kind"` // picks the handler
	Name string            `json:"name"` // one event of a kind is pending for a name
	Due  time.Time         `json:"due"`
	Args map[string]string `json:"args,omitempty"`

	Settings Settings `json:"settings"`
	order    uint64
}

// Handlers maps each kind of event to its work. The transaction's time is the
// event's, however late it runs.
type Handlers map[string]func(*Tx, *Event)

type eventKey struct{ kind, name string }

// Schedule adds an event, in place of any with the same kind and name.
func (tx *Tx) Schedule(e Event) {
	e.Settings, e.order = tx.Settings, tx.world.next()
	e.Settings.Notes, e.Settings.Deletes = nil, false
	tx.replaceEvent(eventKey{e.Kind, e.Name}, &e)
}

// Unschedule removes a pending event and returns it; nil if there is none.
func (tx *Tx) Unschedule(kind, name string) *Event { return tx.replaceEvent(eventKey{kind, name}, nil) }

// Pending returns a pending event; nil if there is none.
func (tx *Tx) Pending(kind, name string) *Event { return tx.project.scheduled[eventKey{kind, name}] }

func (tx *Tx) replaceEvent(key eventKey, e *Event) *Event {
	w, p := tx.world, tx.project
	old := w.setEvent(p, key, e)
	if old != e {
		tx.onRollBack(func() { w.setEvent(p, key, old) })
	}
	return old
}

func (w *World) setEvent(p *project, key eventKey, e *Event) (old *Event) {
	if old = p.scheduled[key]; old != nil {
		p.queue.Delete(old)
		delete(p.scheduled, key)
	}
	if e != nil {
		if p.queue == nil {
			p.queue = btree.NewBTreeGOptions(earlier, btree.Options{NoLocks: true})
			p.scheduled = map[eventKey]*Event{}
		}
		p.queue.Set(e)
		p.scheduled[key], w.busy[p] = e, true
	}
	if len(p.scheduled) == 0 {
		delete(w.busy, p)
	}
	return old
}

func earlier(a, b *Event) bool {
	if !a.Due.Equal(b.Due) {
		return a.Due.Before(b.Due)
	}
	return a.order < b.order
}

func (w *World) drainAll() {
	for busy := range w.busy {
		w.drain(busy, w.now(busy))
	}
}

// drain runs a project's due events.
func (w *World) drain(p *project, now time.Time) {
	for len(p.scheduled) > 0 {
		e, _ := p.queue.Min()
		if e.Due.After(now) {
			return
		}
		w.setEvent(p, eventKey{e.Kind, e.Name}, nil)
		// Work that was accepted must end, so no limit applies. Only a panic drops its writes.
		_ = w.transact(p, e.Settings, e.Due, func(tx *Tx) error {
			w.config.Handlers[e.Kind](tx, e)
			return nil
		})
	}
}
