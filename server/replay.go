package server

import (
	"cmp"
	"net/http"
	"time"

	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/replay"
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
	return replay.Run(r.Context(), r.Body, ReplayOptions(inside.Key{}, asOf, s.options.Lenient))
}
