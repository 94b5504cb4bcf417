package repro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/server"
	"github.com/emulator/emulator/validation"
)

// CheckOptions say how to check a configuration.
type CheckOptions struct {
	Settings
	Variables []string // -var and -var-file arguments, with absolute paths
	Then      string   // a folder whose files take the place of the configuration's for a second step

	// See server.Options.
	Strict     bool
	Kubernetes *server.Kubernetes
}

// Check applies, plans and destroys a user's own configuration, in a copy and on a state of its own.
func Check(ctx context.Context, folder string, options CheckOptions) (*verdict.Verdict, error) {
	program, err := terraform.Find()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "emulator-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	c := &checker{CheckOptions: options, scratch: scratch, workspace: terraform.Workspace{Program: program, Variables: options.Variables}}
	if err := c.prepare(ctx, folder); err != nil {
		return nil, err
	}
	ctx, cancel := options.limited(ctx)
	defer cancel()
	v, err := c.run(ctx)
	if limit, isLate := errors.AsType[timeLimit](err); isLate {
		v, err = cannotTell("the configuration does not finish", limit.Error()), nil
	}
	if err != nil {
		return nil, err
	}
	for _, name := range []string{terraform.GoogleBeta, terraform.Google} {
		if version := c.workspace.LockedVersion(name); version != "" {
			v.ProviderName, v.Provider = name, version
		}
	}
	if options.Binary != "" {
		v.Provider = ownBinary
	}
	v.AsOf, v.Source, v.Assumptions = options.AsOf, folder, slices.Concat(c.notes, v.Assumptions)
	v.Finish(validation.Rules(inside.Key{}))
	return v, nil
}

type checker struct {
	CheckOptions
	scratch   string
	workspace terraform.Workspace
	notes     []string

	standsInForBeta bool
}

func (c *checker) prepare(ctx context.Context, folder string) (err error) {
	w := &c.workspace
	if w.Dir, err = terraform.Copy(folder, filepath.Join(c.scratch, "root")); err != nil {
		return err
	}
	w.Env = append(terraform.UserEnvironment(), "TMPDIR="+c.scratch)
	if !terraform.FitsSocket(c.scratch) {
		w.Env = append(w.Env, "TMPDIR=.")
	}
	if c.Providers.Mirror == "" && os.Getenv("TF_PLUGIN_CACHE_DIR") == "" {
		cache, err := terraform.CacheFolder("plugins")
		if err != nil {
			return err
		}
		w.Env = append(w.Env, "TF_PLUGIN_CACHE_DIR="+cache)
	}
	if c.Providers.Mirror != "" {
		beta, err := c.Providers.Releases(ctx, w.Program, terraform.GoogleBeta)
		if err != nil {
			return err
		}
		c.standsInForBeta = len(beta) == 0
		if err := w.Unlock(c.Providers.Mirror); err != nil {
			return err
		}
		w.Env = append(w.Env, "TF_PLUGIN_CACHE_DIR=")
	}
	if c.Providers.Mirror != "" || c.Binary != "" {
		w.Env, err = terraform.Installation{Mirror: c.Providers.Mirror, Binary: c.Binary}.Apply(w.Env, c.scratch)
	}
	return err
}

func (c *checker) run(ctx context.Context) (*verdict.Verdict, error) {
	if v, err := c.initialise(ctx); v != nil || err != nil {
		return v, err
	}
	options := trial.Options{Folder: c.scratch, Emulator: server.Options{AsOf: c.AsOf, Strict: c.Strict, Kubernetes: c.Kubernetes}, HasInputs: true, Progress: c.Progress}
	if stopped := c.stoppedClock(); !stopped.IsZero() && !c.workspace.Mentions("timestamp(") {
		options.Emulator.FixedTime = stopped
	}
	t, err := trial.Start(c.workspace, options)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	v, err := c.step(ctx, t)
	if steps := 1; err == nil && v == nil {
		if c.Then != "" {
			steps++
			v, err = c.secondStep(ctx, t)
		}
		v = cmp.Or(v, &verdict.Verdict{Symptom: verdict.NotReproduced, Summary: settled(steps)})
	}
	if state, _ := c.workspace.State(); err != nil || len(state) == 0 {
		return v, err
	}
	failure, err := t.Destroy(ctx)
	switch {
	case failure == nil || v.Symptom != verdict.NotReproduced:
	case slices.ContainsFunc(failure.Errors, isProtected):
		c.notes = append(c.notes, "destroy was not tried to its end, as the configuration protects a resource from it")
	default:
		v = new(fromFailure(failure))
	}
	return v, err
}

func isProtected(d terraform.Diagnostic) bool {
	return slices.ContainsFunc([]string{"deletion_protection", "prevent_destroy", "deletion_policy", "force_destroy"}, func(word string) bool {
		return strings.Contains(d.Text(), word)
	})
}

// initialise runs init outside the proxy, so that it can download.
func (c *checker) initialise(ctx context.Context) (*verdict.Verdict, error) {
	c.Progress("init")
	err := c.workspace.Init(ctx)
	if err != nil && ctx.Err() == nil {
		return cannotTell("the configuration cannot be initialised", err.Error()), nil
	}
	if c.standsInForBeta && c.workspace.LockedVersion(terraform.GoogleBeta) != "" {
		c.notes = append(c.notes, "the mirror has no google-beta, so google stands in")
	}
	return nil, err
}

// step returns nil if all went well.
func (c *checker) step(ctx context.Context, t *trial.Trial) (*verdict.Verdict, error) {
	result, err := t.Step(ctx)
	switch {
	case err != nil:
		return nil, err
	case result.Failure != nil:
		return new(fromFailure(result.Failure)), nil
	case len(result.Signs) > 0:
		v, _ := gravest(result.Signs)
		return &v, nil
	}
	return nil, nil
}

func (c *checker) secondStep(ctx context.Context, t *trial.Trial) (*verdict.Verdict, error) {
	if err := terraform.CopyFiles(c.Then, c.workspace.Dir); err != nil {
		return nil, fmt.Errorf("--then: %w", err)
	}
	if v, err := c.initialise(ctx); v != nil || err != nil {
		return v, err
	}
	return c.step(ctx, t)
}
