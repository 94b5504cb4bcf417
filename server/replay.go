package server

import (
	"cmp"
	"errors"
	"net/http"
	"time"

	"google.golang.org/genproto/googleapis/rpc/errdetails"

	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/triage/replay"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// ReplayOptions serves the emulator's own command; no other program can make its key.
func ReplayOptions(_ inside.Key, asOf string, lenient bool) replay.Options {
	return replay.Options{
		Router: router(), Rules: catalogue(), AsOf: asOf,
		Start: func(asOf string, now time.Time) (http.Handler, error) {
			return New(Options{AsOf: asOf, FixedTime: now, Seed: new(int64(1)), Lenient: lenient})
		},
	}
}

// postReplay replays a pasted report on an emulator of its own, so this one's state stays as it is.
func (s *Server) postReplay(r *http.Request) (any, error) {
	asOf := cmp.Or(r.URL.Query().Get("asOf"), s.options.AsOf)
	report, err := replay.Run(r.Context(), r.Body, ReplayOptions(inside.Key{}, asOf, s.options.Lenient))
	switch {
	case errors.Is(err, paste.ErrOnlyConfiguration):
		return nil, apierror.Invalidf("%s", err).WithDetail(&errdetails.ErrorInfo{Reason: "ONLY_CONFIGURATION", Domain: "emulator"})
	case err != nil:
		return nil, err
	case r.URL.Query().Get("verdict") == "true":
		return report.Page()
	default:
		return report, nil
	}
}
