// Package sweep looks for a provider's bugs: it tries each attribute of a resource in a few small configurations.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/emulator/emulator/internal/triage/repro"
)

// Options say what to sweep.
type Options struct {
	repro.Settings
	Types   []string
	Paths   []string // only the attributes under these; all if there is none
	Version string   // "" for the newest
	IsBeta  bool
	Hints   []*Hints // the user's, which win over ours
	Keep    string   // a folder
}

// sweep is one run.
type sweep struct {
	Options
	bench *repro.Bench
	hints []*Hints

	// Each is by the case's project.
	results  memo[screened]
	standIns memo[backdrop]
	accepted sync.Map
}

// Run sweeps the types.
func Run(ctx context.Context, options Options) (*Report, error) {
	if err := cmp.Or(checkTypes(options.Types), repro.CheckEmpty(options.Keep)); err != nil {
		return nil, err
	}
	bench, err := repro.OpenBench(ctx, options.Settings, options.IsBeta, options.Version)
	if err != nil {
		return nil, err
	}
	defer bench.Close()
	s := &sweep{Options: options, bench: bench, hints: append(slices.Clip(options.Hints), ownHints())}
	probes, err := s.probes()
	if err != nil {
		return nil, err
	}
	if err := s.screen(ctx, probes); err != nil {
		return nil, err
	}
	r := &Report{ProviderName: bench.Name, Provider: bench.Version, AsOf: s.AsOf, Coverage: s.coverage(probes), swept: map[string]bool{}}
	var findings []finding
	for _, p := range probes {
		findings, r.swept[p.address()] = append(findings, p.findings...), p.isSwept()
	}
	if err := s.confirm(ctx, s.group(findings), r); err != nil {
		return nil, err
	}
	return r, s.keep(r.Bugs)
}

// screen shares the probes among runners. There are more of those than cores, as providers sleep between polls.
func (s *sweep) screen(ctx context.Context, probes []*probe) error {
	var next, done atomic.Int64
	progress := s.ticker()
	workers, ctx := errgroup.WithContext(ctx)
	for range min(2*runtime.GOMAXPROCS(0), mostRunners, 1+len(probes)/3) {
		workers.Go(func() error {
			runner, err := s.bench.Screen()
			if err != nil {
				return err
			}
			defer runner.Close()
			for i := next.Add(1); i <= int64(len(probes)); i = next.Add(1) {
				p := probes[i-1]
				if err := p.run(ctx, runner); err != nil {
					return fmt.Errorf("%s: %w", p.address(), err)
				}
				progress(fmt.Sprintf("%d of %d attributes and blocks, at %s", done.Add(1), len(probes), p.address()))
			}
			return nil
		})
	}
	return workers.Wait()
}

// mostRunners bounds memory: each has a provider of some 250 MB.
const mostRunners = 16

// ticker returns a Progress that says something only every few seconds.
func (s *sweep) ticker() func(string) {
	var mu sync.Mutex
	var last time.Time
	return func(doing string) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(last) > 5*time.Second {
			last = time.Now()
			s.Progress(doing)
		}
	}
}
