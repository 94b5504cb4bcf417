package state

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"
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

// Schedule adds an event, in place of any with the same kind and name.
func (tx *Tx) Schedule(e Event) {
	e.Settings = tx.Settings
	e.Settings.Notes, e.Settings.Deletes = nil, false
	tx.draft.schedule(e)
}

// Unschedule removes a pending event and returns it; nil if there is none.
func (tx *Tx) Unschedule(kind, name string) *Event { return tx.draft.unschedule(kind, name) }

// Pending returns a pending event; nil if there is none.
func (tx *Tx) Pending(kind, name string) *Event {
	e, _ := tx.draft.pending.Get(&Event{Kind: kind, Name: name})
	return e
}

func (c *contents) schedule(e Event) {
	e.order = c.next()
	if old, replaced := c.pending.Set(&e); replaced {
		c.queue.Delete(old)
	}
	c.queue.Set(&e)
}

func (c *contents) unschedule(kind, name string) *Event {
	e, found := c.pending.Delete(&Event{Kind: kind, Name: name})
	if found {
		c.queue.Delete(e)
	}
	return e
}

func earlier(a, b *Event) bool {
	return cmp.Or(a.Due.Compare(b.Due), cmp.Compare(a.order, b.order)) < 0
}

func namedBefore(a, b *Event) bool {
	return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name)) < 0
}

// due returns the first event that is due, or nil.
func (c *contents) due(now time.Time) *Event {
	if e, found := c.queue.Min(); found && !e.Due.After(now) {
		return e
	}
	return nil
}

// drain runs the due events of a locked project.
func (w *World) drain(p *project, now time.Time) {
	for e := p.committed.Load().due(now); e != nil; e = p.committed.Load().due(now) {
		// Work that was accepted must end, so no limit applies. Only a panic drops its writes.
		err := w.transact(func(b *batch) error {
			tx := b.open(p, e.Settings, e.Due)
			tx.Unschedule(e.Kind, e.Name)
			w.config.Handlers[e.Kind](tx, e)
			return nil
		})
		if err != nil {
			without := p.committed.Load().draft()
			without.unschedule(e.Kind, e.Name)
			w.publish(p, without)
		}
	}
}

// catchUp runs a project's due events, unless it is in a request, which runs them itself.
func (w *World) catchUp(p *project) {
	if c := p.committed.Load(); c.due(w.now(c)) != nil && p.mu.TryLock() {
		defer w.unlock(p)
		w.drain(p, w.now(p.committed.Load()))
	}
}

// CatchUp runs the due events of one project, or with "" of all, and waits for none.
func (w *World) CatchUp(projectID string) {
	if projectID == "" {
		w.catchUpAll()
	} else if p := w.find(projectID); p != nil {
		w.catchUp(p)
	}
}

func (w *World) catchUpAll() {
	for _, p := range w.busyProjects() {
		w.catchUp(p)
	}
}

func (w *World) busyProjects() []*project {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return slices.Collect(maps.Keys(w.busy))
}
