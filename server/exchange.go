package server

import (
	"encoding/json"
	"time"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/store/journal"
)

// Exchange is one request and what became of it.
type Exchange struct {
	Sequence uint64    `json:"sequence"` // counts the requests of all projects
	Time     time.Time `json:"time"`     // on the emulator's clock
	API      string    `json:"api"`      // such as dataproc or container
	Protocol string    `json:"protocol"` // rest or grpc
	Method   string    `json:"method"`   // the RPC's name, or else the HTTP verb
	Path     string    `json:"path"`     // without the query
	Project  string    `json:"project,omitempty"`
	Resource string    `json:"resource,omitempty"`
	Write    bool      `json:"write"`           // whether it can change anything
	Status   int       `json:"status"`          // the HTTP status, or its equivalent over gRPC
	Error    string    `json:"error,omitempty"` // a refusal's message
	// OperationError is what the operation or job of an accepted request ends in, as soon as that is settled.
	// Journal shows a later cause too, such as a cancellation; OnExchange is not called again.
	OperationError string `json:"operationError,omitempty"`

	// For Dataproc's and GKE's writes: the request, and the resource as the rules left it.
	Sent     json.RawMessage `json:"sent,omitempty"`
	Stored   json.RawMessage `json:"stored,omitempty"`
	Findings []Finding       `json:"findings,omitempty"`
}

// Finding is one difference between a request and a later read.
type Finding struct {
	Kind    FindingKind     `json:"kind"`
	Field   string          `json:"field"` // a path in the resource's JSON
	Sent    json.RawMessage `json:"sent,omitempty"`
	Stored  json.RawMessage `json:"stored,omitempty"`
	Rule    string          `json:"rule"`              // the ID of a Rule
	Message string          `json:"message,omitempty"` // of a refusal
}

// FindingKind is a string that says what happened to a field:
//
//   - "rejected": the request was refused
//   - "changed": the client set it and reads back something else
//   - "dropped": the client set it, to more than a zero, and it is gone
//   - "ignored": an update's body differs from the stored value outside its mask
//   - "defaulted": the client left it out and the server filled it
type FindingKind = finding.Kind

func exchangeOf(entry *journal.Entry) Exchange {
	e := entry.Explained()
	exchange := Exchange{
		Sequence: e.Sequence, Time: e.Time, API: e.API, Protocol: e.Protocol, Method: e.Method, Path: e.Path, Project: e.Project,
		Resource: e.Resource, Write: e.Write, Status: e.Status, Error: e.Error, OperationError: e.OperationError, Sent: e.Sent, Stored: e.Stored,
	}
	for _, f := range e.Findings {
		exchange.Findings = append(exchange.Findings, Finding(f))
	}
	return exchange
}
