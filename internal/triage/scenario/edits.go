package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// setFirstValues gives variables the values that the report's sentences start them with.
func (b *builder) setFirstValues(config *tfconfig.Node) {
	for _, edit := range b.Edits {
		if edit.Verb != issue.Start || edit.To == "" {
			continue
		}
		if t := b.find(config, edit); t != nil && t.variable != "" && b.valueAt(config, t) == "" {
			b.assign(config, t.variable, edit.To)
		}
	}
}

// edited returns a scenario for each of the edits that say most. Those of one line, or of one configuration's comments, go together.
func (b *builder) edited(from *base) (list []Scenario) {
	edits := slices.Clone(b.Edits)
	strength := func(e issue.Edit) int {
		if e.Told {
			return int(e.Verb)
		}
		return int(e.Verb) + int(issue.Start)
	}
	slices.SortStableFunc(edits, func(x, y issue.Edit) int { return strength(x) - strength(y) })
	var taken issue.Edit
	for _, edit := range edits {
		together := len(list) > 0 && (edit.Line == taken.Line || edit.InCode && taken.InCode && edit.Post == taken.Post)
		if edit.Verb == issue.Start || edit.Post < from.post || len(list) > 0 && !together && strength(edit) > strength(taken) {
			continue
		}
		s := Scenario{Steps: []*tfconfig.Node{from.config, from.config}, Source: fmt.Sprintf("%s, then the change described on line %d", from.source, edit.Line)}
		if together {
			s = list[len(list)-1]
		}
		s.Steps = []*tfconfig.Node{s.Steps[0].Clone(), s.Steps[1].Clone()}
		if !b.apply(edit, from.config, &s) {
			continue
		}
		if !edit.Told || edit.Post != from.post {
			s.Guessed, s.rank = true, derived
		}
		if together {
			list = list[:len(list)-1]
		}
		list, taken = append(list, s), edit
	}
	return list
}

// apply makes an edit in a scenario's two steps, and reports whether it could. The report's configuration may be either.
func (b *builder) apply(edit issue.Edit, config *tfconfig.Node, s *Scenario) bool {
	t := b.find(config, edit)
	if t == nil {
		return false
	}
	first, second := s.Steps[0], s.Steps[1]
	current, isSet := b.valueAt(config, t), t.variable != "" || config.Get(t.path...) != nil
	canBeAbsent := isSet && t.variable == "" && (t.shape == nil || !t.shape.Required)
	switch isMap := t.shape != nil && !t.shape.IsBlock() && t.shape.Type.IsMapType() && t.entry == ""; {
	case edit.Verb == issue.Change && edit.To != "" && fits(edit.To, t.shape):
		was := cmp.Or(edit.From, b.startValue(config, t))
		if tfconfig.Same(edit.To, current) && (was == "" || tfconfig.Same(was, current)) {
			if was = opposite(current); was == "" {
				return canBeAbsent && unset(first, second, t)
			}
		}
		return (was == "" || !fits(was, t.shape) || b.setAt(first, t, was, tfconfig.Given)) && b.setAt(second, t, edit.To, tfconfig.Given)
	case edit.Verb == issue.Remove && isMap && t.isSingular:
		entries, _ := tfconfig.Entries(current)
		return len(entries) > 0 && b.setAt(second, t, tfconfig.Object(entries[1:]), tfconfig.Given)
	case edit.Verb == issue.Remove:
		return canBeAbsent && unset(second, first, t)
	case edit.Verb == issue.Add && isSet && (!isMap || !t.isSingular):
		return canBeAbsent && unset(first, second, t)
	}
	other := otherValue(t, current)
	if other == "" || edit.Verb == issue.Change {
		return false
	}
	s.Notes = append(s.Notes, fmt.Sprintf("line %d does not say what %s becomes; it becomes %s", edit.Line, t.name(), strings.Join(strings.Fields(other), " ")))
	return b.setAt(second, t, other, tfconfig.StandsIn)
}

// startValue returns what an earlier sentence gave the target.
func (b *builder) startValue(config *tfconfig.Node, t *target) string {
	for _, edit := range b.Edits {
		if edit.Verb == issue.Start {
			if other := b.find(config, edit); other != nil && other.equal(t) {
				return edit.To
			}
		}
	}
	return ""
}

func fits(value string, shape *tfconfig.Shape) bool {
	text, isText := tfconfig.Unquote(value)
	_, err := strconv.ParseFloat(cmp.Or(text, value), 64)
	isScalar := isText || err == nil || opposite(value) != ""
	switch {
	case shape == nil || !isScalar && !shape.IsBlock():
		return true
	case shape.Type == cty.Bool:
		return opposite(cmp.Or(text, value)) != ""
	case shape.Type == cty.Number:
		return err == nil
	}
	return shape.Type == cty.String && opposite(value) == ""
}

func opposite(value string) string { return map[string]string{"true": "false", "false": "true"}[value] }

// alternatives are two valid values each, for a change whose new value the report does not give.
var alternatives = map[string][2]string{
	"machine_type": {`"e2-standard-4"`, `"e2-standard-8"`}, "disk_type": {`"pd-ssd"`, `"pd-balanced"`},
	"boot_disk_type": {`"pd-ssd"`, `"pd-balanced"`}, "image_type": {`"UBUNTU_CONTAINERD"`, `"COS_CONTAINERD"`},
	"idle_delete_ttl": {`"3600s"`, `"7200s"`}, "channel": {`"REGULAR"`, `"RAPID"`}, "description": {`"changed"`, `"changed again"`},
	"tags": {`["changed"]`, `["changed-again"]`},
}

func otherValue(t *target, current string) string {
	entries, isObject := tfconfig.Entries(cmp.Or(current, "{}"))
	number, notNumber := strconv.Atoi(current)
	switch pair := alternatives[t.name()]; {
	case opposite(current) != "":
		return opposite(current)
	case notNumber == nil:
		return strconv.Itoa(number + 1)
	case t.entry != "":
		return `"changed"`
	case t.shape != nil && !t.shape.IsBlock() && t.shape.Type.IsMapType() && isObject && strings.HasSuffix(t.name(), "labels"):
		return tfconfig.Object(append(entries, tfconfig.Attribute("added", `"later"`)))
	case current == pair[0]:
		return pair[1]
	default:
		return pair[0]
	}
}
