package state

import (
	"context"
	"strconv"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// Settings are how one request wants to be treated. The events that it
// schedules inherit them, but for the notes.
type Settings struct {
	Era              era.Month      `json:"asOf"`
	Version          string         `json:"version,omitempty"`
	OperationTime    *time.Duration `json:"operationTimeNanos,omitempty"`
	OperationFailure *Failure       `json:"operationFailure,omitempty"`
	JobFailure       *Failure       `json:"jobFailure,omitempty"`
	Notes            *finding.Notes `json:"-"`
	// Deletes lets a request past the storage limit, since it must store an operation before it makes room.
	Deletes bool `json:"-"`
}

// Failure is how an operation or a job is to end.
type Failure struct {
	Code    codes.Code `json:"code"`
	Message string     `json:"message"`
}

// Err returns the failure as a refusal.
func (f *Failure) Err() *apierror.Error { return &apierror.Error{Code: f.Code, Message: f.Message} }

// Tx is the view that one request or event has of its project.
type Tx struct {
	Settings
	Now time.Time

	batch   *batch
	project *project
	draft   *contents
}

type txKey struct{}

// Context returns a context that carries tx to a gRPC handler.
func (tx *Tx) Context(parent context.Context) context.Context {
	return context.WithValue(parent, txKey{}, tx)
}

// From returns the transaction that a handler runs in.
func From(ctx context.Context) *Tx {
	tx, _ := ctx.Value(txKey{}).(*Tx)
	return tx
}

// Project returns the id of the request's project; "" if it names none.
func (tx *Tx) Project() string { return tx.project.id }

// ProjectID returns the id of the project that an id or a number names.
func (tx *Tx) ProjectID(idOrNumber string) string { return tx.batch.world.ProjectID(idOrNumber) }

// Strict reports whether what was never made is taken not to exist.
func (tx *Tx) Strict() bool { return tx.batch.world.config.Strict }

// Kubernetes reports whether GKE's clusters answer at their endpoints.
func (tx *Tx) Kubernetes() bool { return tx.batch.world.config.Kubernetes }

// Epoch returns a number that changes when the project is reset or loaded, after which seeded ids may repeat.
func (tx *Tx) Epoch() uint64 { return tx.project.epoch.Load() }

// Mint returns a source of identifiers that the project has not used. Projects
// count apart, so parallel tests do not disturb each other's seeded ids.
func (tx *Tx) Mint() mint.Source {
	tx.draft.minted++
	return mint.Source(tx.batch.world.seed + "/" + tx.project.id + "/" + strconv.FormatUint(tx.draft.minted, 10))
}

// Facts returns what rules may know about this request.
func (tx *Tx) Facts() rule.Facts {
	return rule.Facts{Project: tx.project.id, Era: tx.Era, Now: tx.Now, Mint: tx.Mint()}
}

// Finish returns when an operation that starts now ends.
func (tx *Tx) Finish() time.Time {
	if tx.OperationTime == nil {
		return tx.Now
	}
	return tx.Now.Add(*tx.OperationTime)
}

// TakesNoTime reports whether an operation that starts now has ended by the next request.
func (tx *Tx) TakesNoTime() bool { return tx.Finish().Equal(tx.Now) }

// FailOperation has the operation that this request starts end in a refusal
// that Google makes late.
func (tx *Tx) FailOperation(err error) {
	refusal := apierror.From(err)
	tx.OperationFailure = &Failure{refusal.Code, refusal.Message}
	tx.Notes.Rejected(refusal)
}

// BytesRead returns the size of the stored objects and names that the transaction has read.
func (tx *Tx) BytesRead() int { return tx.batch.bytesRead }
