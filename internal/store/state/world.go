// Package state is everything that an emulator remembers: resources, clocks and
// the work that is due later.
//
// Each project has its own tables, events, limits and lock. A request runs as one
// transaction in one project, on a draft that takes the place of the project's
// contents if it succeeds. So handlers are plain sequential code, concurrent writes
// are all kept, and a refused request changes nothing. Resources are kept as bytes:
// each read gets a copy of its own.
//
// A transaction writes to no other project and waits for none. It can read what
// others keep in a shared table, through [Table.Everywhere].
package state

import (
	"crypto/rand"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emulator/emulator/internal/cloud/mint"
)

// Config sets up a World. The zero value has a running clock and random ids.
type Config struct {
	Seed          *int64    // makes ids repeat from run to run
	FixedTime     time.Time // stops the clock there, but for Advance
	OperationTime time.Duration
	Handlers      Handlers
	Strict        bool // what was never made does not exist
	Kubernetes    bool // GKE's clusters answer at their endpoints

	// OnPanic is told of a panic in a request or an event, while its stack still stands.
	OnPanic func(cause any)
	// OnFailure is told of work that was stored as failed. It runs under the project's lock, and must not call the world.
	OnFailure func(work Work, message string)
}

// World is the projects of one emulator.
type World struct {
	config Config
	limits limits
	seed   string

	all    atomic.Pointer[Controls] // what was set for every project
	shared sharedRows
	total  totalUsage
	epochs atomic.Uint64
	across sync.Mutex // only its holder may lock more than one project

	mu       sync.RWMutex // never held while waiting for a project
	projects map[string]*project
	numbers  map[string]string // project number to id
	busy     map[*project]bool // those with events
}

// New returns an empty world.
func New(config Config) *World {
	w := &World{
		config: config, limits: standardLimits, seed: rand.Text(),
		projects: map[string]*project{}, numbers: map[string]string{}, busy: map[*project]bool{},
	}
	if config.Seed != nil {
		w.seed = strconv.FormatInt(*config.Seed, 10)
	}
	w.all.Store(&Controls{})
	w.shared.committed.Store(noContents.rows)
	return w
}

// find returns a project, or nil if the world has not met it.
func (w *World) find(id string) *project {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return w.projects[id]
}

// meet returns a project, which is new if the world has not met it.
func (w *World) meet(id string) (*project, error) {
	if p := w.find(id); p != nil {
		return p, nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if p := w.projects[id]; p != nil {
		return p, nil
	}
	if err := w.makeRoom(); err != nil {
		return nil, err
	}
	p := newProject(strings.Clone(id)) // it may be a slice of a whole request
	p.epoch.Store(w.epochs.Add(1))
	w.projects[p.id], w.numbers[mint.ProjectNumber(id)] = p, p.id
	return p, nil
}

// Meet makes a project's number known before the project's first request.
func (w *World) Meet(id string) error {
	_, err := w.meet(id)
	return err
}

// forget needs the locks of both the world and the project.
func (w *World) forget(p *project) {
	p.forgotten = true
	delete(w.projects, p.id)
	delete(w.numbers, mint.ProjectNumber(p.id))
}

// selected returns one project if the world has met it, or with "" all, in the order of their ids.
func (w *World) selected(id string) []*project {
	if id != "" {
		if p := w.find(id); p != nil {
			return []*project{p}
		}
		return nil
	}
	w.mu.RLock()
	all := slices.Collect(maps.Values(w.projects))
	w.mu.RUnlock()
	slices.SortFunc(all, func(a, b *project) int { return strings.Compare(a.id, b.id) })
	return all
}

// Look yields a transaction in one project, or with "" in each, on what was last committed.
// It holds no lock, and what it writes is not kept.
func (w *World) Look(projectID string) iter.Seq[*Tx] {
	return func(yield func(*Tx) bool) {
		for _, p := range w.selected(projectID) {
			w.catchUp(p)
			if !yield(w.newBatch().open(p, Settings{}, w.now(p.committed.Load()))) {
				return
			}
		}
	}
}

// ProjectID returns the id of the project that an id or a number names.
func (w *World) ProjectID(idOrNumber string) string {
	if idOrNumber == "" || idOrNumber[0] > '9' {
		return idOrNumber
	}
	w.mu.RLock()
	defer w.mu.RUnlock()
	if id := w.numbers[idOrNumber]; id != "" {
		return id
	}
	return idOrNumber
}

// Reset forgets one project, or with "" everything: resources, pending work,
// the clock's advance and the operation time.
func (w *World) Reset(projectID string) {
	for _, p := range w.selected(projectID) {
		p.mu.Lock()
		w.replace(p, noContents)
		if projectID == "" && !p.forgotten { // a project that is reset alone keeps its number
			w.mu.Lock()
			w.forget(p)
			w.mu.Unlock()
		}
		w.unlock(p)
	}
	if projectID == "" {
		w.all.Store(&Controls{})
	}
}
