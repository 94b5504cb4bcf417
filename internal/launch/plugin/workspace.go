package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/launch/terraform"
)

// Workspace has the commands of a terraform.Workspace, for a configuration in one file: a provider block, and resources
// of constants, each of which needs only later ones. The first provider block that it sees holds until Close. Restore comes before any command.
type Workspace struct {
	Program string // the provider's
	Schemas terraform.Schemas
	File    string
	Env     []string

	provider *process
	blocks   map[string]*block
	state    map[string]held // by address
	changes  []*change       // of the last plan
}

type held struct {
	resource
	object
}

// resource is one block of the configuration.
type resource struct {
	remote
	label  string
	config cty.Value
}

func (r resource) address() string { return r.name + "." + r.label }

// Close ends the provider. The next command starts it again.
func (w *Workspace) Close() {
	if w.provider != nil {
		w.provider.stop()
		w.provider = nil
	}
}

func (w *Workspace) connect(ctx context.Context, settings *hclsyntax.Body) error {
	shape := blockOf(w.Schemas.Provider)
	config, err := shape.decode(settings)
	if err != nil {
		return err
	}
	if w.provider, err = start(w.Program, filepath.Dir(w.File), w.Env); err != nil {
		return err
	}
	if err := w.provider.configure(ctx, shape, config); err != nil {
		w.Close()
		return fmt.Errorf("configuring the provider: %w", err)
	}
	return nil
}

// load reads the configuration, with what others need first.
func (w *Workspace) load(ctx context.Context) (resources []resource, invalid, err error) {
	text, err := os.ReadFile(w.File)
	if err != nil {
		return nil, nil, err
	}
	file, diagnostics := hclsyntax.ParseConfig(text, w.File, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics, nil
	}
	for _, written := range file.Body.(*hclsyntax.Body).Blocks {
		if written.Type == "provider" && w.provider == nil {
			if err := w.connect(ctx, written.Body); err != nil {
				return nil, nil, err
			}
		}
		if written.Type != "resource" {
			continue
		}
		r := resource{remote: remote{w.provider, written.Labels[0], w.block(written.Labels[0])}, label: written.Labels[1]}
		if r.config, invalid = r.decode(written.Body); invalid != nil {
			return nil, invalid, nil
		}
		resources = slices.Insert(resources, 0, r)
	}
	return resources, nil, nil
}

func (w *Workspace) block(name string) *block {
	if w.blocks == nil {
		w.blocks = map[string]*block{}
	}
	if w.blocks[name] == nil {
		w.blocks[name] = blockOf(w.Schemas.Resources[name])
	}
	return w.blocks[name]
}

// Plan refreshes and plans, and keeps the plan for Show and ApplyPlan.
func (w *Workspace) Plan(ctx context.Context) (terraform.Outcome, error) {
	resources, invalid, err := w.load(ctx)
	if w.changes = nil; err != nil {
		return terraform.Outcome{}, err
	} else if invalid != nil {
		return terraform.Outcome{Errors: []terraform.Diagnostic{{Summary: "Incorrect attribute value type", Detail: invalid.Error()}}}, nil
	}
	for _, r := range resources {
		if old, exists := w.state[r.address()]; !exists || !old.config.RawEquals(r.config) {
			if err := r.validate(ctx, r.config); err != nil {
				return w.failed(ctx, r, err)
			}
		}
		if err := w.plan(ctx, r); err != nil {
			return w.failed(ctx, r, err)
		}
	}
	return w.outcome(), nil
}

func (w *Workspace) plan(ctx context.Context, r resource) (err error) {
	prior := r.none()
	if old, exists := w.state[r.address()]; exists {
		if prior, err = r.read(ctx, old.object); err != nil {
			return err
		}
	}
	c, err := r.change(ctx, prior)
	if c != nil {
		w.changes = append(w.changes, c)
	}
	return err
}

// ApplyPlan applies the last plan.
func (w *Workspace) ApplyPlan(ctx context.Context) (terraform.Outcome, error) {
	for _, c := range w.changes {
		made, err := c.carryOut(ctx)
		if !made.value.IsNull() {
			w.state[c.address()] = held{c.resource, made}
		} else if err == nil {
			err = refusal{{Summary: "Provider produced inconsistent result after apply", Detail: "Root object was present, but now absent."}}
		}
		if err != nil {
			return w.failed(ctx, c.resource, err)
		}
	}
	return w.outcome(), nil
}

// Apply plans and applies.
func (w *Workspace) Apply(ctx context.Context) (terraform.Outcome, error) {
	if outcome, err := w.Plan(ctx); err != nil || len(outcome.Errors) > 0 {
		return outcome, err
	}
	return w.ApplyPlan(ctx)
}

func (w *Workspace) outcome() terraform.Outcome {
	o := terraform.Outcome{Actions: map[string]string{}}
	for _, c := range w.changes {
		o.Actions[c.address()] = c.action()
	}
	return o
}

// failed tells of a call's error as Terraform does. A provider that did not answer is not used again, as it may still be at work.
func (w *Workspace) failed(ctx context.Context, r resource, err error) (terraform.Outcome, error) {
	o := w.outcome()
	errs, isAnswer := errors.AsType[refusal](err)
	if !isAnswer {
		o.Panic, w.provider = w.provider.stop(), nil
		if errs = (refusal{{Summary: "Plugin did not respond", Detail: err.Error()}}); ctx.Err() != nil {
			return terraform.Outcome{}, context.Cause(ctx)
		}
	}
	for _, d := range errs {
		d.Address = r.address()
		o.Errors = append(o.Errors, d)
	}
	return o, nil
}

// Show returns the last plan.
func (w *Workspace) Show(context.Context) (*tfjson.Plan, error) {
	plan := &tfjson.Plan{}
	for _, c := range w.changes {
		plan.ResourceChanges = append(plan.ResourceChanges, c.shown())
	}
	return plan, nil
}

// State returns what the commands have made.
func (w *Workspace) State() (instances []terraform.Instance, _ error) {
	for _, h := range w.state {
		instances = append(instances, terraform.Instance{Type: h.name, Name: h.label, Attributes: asJSON(h.value)})
	}
	return instances, nil
}
