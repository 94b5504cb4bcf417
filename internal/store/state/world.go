// Package state is everything that an emulator remembers: resources, clocks and
// the work that is due later.
//
// A request runs as one transaction under one lock. So handlers are plain
// sequential code, concurrent writes are all kept, and a refused request changes
// nothing. Resources are kept as bytes: each read gets a copy of its own.
package state

import (
	"crypto/rand"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/btree"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// Config sets up a World. The zero value has a running clock and random ids.
type Config struct {
	Seed          *int64    // makes ids repeat from run to run
	FixedTime     time.Time // stops the clock there, but for Advance
	OperationTime time.Duration
	Handlers      Handlers

	// OnPanic is told of a panic in a request or an event, while its stack still stands.
	OnPanic func(cause any)
}

// World is the state of one emulator.
type World struct {
	config Config
	limits limits

	mu       sync.Mutex
	seed     string
	all      Controls
	tables   map[string]*btree.Map[string, row]
	projects map[string]*project
	numbers  map[string]string // project number to id
	busy     map[*project]bool // those with events
	retired  []rowKey          // oldest first
	sequence uint64            // orders events, retirements and generations
	usage
}

type project struct {
	Controls
	usage
	id         string
	minted     uint64
	generation uint64
	queue      *btree.BTreeG[*Event]
	scheduled  map[eventKey]*Event
}

// New returns an empty world.
func New(config Config) *World {
	w := &World{config: config, limits: standardLimits, seed: rand.Text()}
	if config.Seed != nil {
		w.seed = strconv.FormatInt(*config.Seed, 10)
	}
	w.clear()
	return w
}

func (w *World) clear() {
	w.all, w.retired, w.usage = Controls{}, nil, usage{}
	w.tables = map[string]*btree.Map[string, row]{}
	w.projects, w.numbers, w.busy = map[string]*project{}, map[string]string{}, map[*project]bool{}
}

// Do runs one request, after the events that are due and before those that it
// makes due. If handle fails or panics, its writes are undone and Do returns an error.
func (w *World) Do(projectID string, settings Settings, handle func(*Tx) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.makeRoom(projectID); err != nil {
		return err
	}
	p := w.project(projectID)
	now := w.now(p)
	if projectID == "" {
		w.drainAll() // a request that names no project, such as one for a bucket, may read what any project wrote
	} else {
		w.drain(p, now)
	}
	if settings.OperationTime == nil {
		settings.OperationTime = new(w.operationTime(p))
	}
	before := w.usage
	err := w.transact(p, settings, now, func(tx *Tx) error {
		if err := handle(tx); err != nil || settings.Deletes {
			return err
		}
		return w.checkGrowth(before)
	})
	w.drain(p, now)
	return err
}

func (w *World) transact(p *project, settings Settings, now time.Time, handle func(*Tx) error) (err error) {
	tx := &Tx{Settings: settings, Now: now, world: w, project: p, log: &txLog{}}
	defer func() {
		if cause := recover(); cause != nil {
			if err = apierror.Bug(cause); w.config.OnPanic != nil {
				w.config.OnPanic(cause)
			}
		}
		if err != nil {
			tx.rollBack()
		}
	}()
	if err := handle(tx); err != nil {
		return err
	}

	w.forgetRetired()
	return nil
}

func (w *World) project(id string) *project {
	p := w.projects[id]
	if p == nil {
		id = strings.Clone(id) // it may be a slice of a whole request
		p = &project{id: id, generation: w.next()}
		w.projects[id], w.numbers[mint.ProjectNumber(id)] = p, id
	}
	return p
}

func (w *World) forget(p *project) {
	delete(w.projects, p.id)
	delete(w.numbers, mint.ProjectNumber(p.id))
	delete(w.busy, p)
}

func (w *World) next() uint64 {
	w.sequence++
	return w.sequence
}

// ProjectID returns the id of the project that an id or a number names.
func (w *World) ProjectID(idOrNumber string) string {
	if idOrNumber == "" || idOrNumber[0] > '9' {
		return idOrNumber
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.projectID(idOrNumber)
}

func (w *World) projectID(idOrNumber string) string {
	if id := w.numbers[idOrNumber]; id != "" {
		return id
	}
	return idOrNumber
}

// Reset forgets one project, or with "" everything: resources, pending work,
// the clock's advance and the operation time.
func (w *World) Reset(projectID string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if projectID == "" {
		w.clear()
		return
	}
	w.drop(projectID)
}

func (w *World) drop(projectID string) {
	p := w.projects[projectID]
	if p == nil {
		return
	}
	for kind, table := range w.tables {
		var names []string
		table.Scan(func(name string, r row) bool {
			if r.owner == p {
				names = append(names, name)
			}
			return true
		})
		for _, name := range names {
			w.set(kind, name, row{})
		}
	}
	w.forget(p)
}
