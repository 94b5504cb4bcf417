package server

import (
	"cmp"
	"net/http"
	"time"

	"github.com/emulator/emulator/internal/triage/replay"
)

// postReplay replays a pasted report on an emulator of its own, so this one's state stays as it is.
func (s *Server) postReplay(r *http.Request) (any, error) {
	return replay.Run(r.Context(), r.Body, replay.Options{
		Router: router(), Rules: catalogue(), AsOf: cmp.Or(r.URL.Query().Get("asOf"), s.options.AsOf),
		Start: func(asOf string, now time.Time) (http.Handler, error) {
			return New(Options{AsOf: asOf, FixedTime: now, Seed: new(int64(1)), Lenient: s.options.Lenient})
		},
	})
}
