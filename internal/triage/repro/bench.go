package repro

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/emulator/emulator/internal/launch/plugin"
	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/server"
)

// Bench is a provider that is ready to run complete configurations, where there is no report.
type Bench struct {
	Name, Version string
	Shapes        tfconfig.Shapes
	Now           time.Time // on the emulator's clock

	session  *session
	provider *provider
}

// OpenBench loads a release; the newest if the version is "".
func OpenBench(ctx context.Context, settings Settings, isBeta bool, version string) (*Bench, error) {
	s, err := newSession(&issue.Issue{Provider: issue.Provider{Beta: isBeta}}, Options{Settings: settings, Version: version})
	if err != nil {
		return nil, err
	}
	b := &Bench{Now: time.Now(), session: s}
	chosen, _, err := s.choose(ctx)
	if err == nil {
		b.provider, err = s.load(ctx, chosen.name, chosen.version)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	s.month, s.day = s.AsOf, s.stoppedClock() // today's Google, and not that of the release
	if !s.day.IsZero() {
		b.Now = s.day
	}
	b.Name, b.Version, b.Shapes = chosen.name, chosen.version, b.provider.shapes
	return b, nil
}

// Close removes the working folders.
func (b *Bench) Close() { b.session.close() }

// Keep writes steps into a folder, with their verdict and the command that runs them.
func (b *Bench) Keep(folder string, steps []*tfconfig.Node, v *verdict.Verdict) error {
	return b.session.keep(folder, b.provider, steps, v)
}

// Runner runs one case after another, each on an empty emulator.
type Runner struct {
	bench  *Bench
	folder string
	trial  *trial.Trial
}

// Screen returns a runner that calls the provider itself.
func (b *Bench) Screen() (*Runner, error) { return b.runner(true) }

// Confirm runs one case with Terraform.
func (b *Bench) Confirm(ctx context.Context, steps []string) (trial.Result, error) {
	r, err := b.runner(false)
	if err != nil {
		return trial.Result{}, err
	}
	defer r.Close()
	return r.run(ctx, steps)
}

func (b *Bench) runner(isScreen bool) (*Runner, error) {
	s, p := b.session, b.provider
	folder, err := os.MkdirTemp(s.folder, "")
	if err != nil {
		return nil, err
	}
	options := trial.Options{Folder: folder, Emulator: server.Options{AsOf: s.month, FixedTime: s.day}, StopsAtReplacement: true, Progress: func(string) {}}
	if isScreen {
		options.Screen = &plugin.Workspace{Program: p.program, Schemas: p.schemas, File: filepath.Join(folder, configFile)}
	}
	// Other runners keep the cores busy, and a Go program spends more time when it spreads over several.
	env := append(slices.Clip(p.env), "GOMAXPROCS=1")
	t, err := trial.Start(terraform.Workspace{Program: s.program, Dir: folder, Env: env}, options)
	return &Runner{b, folder, t}, err
}

// Close ends the runner's programs.
func (r *Runner) Close() { r.trial.Close() }

// Run applies each step in a project, from a moment of another. If that has a state, it stands for the first step.
// It returns what the last step showed, or the failure of an earlier one.
func (r *Runner) Run(ctx context.Context, from trial.Moment, project string, steps ...string) (trial.Result, error) {
	if from.HasState() {
		if err := r.bench.provider.writeStep(r.folder, steps[0]); err != nil {
			return trial.Result{}, err
		}
		steps = steps[1:]
	}
	if err := r.trial.Resume(from, project); err != nil {
		return trial.Result{}, err
	}
	return r.run(ctx, steps)
}

// Moment returns what the last run left in a project.
func (r *Runner) Moment(project string) (trial.Moment, error) { return r.trial.Moment(project) }

func (r *Runner) run(ctx context.Context, steps []string) (result trial.Result, err error) {
	ctx, cancel := r.bench.session.limited(ctx)
	defer cancel()
	for i := 0; i < len(steps) && err == nil && result.Failure == nil; i++ {
		switch err = r.bench.provider.writeStep(r.folder, steps[i]); {
		case err != nil:
		case i < len(steps)-1:
			result.Failure, err = r.trial.Prepare(ctx)
		default:
			result, err = r.trial.Step(ctx)
		}
	}
	if limit, isLate := errors.AsType[timeLimit](err); isLate {
		return trial.Result{Failure: &trial.Failure{Symptom: verdict.CannotTell, Message: limit.Error(), WasPlanned: true}}, nil
	}
	return result, err
}
