package server

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/schema"
	"github.com/emulator/emulator/server/internal/fault"
)

// intercept is the way of every API request, over gRPC and REST alike: era,
// faults, the transaction, the journal and the log.
func (s *Server) intercept(ctx context.Context, call *api.Call, handle func(*state.Tx) error) error {
	began := time.Now()
	entry := &journal.Entry{Version: call.Version}
	entry.Project, entry.Write = s.world.ProjectID(call.Project()), !call.IsRead()
	if entry.Write {
		entry.Notes = &finding.Notes{}
	}
	effect := s.faults.Take(call, entry.Project)
	if effect.Delay > 0 {
		call.Turn.StandAside(func() { s.wait(ctx, effect.Delay) })
	}
	if call.Owner != nil {
		entry.Project = cmp.Or(call.Owner(s.world.Onlooker()), entry.Project)
	}
	entry.Project = strings.Clone(entry.Project) // the journal keeps it, and it may be a slice of the whole request
	refusal := s.transact(call, entry, effect, handle)
	s.record(ctx, call, entry, refusal, began)
	switch {
	case effect.Drop:
		if conn, ok := ctx.Value(connKey{}).(net.Conn); ok {
			_ = conn.Close()
		}
		return api.ErrDropConnection
	case refusal == nil:
		return nil
	case call.API != nil && call.API.RequestInfo:
		id := mint.Source(fmt.Sprint(entry.Time, call.Path)).Hex("request", 16)
		return refusal.WithDetail(&errdetails.RequestInfo{RequestId: "0x" + id})
	default:
		return refusal
	}
}

func (s *Server) wait(ctx context.Context, delay time.Duration) {
	select {
	case <-time.After(delay):
	case <-ctx.Done():
	case <-s.closing.Done():
	}
}

func (s *Server) transact(call *api.Call, entry *journal.Entry, effect fault.Effect, handle func(*state.Tx) error) *apierror.Error {
	settings, badRequest := s.settings(call)
	if badRequest == nil && entry.Write && call.Request != nil {
		badRequest = schema.ClearOutput(call.Request)
	}
	settings.Notes, settings.OperationFailure, settings.JobFailure = entry.Notes, effect.OperationFailure, effect.JobFailure
	settings.Deletes = call.Verb == http.MethodDelete
	err := s.world.Do(entry.Project, settings, func(tx *state.Tx) error {
		switch entry.Time = tx.Now; {
		case badRequest != nil:
			return badRequest
		case effect.Refusal != nil:
			return effect.Refusal
		case call.Request != nil && call.API.Guard != nil:
			if err := call.API.Guard(call); err != nil {
				return err
			}
		}
		if entry.Write {
			*entry.Notes = finding.Notes{} // this may be a second run
			defer func() { entry.BytesRead = tx.BytesRead() }()
		}
		if err := handle(tx); err != nil {
			return noteForgetting(tx, call, err)
		}
		s.recordWork(tx, entry)
		return nil
	})
	if err != nil {
		return apierror.From(err)
	}
	return nil
}

// noteForgetting tells a client that the operation which it misses may be one that its project has forgotten.
func noteForgetting(tx *state.Tx, call *api.Call, err error) error {
	if !tx.HasForgotten() || names.Segment(call.Target, "operations") == "" {
		return err
	}
	refusal := *apierror.From(err)
	if refusal.Code == codes.NotFound {
		refusal.Message += fmt.Sprintf(" (The emulator keeps a project's last %d finished operations, and has dropped older ones.)", state.MaxRetired)
	}
	return &refusal
}

func (s *Server) settings(call *api.Call) (state.Settings, error) {
	settings := state.Settings{Era: s.era, Version: call.Version}
	if call.AsOf != "" {
		month, err := era.Parse(call.AsOf)
		if err != nil {
			return settings, apierror.Invalidf("%s: %v.", api.AsOfHeader, err)
		}
		settings.Era = month
	}
	if call.OperationTime != "" {
		d, err := time.ParseDuration(call.OperationTime)
		if err != nil || d < 0 {
			return settings, apierror.Invalidf("%s: %q is not a duration such as 10m.", api.OperationTimeHeader, call.OperationTime)
		}
		settings.OperationTime = &d
	}
	return settings, nil
}
