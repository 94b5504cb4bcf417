package journal

import (
	"cmp"
	"slices"

	"github.com/emulator/emulator/internal/store/state"
)

// Start ties an entry to the work that its request starts, with the error that this is bound to end in, if any.
// Call it under the project's lock, and Add later: the work may fail in between.
func (j *Journal) Start(e *Entry, work state.Work, failure string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stopAwaiting(e) // its handler may have run before
	if j.awaited == nil {
		j.awaited = map[state.Work]*Entry{}
	}
	e.work, e.earlyFailure, j.awaited[work] = work, failure, e
}

func (j *Journal) stopAwaiting(e *Entry) {
	if j.awaited[e.work] == e {
		delete(j.awaited, e.work)
	}
}

// Fail marks the request that started some work as failed, unless it has an error already.
func (j *Journal) Fail(work state.Work, message string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if e := j.awaited[work]; e != nil {
		e.earlyFailure = cmp.Or(e.earlyFailure, message)
		return
	}
	r := j.rings[ringKey{work.Project, true}]
	if r == nil {
		return
	}
	for place, e := range slices.Backward(r.entries) { // a deleted job's name may have been taken again
		if e.work != work {
			continue
		}
		if e.Outcome() == Succeeded {
			failed := e.failedWith(message)
			r.entries[place], r.bytes, j.bytes = failed, r.bytes+len(message), j.bytes+len(message)
			r.counts.Succeeded--
			r.counts.Failed++
		}
		return
	}
}

// failedWith returns a copy, since others may be reading the entry.
func (e *Entry) failedWith(message string) *Entry {
	failed := &Entry{
		Exchange: e.Exchange, Notes: e.Notes, RequestType: e.RequestType, Version: e.Version, BytesRead: e.BytesRead,
		work: e.work, size: e.size + len(message),
	}
	failed.OperationError = message
	return failed
}
