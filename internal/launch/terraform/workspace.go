package terraform

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	tfjson "github.com/hashicorp/terraform-json"
)

// Workspace is a folder with a configuration and a local state.
type Workspace struct {
	Program   Program
	Dir       string
	Env       []string
	Variables []string // -var and -var-file arguments
}

const (
	planFile = "emulator.tfplan"
	// StateFile is where a workspace keeps its state.
	StateFile = "terraform.tfstate"
)

func (w Workspace) env() []string {
	return slices.Concat(w.Env, []string{
		"TF_IN_AUTOMATION=1", "TF_INPUT=0", "CHECKPOINT_DISABLE=1",
		"PLUGIN_UNIX_SOCKET_DIR=.", // a socket's path may have only about 100 bytes
		"TF_LOG_PROVIDER=ERROR",    // OpenTofu prints no provider's stack without it
		"GOGC=400",                 // these programs mostly build a schema and exit, so collecting is a third of their work
	})
}

// Init installs the configuration's modules and providers.
func (w Workspace) Init(ctx context.Context) error {
	args := []string{"init", "-no-color"}
	if w.Program.Name() == "tofu" { // it lets a module's source depend on variables
		args = append(args, w.Variables...)
	}
	_, err := w.Program.mustRun(ctx, w.Dir, w.env(), args...)
	return err
}

// Apply plans and applies.
func (w Workspace) Apply(ctx context.Context) (Outcome, error) {
	return w.stream(ctx, slices.Concat([]string{"apply", "-json", "-auto-approve"}, w.Variables))
}

// Plan makes a plan, and keeps it for Show and ApplyPlan.
func (w Workspace) Plan(ctx context.Context) (Outcome, error) {
	return w.stream(ctx, slices.Concat([]string{"plan", "-json", "-out=" + planFile}, w.Variables))
}

// ApplyPlan applies the last plan.
func (w Workspace) ApplyPlan(ctx context.Context) (Outcome, error) {
	return w.stream(ctx, []string{"apply", "-json", planFile})
}

// Destroy deletes what the state holds.
func (w Workspace) Destroy(ctx context.Context) (Outcome, error) {
	return w.stream(ctx, slices.Concat([]string{"apply", "-json", "-destroy", "-auto-approve"}, w.Variables))
}

func (w Workspace) stream(ctx context.Context, args []string) (Outcome, error) {
	out, err := w.Program.run(ctx, w.Dir, w.env(), args...)
	return readOutcome(out), err
}

// Show returns the last plan. It costs a start of the provider.
func (w Workspace) Show(ctx context.Context) (*tfjson.Plan, error) {
	text, err := w.Program.mustRun(ctx, w.Dir, w.env(), "show", "-json", planFile)
	if err != nil {
		return nil, err
	}
	plan := &tfjson.Plan{}
	plan.UseJSONNumber(true)
	return plan, json.Unmarshal(text, plan)
}

// Schemas are those of a provider's own block, and of some of its resources.
type Schemas struct {
	Provider  *tfjson.SchemaBlock
	Resources map[string]*tfjson.SchemaBlock
}

// Schemas asks the configuration's one provider about those of the named resource types that it has.
func (w Workspace) Schemas(ctx context.Context, types []string) (Schemas, error) {
	text, err := w.Program.mustRun(ctx, w.Dir, w.env(), "providers", "schema", "-json")
	if err != nil {
		return Schemas{}, err
	}
	var printed struct {
		Providers map[string]struct {
			Provider  tfjson.Schema
			Resources map[string]json.RawMessage `json:"resource_schemas"` // a thousand, of which a dozen are wanted
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(text, &printed); err != nil {
		return Schemas{}, fmt.Errorf("reading the provider's schema: %w", err)
	}
	schemas := Schemas{Resources: map[string]*tfjson.SchemaBlock{}}
	for _, provider := range printed.Providers {
		schemas.Provider = provider.Provider.Block
		for _, name := range types {
			if raw, found := provider.Resources[name]; found {
				var schema tfjson.Schema
				if err := json.Unmarshal(raw, &schema); err != nil {
					return Schemas{}, fmt.Errorf("reading the schema of %s: %w", name, err)
				}
				schemas.Resources[name] = schema.Block
			}
		}
	}
	return schemas, nil
}

// Instance is one object of the state.
type Instance struct {
	Module     string // its module's address; "" in the root
	Type, Name string
	IsData     bool
	Key        string // its index as an address has it, such as [0] or ["a"]
	Attributes json.RawMessage
}

// Address returns the name under which plans and errors know it.
func (i Instance) Address() string {
	address := i.Type + "." + i.Name + i.Key
	if i.IsData {
		address = "data." + address
	}
	if i.Module != "" {
		address = i.Module + "." + address
	}
	return address
}

// State reads the state's file, as asking the program for it would start the provider.
func (w Workspace) State() ([]Instance, error) {
	text, err := os.ReadFile(filepath.Join(w.Dir, StateFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		return nil, nil
	}
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				Key        json.RawMessage `json:"index_key"`
				Attributes json.RawMessage
			}
		}
	}
	if err := errors.Join(err, json.Unmarshal(text, &state)); err != nil {
		return nil, fmt.Errorf("reading the state: %w", err)
	}
	var instances []Instance
	for _, r := range state.Resources {
		for _, i := range r.Instances {
			instances = append(instances, Instance{r.Module, r.Type, r.Name, r.Mode == "data", addressKey(i.Key), i.Attributes})
		}
	}
	return instances, nil
}

func addressKey(key json.RawMessage) string {
	var name string
	switch {
	case key == nil:
		return ""
	case json.Unmarshal(key, &name) == nil:
		return "[" + strconv.Quote(name) + "]"
	default:
		return "[" + string(key) + "]"
	}
}
