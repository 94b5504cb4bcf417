// Package server is an offline stand-in for Google Cloud's Dataproc and GKE
// APIs. One port serves gRPC, REST, an HTTPS proxy for *.googleapis.com, and the
// control routes under /_emulator/.
//
//	s, err := server.New(server.Options{})
//	...
//	err = s.Listen("127.0.0.1:0")
//	...
//	defer s.Close()
//	resp, err := http.Get(s.URL() + "/v1/projects/p/regions/us-central1/clusters")
//
// Tests are better served by package servertest.
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"sync"
	"time"

	"google.golang.org/grpc"

	"github.com/emulator/emulator/fakes"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/front/budget"
	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/server/internal/control"
	"github.com/emulator/emulator/server/internal/endpoint"
	"github.com/emulator/emulator/server/internal/fault"
	"github.com/emulator/emulator/server/internal/proxy"
)

// Options configure a Server. The zero value is the latest known behaviour,
// with operations that finish at once.
type Options struct {
	// AsOf selects Google's behaviour in a month, written YYYY-MM.
	AsOf string
	// Lenient passes over fields and enum values that the emulator does not know.
	Lenient bool
	// Strict refuses a request that names a network, account, bucket, script, key or
	// machine type that was not made or loaded here and is not Google's own.
	Strict bool
	// OperationTime is how long operations and jobs run on the emulator's clock.
	OperationTime time.Duration
	// Seed makes ids and zones repeat from run to run.
	Seed *int64
	// FixedTime stops the clock at an instant; only Advance moves it.
	FixedTime time.Time
	// Kubernetes puts a real Kubernetes API behind each GKE cluster's endpoint, which is reached through the proxy.
	Kubernetes *Kubernetes
	// CADir keeps the proxy's CA across runs. Without it the CA lives in memory.
	CADir string
	// AllowHosts are further host names under which the control routes answer.
	AllowHosts []string
	// Logger gets one line for each request.
	Logger *slog.Logger
	// OnExchange is called after each API request, with its findings worked out.
	// Calls may be concurrent.
	OnExchange func(Exchange)
}

// Server is one emulator. It shares no state with any other.
type Server struct {
	options Options
	era     era.Month
	world   *state.World
	journal journal.Journal
	faults  fault.Set
	budget  *budget.Budget
	panel   *control.Panel

	endpoints *endpoint.Router

	rest   *rest.Front
	grpc   func() *grpc.Server
	routes func() http.Handler
	ca     func() (*proxy.CA, error)

	listener *proxy.Listener
	http     *http.Server
	closing  context.Context
	close    context.CancelFunc
}

// The APIs and their routes hold no state, so all servers share them.
var (
	apis   = sync.OnceValue(func() []*api.API { return fakes.APIs(inside.Key{}) })
	router = sync.OnceValue(func() *rest.Router { return rest.NewRouter(apis()) })
)

// New returns an emulator. It is an http.Handler at once; Listen gives it a port.
func New(options Options) (*Server, error) {
	s := &Server{options: options, era: era.Latest, budget: budget.New()}
	if options.AsOf != "" {
		var err error
		if s.era, err = era.Parse(options.AsOf); err != nil {
			return nil, fmt.Errorf("as-of: %w", err)
		}
	}
	if options.OperationTime < 0 {
		return nil, errors.New("the operation time must not be negative")
	}
	handlers := state.Handlers{}
	for _, a := range apis() {
		maps.Copy(handlers, a.Events)
	}
	s.world = state.New(state.Config{
		Seed: options.Seed, FixedTime: options.FixedTime, OperationTime: options.OperationTime, Handlers: handlers,
		Strict: options.Strict, Kubernetes: options.Kubernetes != nil, OnPanic: s.logPanic, OnFailure: s.journal.Fail,
	})
	s.rest = &rest.Front{
		Router: router(), Intercept: s.intercept, Lenient: options.Lenient, ProjectID: s.world.ProjectID, Budget: s.budget,
	}
	s.panel = &control.Panel{
		APIs: apis(), Era: s.era, World: s.world, Journal: &s.journal, Faults: &s.faults,
		AllowHosts: options.AllowHosts, Rules: catalogue, CACertificate: s.CACertificate, Replay: s.postReplay,
	}
	s.grpc, s.routes, s.ca = sync.OnceValue(s.newGRPC), sync.OnceValue(s.panel.Handler), sync.OnceValues(proxy.NewCA)
	s.closing, s.close = context.WithCancel(context.Background())
	if options.CADir != "" {
		ca, err := proxy.OpenCA(options.CADir)
		if err != nil {
			return nil, err
		}
		s.ca = func() (*proxy.CA, error) { return ca, nil }
	}
	s.endpoints = &endpoint.Router{World: s.world, CA: s.ca, Logger: cmp.Or(options.Logger, slog.New(slog.DiscardHandler)), Lifetime: s.closing}
	if options.Kubernetes != nil {
		s.endpoints.Launch = options.Kubernetes.launch
	}
	return s, nil
}

// CACertificate returns, as PEM, what clients of the proxy must trust.
func (s *Server) CACertificate() ([]byte, error) {
	ca, err := s.ca()
	if err != nil {
		return nil, err
	}
	return ca.PEM(), nil
}
