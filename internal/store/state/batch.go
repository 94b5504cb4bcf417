package state

import (
	"time"

	"github.com/tidwall/btree"

	"github.com/emulator/emulator/internal/wire/apierror"
)

// batch is the transactions that are committed together: one, unless a file is being loaded.
type batch struct {
	world     *World
	members   []*Tx
	seen      *btree.BTreeG[*row] // the shared rows as it began
	shared    *btree.BTreeG[*row] // and with its own changes
	changes   []change
	bytesRead int
	started   Work
	failed    []failedWork
}

func (w *World) newBatch() *batch {
	seen := w.shared.committed.Load()
	return &batch{world: w, seen: seen, shared: fork(seen)}
}

// open starts a transaction in a locked project.
func (b *batch) open(p *project, settings Settings, now time.Time) *Tx {
	tx := &Tx{Settings: settings, Now: now, batch: b, project: p, draft: p.committed.Load().draft()}
	b.members = append(b.members, tx)
	return tx
}

func (b *batch) note(c change) {
	if c.row.kind.shared {
		c.apply(b.shared)
		b.changes = append(b.changes, c)
	}
}

// transact commits what work does, unless it fails or panics. It runs work
// again if another project has just taken a shared name that work took too.
func (w *World) transact(work func(*batch) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if err = apierror.Bug(cause); w.config.OnPanic != nil {
				w.config.OnPanic(cause)
			}
		}
	}()
	for {
		b := w.newBatch()
		if err := work(b); err != nil || b.commit() {
			return err
		}
	}
}

func (b *batch) commit() bool {
	for _, tx := range b.members {
		tx.forgetRetired()
	}
	if !b.world.shared.commit(b.seen, b.changes) {
		return false
	}
	for _, tx := range b.members {
		b.world.publish(tx.project, tx.draft)
	}
	if tell := b.world.config.OnFailure; tell != nil {
		for _, f := range b.failed {
			tell(f.Work, f.message)
		}
	}
	return true
}

// Do runs one request in a project, after the events that are due and before those that it makes due.
// If handle fails or panics, nothing changes and Do returns an error. It may be called more than once.
func (w *World) Do(projectID string, settings Settings, handle func(*Tx) error) error {
	p, err := w.lock(projectID)
	if err != nil {
		return err
	}
	defer w.unlock(p)
	now := w.now(p.committed.Load())
	if settings.OperationTime == nil {
		settings.OperationTime = new(w.operationTime(p.committed.Load()))
	}
	w.drain(p, now)
	defer w.drain(p, now)
	return w.transact(func(b *batch) error {
		if err := handle(b.open(p, settings, now)); err != nil || settings.Deletes {
			return err
		}
		return b.checkGrowth()
	})
}

// Opener returns the transaction in the project with an id or a number.
type Opener func(project string) (*Tx, error)

// DoAcross is Do for a file of resources, which may be of several projects and is loaded whole or not at all.
func (w *World) DoAcross(settings Settings, handle func(Opener) error) error {
	w.across.Lock()
	defer w.across.Unlock()
	locked := map[string]*project{}
	defer func() {
		for _, p := range locked {
			w.unlock(p)
		}
	}()
	return w.transact(func(b *batch) error {
		opened := map[string]*Tx{}
		err := handle(func(idOrNumber string) (*Tx, error) {
			id := w.ProjectID(idOrNumber)
			if locked[id] == nil {
				p, err := w.lock(id)
				if err != nil {
					return nil, err
				}
				locked[id] = p
				w.drain(p, w.now(p.committed.Load()))
			}
			if p := locked[id]; opened[id] == nil {
				opened[id] = b.open(p, settings, w.now(p.committed.Load()))
			}
			return opened[id], nil
		})
		if err != nil {
			return err
		}
		return b.checkGrowth()
	})
}
