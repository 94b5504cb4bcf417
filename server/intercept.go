package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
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
	s.wait(ctx, effect.Delay)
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
	if delay > 0 {
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		case <-s.closing.Done():
		}
	}
}

func (s *Server) transact(call *api.Call, entry *journal.Entry, effect fault.Effect, handle func(*state.Tx) error) *apierror.Error {
	settings, badHeader := s.settings(call)
	settings.Notes, settings.OperationFailure, settings.JobFailure = entry.Notes, effect.OperationFailure, effect.JobFailure
	settings.Deletes = call.Verb == http.MethodDelete
	err := s.world.Do(entry.Project, settings, func(tx *state.Tx) error {
		switch entry.Time = tx.Now; {
		case badHeader != nil:
			return badHeader
		case effect.Refusal != nil:
			return effect.Refusal
		case call.Request != nil && call.API.Guard != nil:
			if err := call.API.Guard(call); err != nil {
				return err
			}
		}
		err := handle(tx)
		if entry.Write {
			entry.BytesRead = tx.BytesRead()
		}
		return err
	})
	if err != nil {
		return apierror.From(err)
	}
	return nil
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
