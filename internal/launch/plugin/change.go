package plugin

import (
	"context"
	"encoding/json"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// change is the plan for one resource.
type change struct {
	resource
	actions        tfjson.Actions
	prior, planned object
	forcing        []cty.Path
}

// change plans a resource. It returns nil if nothing is to be done.
func (r resource) change(ctx context.Context, prior object) (*change, error) {
	planned, forcing, err := r.plan(ctx, prior, r.config)
	if err != nil || planned.value.RawEquals(prior.value) {
		return nil, err
	}
	c := &change{resource: r, actions: tfjson.Actions{tfjson.ActionUpdate}, prior: prior, planned: planned}
	if prior.value.IsNull() {
		c.actions[0] = tfjson.ActionCreate
		return c, nil
	}
	// Providers also name paths whose value stays.
	c.forcing = slices.DeleteFunc(forcing, func(path cty.Path) bool { return isSame(at(path, prior.value), at(path, planned.value)) })
	if len(c.forcing) > 0 {
		c.actions = tfjson.Actions{tfjson.ActionDelete, tfjson.ActionCreate}
		c.planned, _, err = r.plan(ctx, r.none(), r.config)
	}
	return c, err
}

func at(path cty.Path, value cty.Value) cty.Value {
	if found, err := path.Apply(value); err == nil {
		return found
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

func isSame(a, b cty.Value) bool {
	return a.IsNull() && b.IsNull() || a.IsWhollyKnown() && a.RawEquals(b)
}

// action is the word that Terraform's stream of messages has for the change.
func (c *change) action() string {
	if c.actions.Replace() {
		return "replace"
	}
	return string(c.actions[0])
}

// carryOut returns what exists afterwards, also with an error.
func (c *change) carryOut(ctx context.Context) (object, error) {
	prior := c.prior
	if c.actions.Replace() {
		gone := object{c.none().value, prior.private, prior.identity}
		if _, err := c.apply(ctx, prior, gone, gone.value); err != nil {
			return prior, err
		}
		prior = c.none()
	}
	made, err := c.apply(ctx, prior, c.planned, c.config)
	made.value = cty.UnknownAsNull(made.value)
	return made, err
}

func asJSON(value cty.Value) json.RawMessage {
	text, _ := ctyjson.Marshal(cty.UnknownAsNull(value), value.Type()) // only what is unknown has no JSON
	return text
}

// shown returns the change as `show -json` has it.
func (c *change) shown() *tfjson.ResourceChange {
	shown := &tfjson.Change{Actions: c.actions, Before: asJSON(c.prior.value), After: asJSON(c.planned.value), AfterUnknown: asJSON(unknowns(c.planned.value))}
	for _, path := range c.forcing {
		var steps []cty.Value
		for _, step := range path {
			switch step := step.(type) {
			case cty.GetAttrStep:
				steps = append(steps, cty.StringVal(step.Name))
			case cty.IndexStep:
				steps = append(steps, step.Key)
			}
		}
		shown.ReplacePaths = append(shown.ReplacePaths, asJSON(cty.TupleVal(steps)))
	}
	return &tfjson.ResourceChange{Address: c.address(), Mode: tfjson.ManagedResourceMode, Type: c.name, Name: c.label, Change: shown}
}

// unknowns returns a tree with true wherever a value is not known.
func unknowns(value cty.Value) cty.Value {
	if !value.IsKnown() || value.IsWhollyKnown() {
		return cty.BoolVal(!value.IsKnown())
	}
	var items []cty.Value
	members := map[string]cty.Value{}
	for key, inner := range value.Elements() {
		if typ := value.Type(); typ.IsObjectType() || typ.IsMapType() {
			members[key.AsString()] = unknowns(inner)
		} else {
			items = append(items, unknowns(inner))
		}
	}
	if items != nil {
		return cty.TupleVal(items)
	}
	return cty.ObjectVal(members)
}
