package trial

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// difference is one attribute that a plan changes.
type difference struct {
	path          jsontree.Path
	before, after jsontree.Value
	isUnknown     bool // after is not known until apply
	isSecret      bool
}

// sides are a plan's trees at one place.
type sides struct{ before, after, unknown, secretBefore, secretAfter jsontree.Value }

func tree[T any](decoded T) jsontree.Value {
	text, _ := json.Marshal(decoded) // it was decoded from JSON
	value, _ := jsontree.Parse(text)
	return value
}

func (s sides) down(step jsontree.Step) sides {
	follow := func(value jsontree.Value) jsontree.Value { return value.Follow(jsontree.Path{step}) }
	mark := func(value jsontree.Value) jsontree.Value {
		if value.True() {
			return value
		}
		return follow(value)
	}
	return sides{follow(s.before), follow(s.after), follow(s.unknown), mark(s.secretBefore), mark(s.secretAfter)}
}

func holdsTrue(value jsontree.Value) bool {
	return value.True() || slices.ContainsFunc(value.Items, holdsTrue) ||
		slices.ContainsFunc(value.Members, func(m jsontree.Member) bool { return holdsTrue(m.Value) })
}

func (s sides) inBlock(path jsontree.Path) (found []difference) {
	var keys []string
	for _, m := range slices.Concat(s.before.Members, s.after.Members, s.unknown.Members) {
		keys = append(keys, m.Key)
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		step := jsontree.Step{Key: key}
		found = append(found, s.down(step).at(path.Then(step))...)
	}
	return found
}

// mostInBlock is how many attributes of a block that comes or goes are named, rather than the block.
const mostInBlock = 3

func (s sides) at(path jsontree.Path) []difference {
	whole := []difference{{path, s.before, s.after, s.unknown.True(), holdsTrue(s.secretBefore) || holdsTrue(s.secretAfter)}}
	was, is := len(s.before.Items), len(s.after.Items)
	switch {
	case s.unknown.True():
		return whole
	case !isBlocks(s.before) && !isBlocks(s.after):
		if !holdsTrue(s.unknown) && (s.before.Equal(s.after) || isZero(s.before) && isZero(s.after) && (s.before.Text == "" || s.after.Text == "") && len(s.before.Text+s.after.Text) < 6) {
			return nil
		}
		whole[0].isUnknown = holdsTrue(s.unknown) && s.unknown.Kind == jsontree.Array
		return whole
	case was != is && was+is > 1:
		return whole
	}
	var found []difference
	for i := range max(was, is) {
		step := jsontree.Step{IsItem: true, Index: i}
		found = append(found, s.down(step).inBlock(path.Then(step))...)
	}
	if known := knownOnes(found); was != is && (len(known) == 0 || len(known) > mostInBlock) {
		return whole
	}
	return found
}

func knownOnes(found []difference) []difference {
	return slices.DeleteFunc(slices.Clone(found), func(d difference) bool { return d.isUnknown })
}

// differences returns what takes part in a change: of a replacement, only what forces it.
func differences(change *tfjson.Change) []difference {
	all := sides{tree(change.Before), tree(change.After), tree(change.AfterUnknown), tree(change.BeforeSensitive), tree(change.AfterSensitive)}
	found := all.inBlock(nil)
	if change.Actions.Replace() {
		var forcing []jsontree.Path
		for _, steps := range tree(change.ReplacePaths).Items {
			var path jsontree.Path
			for _, step := range steps.Items {
				path = path.Then(jsontree.Step{Key: step.Text, IsItem: step.Kind != jsontree.String})
			}
			forcing = append(forcing, path)
		}
		found = slices.DeleteFunc(found, func(d difference) bool {
			return !slices.ContainsFunc(forcing, func(path jsontree.Path) bool { return overlap(d.path, path) })
		})
	}
	if known := knownOnes(found); len(known) > 0 {
		return known
	}
	return found
}

// changed returns the resources that a plan changes on their own account, and not because another does.
func changed(plan *tfjson.Plan) []*tfjson.ResourceChange {
	changes := slices.DeleteFunc(slices.Clone(plan.ResourceChanges), func(c *tfjson.ResourceChange) bool {
		return c.Mode != tfjson.ManagedResourceMode || c.Change.Actions.NoOp()
	})
	own := slices.DeleteFunc(slices.Clone(changes), func(c *tfjson.ResourceChange) bool { return len(knownOnes(differences(c.Change))) == 0 })
	if len(own) > 0 {
		return own
	}
	return changes
}

var hidden = jsontree.Text(report.Redacted)

// replacedByChange names what forces a replacement in the plan of a second step.
func replacedByChange(plan *tfjson.Plan) (signs []Sign) {
	for _, c := range changed(plan) {
		if !c.Change.Actions.Replace() {
			continue
		}
		for _, d := range withOwnLabels(c.Type, differences(c.Change)) {
			if d.isSecret {
				d.before, d.after = hidden, hidden
			}
			signs = append(signs, Sign{
				Symptom: verdict.Replacement, Summary: "the change replaces " + c.Address, Block: blockOf(c.Address), Path: keysOf(d.path), Changed: true, ByChange: true,
				Cause: verdict.Cause{
					Resource: c.Address, Attribute: spell(d.path), Configured: d.after, Stored: d.before, Provider: "it does not make this change in place",
				},
			})
		}
	}
	return signs
}

// planned explains a plan that should have been empty.
func (t *Trial) planned(plan *tfjson.Plan, resources map[string]*resource) (signs []Sign) {
	for _, c := range changed(plan) {
		r := cmp.Or(resources[c.Address], &resource{address: c.Address})
		sign := Sign{Symptom: verdict.PermanentDiff, Block: blockOf(c.Address), Cause: verdict.Cause{Resource: c.Address}}
		found, verb := differences(c.Change), "still changes"
		switch actions := c.Change.Actions; {
		case actions.Replace():
			sign.Symptom, verb = verdict.Replacement, "replaces"
		case !actions.Update():
			found, verb, sign.Provider = nil, "creates again", "it no longer finds what it made"
		}
		if id := r.state.Get("id"); strings.HasSuffix(id.Text, "/") { // every attribute differs then, and none is the cause
			found, sign.Provider = nil, "it reads the resource back by an id with no name in it: "+id.String()
		}
		if sign.Summary = "the plan after " + t.applyName() + " " + verb + " " + c.Address; len(found) == 0 {
			signs = append(signs, sign)
		}
		for _, d := range withOwnLabels(c.Type, found) {
			s := r.explain(d.path, d)
			if s.Symptom == "" || sign.Symptom == verdict.Replacement {
				s.Symptom, s.Summary = sign.Symptom, sign.Summary
			}
			signs = append(signs, s)
		}
	}
	return signs
}

// withOwnLabels puts a change of the labels that the provider derives down to the attribute that they come from.
func withOwnLabels(kind string, found []difference) (own []difference) {
	labels := jsontree.Path{{Key: "labels"}}
	if kind == "google_container_cluster" {
		labels[0].Key = "resource_labels"
	}
	for _, d := range found {
		if len(d.path) == 1 && (d.path[0].Key == "effective_labels" || d.path[0].Key == "terraform_labels") {
			d.path = labels
		}
		if !slices.ContainsFunc(own, func(other difference) bool { return slices.Equal(other.path, d.path) }) {
			own = append(own, d)
		}
	}
	return own
}
