// Package trial applies and plans a configuration with the real provider against a private emulator,
// and says what went wrong with which attribute, and whose doing that is.
package trial

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/emulator/emulator/internal/cloud/keyfile"
	"github.com/emulator/emulator/internal/launch/clientenv"
	"github.com/emulator/emulator/internal/launch/plugin"
	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/triage/intent"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

// Options say how a trial runs.
type Options struct {
	Folder   string         // for the made-up credentials
	Emulator server.Options // but for the seed, the log and OnExchange
	// HasInputs is set where variables may have other values than their defaults.
	HasInputs bool
	Progress  func(doing string)
	// StopsAtReplacement ends a step whose own plan replaces a resource.
	StopsAtReplacement bool
	// Screen, if set, runs the steps in Terraform's place.
	Screen *plugin.Workspace
}

// driver runs the commands of a step.
type driver interface {
	Apply(context.Context) (terraform.Outcome, error)
	Plan(context.Context) (terraform.Outcome, error)
	ApplyPlan(context.Context) (terraform.Outcome, error)
	Show(context.Context) (*tfjson.Plan, error)
	State() ([]terraform.Instance, error)
}

// Trial is one workspace with an emulator of its own.
type Trial struct {
	Options
	workspace terraform.Workspace
	driver    driver
	emulator  *server.Server

	mu        sync.Mutex
	exchanges []server.Exchange // the writes and the refusals
	stepStart int               // in exchanges
	repeats   int               // of the last refusal
	giveUp    context.CancelCauseFunc

	variables map[string]json.RawMessage
	earlier   map[string]*resource // after the last step; nil before the first
}

// Start points a workspace at a new emulator.
func Start(workspace terraform.Workspace, options Options) (*Trial, error) {
	t := &Trial{Options: options, workspace: workspace}
	settings := options.Emulator
	settings.Seed, settings.OnExchange, settings.Logger = new(int64(1)), t.record, slog.New(slog.DiscardHandler)
	emulator, err := server.New(settings)
	if err != nil {
		return nil, err
	}
	if err := emulator.Listen("127.0.0.1:0"); err != nil {
		return nil, err
	}
	t.emulator = emulator
	current := clientenv.Parse(workspace.Env)
	target := clientenv.Target{URL: &url.URL{Scheme: "http", Host: emulator.Addr()}, Folder: options.Folder, Endpoints: runtime.GOOS != "linux"}
	ca, noCA := emulator.CACertificate()
	key, noKey := keyfile.New(emulator.URL(), current.Project())
	if err := errors.Join(noCA, noKey, target.WriteFiles(current, ca, key)); err != nil {
		emulator.Close()
		return nil, err
	}
	t.workspace.Env = append(target.Changes(current).Apply(workspace.Env), "HTTP_PROXY="+emulator.URL())
	if t.driver = t.workspace; t.Screen != nil {
		t.driver, t.Screen.Env = t.Screen, t.workspace.Env
	}
	return t, nil
}

// Close stops the emulator.
func (t *Trial) Close() {
	if t.Screen != nil {
		t.Screen.Close()
	}
	t.emulator.Close()
}

// A provider retries some refusals until its timeout, half an hour later. This many in a row settle it.
const maxRepeats = 6

var errRetrying = errors.New("the provider keeps retrying")

func (t *Trial) record(x server.Exchange) {
	if !x.Write && x.Error == "" {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if last := len(t.exchanges) - 1; last < 0 || x.Error == "" || x.Status == http.StatusNotFound || t.exchanges[last].Error != x.Error {
		t.repeats = 0
	}
	if t.exchanges, t.repeats = append(t.exchanges, x), t.repeats+1; t.repeats == maxRepeats && t.giveUp != nil {
		t.giveUp(errRetrying)
	}
}

// recorded returns all exchanges, and those of the current step.
func (t *Trial) recorded() (all, recent []server.Exchange) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.exchanges), slices.Clone(t.exchanges[t.stepStart:])
}

// Result is what one step showed. Without a failure, all its commands ran.
type Result struct {
	Failure *Failure
	Signs   []Sign
	States  map[string]jsontree.Value // by address, after a step that ran to its end
}

// Fault is what became of an attribute on its way.
type Fault int

// The faults. Those from NoRequest on are the provider's, whatever Google does.
const (
	Unclear   Fault = iota
	Rewritten       // by a rule
	NoRequest
	LeftOutOfUpdate
	LeftOut
	Misread
)

// Sign is one attribute that takes part in a symptom.
type Sign struct {
	verdict.Cause
	Symptom verdict.Symptom
	Fault   Fault
	Summary string
	Block   string   // the resource's type and name, without a module or an index
	Path    []string // the attribute's names

	Changed bool // this step gave it another value
	Removed bool // this step took it out
	// IsUnplanned is set where no plan shows it.
	IsUnplanned bool
	ByChange    bool // it is the step's own plan that replaces the resource, not the plan after it
	// AnyValue is set where the value plays no part: whatever it was, it would not have reached the resource.
	AnyValue bool
}

// command runs one of the workspace's commands.
func (t *Trial) command(ctx context.Context, doing string, run func(context.Context) (terraform.Outcome, error)) (terraform.Outcome, *Failure, error) {
	t.Progress(doing)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t.mu.Lock()
	t.giveUp, t.repeats = cancel, 0
	t.mu.Unlock()
	outcome, err := run(ctx)
	if errors.Is(err, errRetrying) {
		_, recent := t.recorded()
		outcome, err = terraform.Outcome{Errors: []terraform.Diagnostic{{Summary: recent[len(recent)-1].Error}}}, nil
	}
	if err != nil || len(outcome.Errors) == 0 {
		return outcome, nil, err
	}
	return outcome, t.failure(doing, outcome), nil
}

// Step applies the configuration that the workspace holds now, and plans again.
func (t *Trial) Step(ctx context.Context) (result Result, err error) {
	t.beginStep()
	if result, err = t.apply(ctx); err != nil || result.Failure != nil || t.StopsAtReplacement && result.Signs != nil {
		return result, err
	}
	outcome, failure, err := t.command(ctx, "the plan after "+t.applyName(), t.driver.Plan)
	if result.Failure = failure; err != nil || failure != nil {
		return result, err
	}
	plan := &tfjson.Plan{}
	if len(outcome.Actions) > 0 || t.HasInputs {
		if plan, err = t.show(ctx); err != nil {
			return result, err
		}
	}
	resources, err := t.resources(true)
	if err != nil {
		return result, err
	}
	planned := t.planned(plan, resources)
	result.Signs = slices.Concat(result.Signs, planned, t.unapplied(resources, planned))
	t.earlier, result.States = resources, map[string]jsontree.Value{}
	for address, r := range resources {
		result.States[address] = r.state
	}
	return result, nil
}

// Prepare is a first step that is only applied, for where it is known what its plan would show.
func (t *Trial) Prepare(ctx context.Context) (*Failure, error) {
	t.beginStep()
	result, err := t.apply(ctx)
	if err == nil && result.Failure == nil {
		t.earlier, err = t.resources(true)
	}
	return result.Failure, err
}

func (t *Trial) beginStep() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stepStart = len(t.exchanges)
}

func (t *Trial) applyName() string {
	if t.earlier == nil {
		return "apply"
	}
	return "the second apply"
}

func (t *Trial) apply(ctx context.Context) (result Result, err error) {
	if t.earlier == nil {
		_, result.Failure, err = t.command(ctx, "apply", t.driver.Apply)
		return result, err
	}
	outcome, failure, err := t.command(ctx, "the plan of the change", t.driver.Plan)
	if err != nil || failure != nil {
		return Result{Failure: failure}, err
	}
	if slices.Contains(slices.Collect(maps.Values(outcome.Actions)), "replace") {
		plan, err := t.show(ctx)
		if err != nil {
			return result, err
		}
		if result.Signs = replacedByChange(plan); t.StopsAtReplacement && result.Signs != nil {
			return result, nil
		}
	}
	_, result.Failure, err = t.command(ctx, t.applyName(), t.driver.ApplyPlan)
	return result, err
}

// Destroy deletes what the steps made.
func (t *Trial) Destroy(ctx context.Context) (*Failure, error) {
	t.beginStep()
	_, failure, err := t.command(ctx, "destroy", t.workspace.Destroy)
	return failure, err
}

func (t *Trial) show(ctx context.Context) (*tfjson.Plan, error) {
	plan, err := t.driver.Show(ctx)
	if err != nil {
		return nil, err
	}
	t.variables = map[string]json.RawMessage{}
	for name, variable := range plan.Variables {
		t.variables[name], _ = json.Marshal(variable.Value) // it was decoded from JSON
	}
	return plan, nil
}

// resources gathers, for each managed instance, what is configured, in the state and stored.
func (t *Trial) resources(isPlanned bool) (map[string]*resource, error) {
	state, err := t.driver.State()
	if err != nil {
		return nil, err
	}
	intents, resources := intent.Read(t.workspace.Dir, t.variables, state, isPlanned), map[string]*resource{}
	for address, wanted := range intents {
		resources[address] = &resource{address: address, Resource: wanted}
	}
	for _, instance := range state {
		if address := instance.Address(); !instance.IsData {
			if resources[address] == nil {
				resources[address] = &resource{address: address}
			}
			resources[address].state, _ = jsontree.Parse(instance.Attributes)
		}
	}
	all, recent := t.recorded()
	for address, r := range resources {
		r.earlier = t.earlier[address]
		r.link(all, len(all)-len(recent), t.emulator)
	}
	return resources, nil
}
