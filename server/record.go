package server

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/schema"
)

func (s *Server) record(ctx context.Context, call *api.Call, entry *journal.Entry, refusal *apierror.Error, began time.Time) {
	entry.Protocol, entry.Method, entry.Path, entry.Resource, entry.Status = "rest", call.Method, call.Path, call.Target, http.StatusOK
	if call.GRPC {
		entry.Protocol = "grpc"
	}
	if call.API != nil {
		entry.API = call.API.Name
	}
	if entry.Write && call.Sent.Exists() {
		entry.Sent = call.Sent.Append(make([]byte, 0, call.Size+64))
	}
	if entry.Write && call.Request != nil {
		entry.RequestType = schema.Of(call.Request)
		if entry.Resource = entry.Notes.Resource(); entry.Resource == "" {
			entry.Resource = call.Resource()
		}
	}
	if refusal != nil {
		entry.Status, entry.Error = refusal.Status(), refusal.Message
		// Providers read what may not exist all the time; that is no finding.
		if !entry.Write && refusal.Code != codes.NotFound {
			entry.Notes = &finding.Notes{}
		}
		entry.Notes.Rejected(refusal)
	}
	s.journal.Add(entry)
	if logger := s.options.Logger; logger != nil {
		logger.LogAttrs(ctx, slog.LevelInfo, "request",
			slog.String("api", entry.API), slog.String("method", entry.Method), slog.String("path", entry.Path),
			slog.Int("status", entry.Status), slog.Duration("took", time.Since(began).Round(time.Microsecond)))
	}
	if s.options.OnExchange != nil {
		s.options.OnExchange(exchangeOf(entry))
	}
}

// recordWork tells the journal what a request has started, and whether a rule or a fault has settled that it fails.
func (s *Server) recordWork(tx *state.Tx, entry *journal.Entry) {
	if work, found := tx.Started(); found {
		failure := cmp.Or(tx.OperationFailure, tx.JobFailure, &state.Failure{})
		s.journal.Start(entry, work, cmp.Or(entry.Notes.Refusal(), failure.Message))
	}
}

func (s *Server) logPanic(cause any) {
	if s.options.Logger != nil {
		s.options.Logger.Error("panic", "cause", cause, "stack", string(debug.Stack()))
	}
}
