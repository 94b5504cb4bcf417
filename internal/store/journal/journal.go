// Package journal remembers each project's recent requests, so that they can be listed and explained.
package journal

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"sync"

	"github.com/emulator/emulator/internal/store/state"
)

// A project keeps this many writes and as many reads, and about MaxBytes of each
// at most. They are kept apart so that polling pushes no write out.
const (
	maxEntries = 2000
	MaxBytes   = 64 << 20
)

// maxTotalBytes bounds all projects together. It is twice what one can hold.
const maxTotalBytes = 4 * MaxBytes

// maxRings is two for each project that can hold something. Past it, empty rings go with their counts.
const maxRings = 200_000

// Journal is safe for concurrent use. The zero value is empty.
type Journal struct {
	mu       sync.Mutex
	sequence uint64 // one order for all projects, so that they can be listed together
	rings    map[ringKey]*ring
	bytes    int
	awaited  map[state.Work]*Entry // those that have started work and are yet to be added
}

type ringKey struct {
	project string
	write   bool
}

type ring struct {
	entries     []*Entry
	bytes       int
	counts      Counts
	dropped     int
	lastDropped uint64
}

// Add numbers an entry and keeps it.
func (j *Journal) Add(e *Entry) {
	e.size = e.estimateSize()
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stopAwaiting(e)
	if e.Outcome() == Succeeded {
		e.OperationError = e.earlyFailure
	}
	e.size += len(e.OperationError)
	j.sequence++
	e.Sequence = j.sequence
	r := j.ring(ringKey{e.Project, e.Write})
	r.entries, r.bytes, j.bytes = append(r.entries, e), r.bytes+e.size, j.bytes+e.size
	*r.counts.of(e.Outcome())++
	for len(r.entries) > maxEntries || (r.bytes > MaxBytes && len(r.entries) > 1) {
		j.dropOldest(r)
	}
	if j.bytes > maxTotalBytes {
		j.trimLargest(maxTotalBytes - maxTotalBytes/8) // well below, since this visits every project
	}
}

func (j *Journal) ring(key ringKey) *ring {
	if j.rings[key] == nil {
		if j.rings == nil {
			j.rings = map[ringKey]*ring{}
		}
		j.rings[key] = &ring{}
	}
	return j.rings[key]
}

func (j *Journal) dropOldest(r *ring) {
	oldest := r.entries[0]
	r.entries[0], r.entries = nil, r.entries[1:]
	r.bytes, j.bytes = r.bytes-oldest.size, j.bytes-oldest.size
	*r.counts.of(oldest.Outcome())--
	r.dropped, r.lastDropped = r.dropped+1, oldest.Sequence
}

// trimLargest cuts the largest rings down to one size, at which all fit a total. The smaller ones lose nothing.
func (j *Journal) trimLargest(total int) {
	rings := slices.Collect(maps.Values(j.rings))
	tooLarge := sort.Search(MaxBytes, func(size int) bool {
		sum := 0
		for _, r := range rings {
			sum += min(r.bytes, size)
		}
		return sum > total
	})
	for _, r := range rings {
		for r.bytes >= tooLarge {
			j.dropOldest(r)
		}
	}
	if len(rings) > maxRings {
		maps.DeleteFunc(j.rings, func(_ ringKey, r *ring) bool { return len(r.entries) == 0 })
	}
}

// Query picks entries. The zero value picks all.
type Query struct {
	Project    string
	After      uint64
	Before     uint64
	WritesOnly bool
	Keep       func(*Entry) bool // is asked from the newest back, until Last are found
	Last       int               // only this many of the newest
}

// List returns the entries that a query picks, oldest first. If it would have picked some
// that were dropped, it also returns how many of the kinds that it asks for were dropped in all.
func (j *Journal) List(q Query) (entries []*Entry, dropped int) {
	entries, dropped, lastDropped := j.gather(q)
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Compare(a.Sequence, b.Sequence) })
	if q.Keep != nil {
		entries = q.kept(entries)
	}
	if q.Last > 0 && len(entries) >= q.Last {
		if entries = entries[len(entries)-q.Last:]; lastDropped < entries[0].Sequence {
			dropped = 0
		}
	}
	return entries, dropped
}

func (q Query) kept(entries []*Entry) (kept []*Entry) {
	for _, e := range slices.Backward(entries) {
		if q.Keep(e) {
			if kept = append(kept, e); len(kept) == q.Last {
				break
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

func (j *Journal) gather(q Query) (entries []*Entry, dropped int, lastDropped uint64) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, key := range j.keys(q.Project) {
		r := j.rings[key]
		if r == nil || (q.WritesOnly && !key.write) {
			continue
		}
		from, to := r.upTo(q.After), len(r.entries)
		if q.Before > 0 {
			to = max(from, r.upTo(q.Before-1))
		}
		if q.Last > 0 && q.Keep == nil {
			from = max(from, to-q.Last)
		}
		if entries = append(entries, r.entries[from:to]...); r.lastDropped > q.After {
			dropped, lastDropped = dropped+r.dropped, max(lastDropped, r.lastDropped)
		}
	}
	return entries, dropped, lastDropped
}

// upTo counts the entries with a sequence or a lower one.
func (r *ring) upTo(sequence uint64) int {
	return sort.Search(len(r.entries), func(i int) bool { return r.entries[i].Sequence > sequence })
}

// Projects returns the projects that have made requests, unsorted and with repeats.
func (j *Journal) Projects() (ids []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for key := range j.rings {
		ids = append(ids, key.project)
	}
	return ids
}

func (j *Journal) keys(project string) []ringKey {
	if project == "" {
		return slices.Collect(maps.Keys(j.rings))
	}
	return []ringKey{{project, true}, {project, false}}
}

// Reset forgets the entries of one project, or with "" all.
func (j *Journal) Reset(project string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, key := range j.keys(project) {
		if r := j.rings[key]; r != nil {
			j.bytes -= r.bytes
			delete(j.rings, key)
		}
	}
}
