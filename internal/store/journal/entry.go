package journal

import (
	"bytes"
	"encoding/json"
	"sync/atomic"
	"time"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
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
	// OperationError is what the operation or job of an accepted request ends in, as soon as that is settled.
	OperationError string `json:"operationError,omitempty"`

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

	work         state.Work // that the request started
	earlyFailure string     // of that work, until the entry is added; under the journal's lock

	size     int
	digested atomic.Pointer[digest]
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

// estimateSize estimates the memory that an entry holds. Its notes keep the decoded request, with a struct for each object.
func (e *Entry) estimateSize() int {
	const entrySize, notesSize, structSize = 512, 4096, 128
	size := entrySize + len(e.Project) + len(e.Resource) + len(e.Path) + len(e.Error) + len(e.work.Name)
	if e.RequestType != nil {
		size += notesSize
	}
	return size + len(e.Sent) + structSize*bytes.Count(e.Sent, []byte("{")) + e.BytesRead
}
