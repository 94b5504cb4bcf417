// Package journal remembers recent requests, so that they can be listed and explained.
package journal

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// A journal keeps this many writes and as many reads, and about MaxBytes of each
// at most. They are kept apart so that polling pushes no write out.
const (
	maxEntries = 2000
	MaxBytes   = 64 << 20
)

// Exchange is one request and what became of it.
type Exchange struct {
	Sequence uint64    `json:"sequence"`
	Time     time.Time `json:"time"`
	API      string    `json:"api"`
	Protocol string    `json:"protocol"` // rest or grpc
	Method   string    `json:"method"`   // the RPC's name, or else the HTTP verb
	Path     string    `json:"path"`
	Project  string    `json:"project,omitempty"`
	Resource string    `json:"resource,omitempty"`
	Write    bool      `json:"write"`
	Status   int       `json:"status"` // the HTTP status, or its equivalent over gRPC
	Error    string    `json:"error,omitempty"`

	// For Dataproc's and GKE's writes: the request, and the resource as the rules left it.
	Sent     json.RawMessage   `json:"sent,omitempty"`
	Stored   json.RawMessage   `json:"stored,omitempty"`
	Findings []finding.Finding `json:"findings,omitempty"`
}

// Entry is an Exchange whose findings have not been worked out.
type Entry struct {
	Exchange
	Notes       *finding.Notes
	RequestType *schema.Message
	Version     string
	BytesRead   int // of the stored objects that the notes may hold on to
}

// Explained returns the exchange with its findings.
func (e *Entry) Explained() (exchange Exchange) {
	exchange = e.Exchange
	// One entry that cannot be explained must not make the whole journal unreadable.
	defer func() {
		if cause := recover(); cause != nil {
			exchange.Error = apierror.Bug(cause).Message
		}
	}()
	if e.Notes != nil {
		sent, _ := jsontree.ParseOwn(e.Sent) // absent where the body was not JSON
		account := e.Notes.Account(e.RequestType, sent, e.Version)
		if exchange.Findings = account.Findings; account.Stored.Exists() {
			exchange.Stored = account.Stored.Append(nil)
		}
	}
	return exchange
}

// size estimates the memory that an entry holds. Its notes keep the decoded request, with a struct for each object.
func (e *Entry) size() int {
	const structSize = 128
	return len(e.Sent) + structSize*bytes.Count(e.Sent, []byte("{")) + e.BytesRead + len(e.Path) + len(e.Error)
}

// Journal is safe for concurrent use. The zero value is empty.
type Journal struct {
	mu            sync.Mutex
	sequence      uint64
	reads, writes ring
}

type ring struct {
	entries []*Entry
	bytes   int
}

// Add numbers an entry and keeps it.
func (j *Journal) Add(e *Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.sequence++
	e.Sequence = j.sequence
	r := &j.reads
	if e.Write {
		r = &j.writes
	}
	r.entries, r.bytes = append(r.entries, e), r.bytes+e.size()
	for len(r.entries) > maxEntries || (r.bytes > MaxBytes && len(r.entries) > 1) {
		r.bytes -= r.entries[0].size()
		r.entries[0], r.entries = nil, r.entries[1:]
	}
}

// Query picks entries. The zero value picks all.
type Query struct {
	Project    string
	After      uint64
	WritesOnly bool
	Last       int // only this many of the newest
}

// List returns the exchanges that a query picks, oldest first.
func (j *Journal) List(q Query) []Exchange {
	j.mu.Lock()
	entries := slices.Concat(j.writes.entries, j.reads.entries)
	j.mu.Unlock()
	entries = slices.DeleteFunc(entries, func(e *Entry) bool {
		return e.Sequence <= q.After || (q.Project != "" && e.Project != q.Project) || (q.WritesOnly && !e.Write)
	})
	slices.SortFunc(entries, func(a, b *Entry) int { return cmp.Compare(a.Sequence, b.Sequence) })
	if q.Last > 0 {
		entries = entries[max(0, len(entries)-q.Last):]
	}
	exchanges := make([]Exchange, len(entries))
	for i, e := range entries {
		exchanges[i] = e.Explained()
	}
	return exchanges
}

// Reset forgets the entries of one project, or with "" all.
func (j *Journal) Reset(project string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, r := range []*ring{&j.reads, &j.writes} {
		r.entries = slices.DeleteFunc(r.entries, func(e *Entry) bool {
			gone := project == "" || e.Project == project
			if gone {
				r.bytes -= e.size()
			}
			return gone
		})
	}
}
