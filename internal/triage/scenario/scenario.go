// Package scenario turns what a report holds into candidates to run: a configuration, and perhaps a second one after it.
package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Scenario is one candidate. Its steps may still name what they do not define.
type Scenario struct {
	Steps  []*tfconfig.Node
	Source string // where the report has it
	Notes  []string
	// Guessed marks a change that the report may not mean, so that only its failure counts.
	Guessed bool
	// Lacks says what the report has that the candidate does not, so that a clean run proves nothing.
	Lacks string

	rank rank
}

// rank orders the candidates, the likeliest first.
type rank int

const (
	told rank = iota
	shown
	derived
	rebuilt
	aside
)

// IsAside reports whether the candidate is a variant that the report may never have run.
func (s Scenario) IsAside() bool { return s.rank > shown }

// maxCandidates bounds how many are tried, which docs/repro.md states.
const maxCandidates = 8

// IsSubject reports whether a resource type belongs to Dataproc or GKE.
func IsSubject(kind string) bool {
	return strings.HasPrefix(kind, "google_dataproc_") || strings.HasPrefix(kind, "google_container_")
}

// base is a configuration that later snippets and edits may change.
type base struct {
	config     *tfconfig.Node
	source     string
	post       int
	notes      []string
	rank       rank
	isFragment bool
	changes    []Scenario
}

type builder struct {
	*issue.Issue
	shapes    tfconfig.Shapes
	shared    *tfconfig.Node // the variables, locals and other resources of the whole text
	variables []string       // that the text uses
	bases     []*base
}

// Candidates returns what is worth running, the likeliest first, and how many more were left out.
func Candidates(report *issue.Issue, shapes tfconfig.Shapes) (list []Scenario, leftOut int) {
	b := &builder{Issue: report, shapes: shapes, shared: tfconfig.Block("")}
	parts := b.divide()
	for _, p := range parts {
		b.take(p)
	}
	if len(b.bases) == 0 {
		b.takeSentences()
	}
	for _, from := range b.bases {
		list = append(list, b.scenariosOf(from)...)
	}
	slices.SortStableFunc(list, func(a, b Scenario) int { return cmp.Compare(a.rank, b.rank) })
	seen := map[string]bool{}
	list = slices.DeleteFunc(list, func(s Scenario) bool {
		key := ""
		for _, step := range s.Steps {
			key += step.Print() + "\x00"
		}
		defer func() { seen[key] = true }()
		return seen[key]
	})
	return list[:min(len(list), maxCandidates)], max(0, len(list)-maxCandidates)
}

var (
	changeCue = lazy.Regexp(`\b(?:then|after\w*|second|step 2|chang\w+|updat\w+|add(?:ed|ing)?|modif\w+|switch\w*|move to|now|new|remov\w+|commented|later|next)\b|\bto:|\b2[.)]`)
	asideCue  = lazy.Regexp(`work-? ?around|for now|\bworks\b|\bfix(?:ed|es)?\b|solved|instead|you can|\btry\b`)
)

func where(s issue.Snippet, what string) string {
	return fmt.Sprintf("the %s on line %d", what, s.Line)
}

func (b *builder) latest() *base {
	for _, from := range slices.Backward(b.bases) {
		if from.rank <= shown {
			return from
		}
	}
	return nil
}

func (b *builder) start(p part, config *tfconfig.Node, r rank) *base {
	if asideCue().MatchString(p.Lead) && len(b.bases) > 0 {
		r = aside
	}
	made := &base{config: config, source: where(p.Snippet, string(p.Form)), post: p.Post, rank: r}
	b.bases = append(b.bases, made)
	return made
}

func (b *builder) take(p part) {
	from := b.latest()
	switch {
	case p.Form == issue.Plan:
		b.takePlan(p, from)
	case hasSubject(p.whole):
		b.takeWhole(p, from)
	case len(p.loose.Body) > 0:
		b.takeFragment(p, from)
	case from != nil && len(p.values) > 0:
		second := from.config.Clone()
		for _, value := range p.values {
			b.assign(second, value.Name, value.Expr)
		}
		from.change(p, from.config, second)
	}
}

func hasSubject(config *tfconfig.Node) bool {
	return slices.ContainsFunc(config.Resources(), func(r *tfconfig.Node) bool { return IsSubject(r.Type()) })
}

func (from *base) change(p part, first, second *tfconfig.Node) {
	if first.Print() == second.Print() {
		return
	}
	s := Scenario{Steps: []*tfconfig.Node{first, second}, Source: from.source + ", then " + where(p.Snippet, "change")}
	if p.Form == issue.Plan || p.Form != issue.Diff && (!changeCue().MatchString(p.Lead) || asideCue().MatchString(p.Lead) || p.Post != from.post) {
		s.Guessed, s.rank = true, rebuilt
	}
	from.changes = append(from.changes, s)
}

func (b *builder) takeWhole(p part, from *base) {
	repeats := from != nil && slices.ContainsFunc(p.whole.Resources(), func(r *tfconfig.Node) bool {
		return IsSubject(r.Type()) && from.config.Get(r.Key()) != nil
	})
	switch {
	case p.Form == issue.Diff && repeats:
		from.change(p, patched(from.config, p.whole, p.before), patched(from.config, p.before, p.whole))
	case p.Form == issue.Diff:
		b.start(p, p.before, shown).change(p, p.before, p.whole)
	case p.Uncomment != nil:
		made := b.start(p, p.whole, shown)
		p.Form = issue.Diff
		made.change(p, p.whole, b.conformed(p.Uncomment))
	case from == nil || from.post != p.Post || from.isFragment:
		b.start(p, p.whole, shown)
	case repeats:
		second := from.config.Clone()
		merge(second, p.whole)
		from.change(p, from.config, second)
		b.start(p, second, derived)
	case strings.Contains(p.Lead, "then") && changeCue().MatchString(p.Lead):
		second := from.config.Clone()
		merge(second, p.whole)
		from.change(p, from.config, second)
	default: // one configuration, in several blocks of code
		merge(from.config, p.whole)
	}
}

func (b *builder) takeFragment(p part, from *base) {
	if from != nil && (!from.isFragment || from.post == p.Post) {
		if after := b.placeOn(from.config, p.loose, p.Lead); after != nil {
			if p.Form == issue.Diff {
				before := b.placeLike(after, p.loose, p.looseBefore)
				from.change(p, patched(from.config, after, before), patched(from.config, before, after))
				return
			}
			second := from.config.Clone()
			merge(second, after)
			from.change(p, from.config, second)
			made := b.start(p, second, derived)
			made.source = from.source + " with " + where(p.Snippet, "fragment")
			return
		}
	}
	for _, wrapped := range b.wrap(p.loose, p.Lead) {
		made := b.start(p, wrapped, shown)
		made.isFragment, made.source = true, where(p.Snippet, "fragment")
		made.notes = []string{made.source + " stands in a " + wrapped.Body[0].Type()}
		if p.Form == issue.Diff {
			made.config = b.placeLike(wrapped, p.loose, p.looseBefore)
			made.change(p, made.config, wrapped)
		}
	}
}

// takePlan rebuilds resources from a plan. Its changes may be the reporter's second step, or the symptom itself.
func (b *builder) takePlan(p part, from *base) {
	before, after := p.before, p.whole
	if !hasSubject(after) {
		wrapped := b.wrap(p.loose, p.Lead)
		if len(wrapped) == 0 {
			return
		}
		after = wrapped[0]
		before = b.placeLike(after, p.loose, p.looseBefore)
	}
	if from != nil && hasSubject(before) {
		from.change(p, patched(from.config, addressedAs(after, from.config), addressedAs(before, from.config)), from.config)
	}
	made := b.start(p, after, rebuilt)
	made.notes = []string{"the configuration is rebuilt from " + made.source}
	if hasSubject(before) {
		made.change(p, before, after)
	}
}

// takeSentences serves a report whose only code stands in its sentences.
func (b *builder) takeSentences() {
	for _, edit := range b.Edits {
		if edit.To == "" || len(edit.Subject) != 1 {
			continue
		}
		path := strings.Split(edit.Subject[0], ".")
		fragment := tfconfig.Block("")
		fragment.Reach(path[:len(path)-1]...).Set(tfconfig.Attribute(path[len(path)-1], edit.To))
		if b.takeFragment(part{Snippet: issue.Snippet{Line: edit.Line, Post: edit.Post}, loose: fragment}, nil); len(b.bases) > 0 {
			return
		}
	}
}

func (b *builder) scenariosOf(from *base) []Scenario {
	b.setFirstValues(from.config)
	list := from.changes
	isSure := func(s Scenario) bool { return !s.Guessed }
	if !slices.ContainsFunc(list, isSure) && from.rank != derived && from.rank != aside {
		list = append(list, b.edited(from)...)
	}
	startsAsShown := func(s Scenario) bool { return isSure(s) && s.Steps[0].Print() == from.config.Print() }
	if !slices.ContainsFunc(list, startsAsShown) {
		alone := Scenario{Steps: []*tfconfig.Node{from.config}, Source: from.source, rank: shown, Lacks: b.lacks(from, len(list) > 0)}
		if slices.ContainsFunc(list, func(s Scenario) bool { return isSure(s) && s.Steps[1].Print() == from.config.Print() }) {
			alone.rank = told // the shorter way, if it shows
		}
		list = slices.Insert(list, 0, alone)
	}
	if bare := withoutIgnoredChanges(from.config); bare != nil {
		list = append(list, Scenario{Steps: []*tfconfig.Node{bare}, Source: from.source + " without its ignore_changes", rank: aside})
	}
	for i, s := range list {
		list[i].rank, list[i].Notes, list[i].Steps = s.rank, slices.Concat(from.notes, s.Notes), nil
		if from.rank > shown {
			list[i].rank = max(s.rank, from.rank)
		}
		for _, step := range s.Steps {
			list[i].Steps = append(list[i].Steps, b.withShared(step))
		}
	}
	return list
}

func (b *builder) lacks(from *base, hasChange bool) string {
	if i := slices.IndexFunc(b.Edits, func(e issue.Edit) bool { return e.Later && e.Verb != issue.Start }); i >= 0 && !hasChange {
		return fmt.Sprintf("line %d tells of a second step, but not of which attribute gets which value", b.Edits[i].Line)
	}
	if i := slices.IndexFunc(b.shared.Body, func(n *tfconfig.Node) bool { return n.Name == "module" }); i >= 0 && from.isFragment {
		return b.shared.Body[i].Key() + " is never run from a report, and its resources are not shown"
	}
	for _, resource := range from.config.Resources() {
		for _, word := range b.Title() {
			name := schema.SnakeCase(word)
			isField := bestSpot(tfconfig.Block("", tfconfig.Attribute(name, "null")), b.shapes[resource.Type()], nil, nil).known > 0
			if resource.Partial && from.rank != rebuilt && !hasChange && isField && strings.Contains(name, "_") && name != "node_pool" && !strings.Contains(from.config.Print(), name) {
				return "the title speaks of " + name + ", which the part of the configuration that is shown does not have"
			}
		}
	}
	return ""
}

// withoutIgnoredChanges undoes the usual workaround; nil if the configuration does not have it.
func withoutIgnoredChanges(config *tfconfig.Node) *tfconfig.Node {
	bare := config.Clone()
	for _, resource := range bare.Resources() {
		if IsSubject(resource.Type()) && resource.Get("lifecycle", "ignore_changes") != nil {
			resource.Remove(resource.Get("lifecycle"))
		}
	}
	if bare.Print() == config.Print() {
		return nil
	}
	return bare
}

// MayHave reports whether a report could have a candidate, which only the provider's schema can settle.
func MayHave(report *issue.Issue) bool {
	namesSubject := report.Quotes("google_dataproc_") || report.Quotes("google_container_")
	isFragment := func(n *tfconfig.Node) bool {
		return !slices.Contains(topLevel, n.Name) && (len(n.Body) > 0 || !n.IsBlock() && (namesSubject || strings.Contains(n.Name, "_")))
	}
	return slices.ContainsFunc(report.Snippets, func(s issue.Snippet) bool {
		return hasSubject(s.Config) || slices.ContainsFunc(s.Config.Body, isFragment)
	}) ||
		namesSubject && slices.ContainsFunc(report.Edits, func(e issue.Edit) bool { return e.To != "" && len(e.Subject) == 1 })
}
