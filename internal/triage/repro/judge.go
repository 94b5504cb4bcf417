package repro

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/scenario"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
)

// judge tells the symptoms of a report's configuration from those of what was made up to complete it.
type judge struct {
	*session
	scenario  scenario.Scenario
	completed *complete.Result
	sought    *attempt // nil unless one symptom is looked for

	setAside    *attempt // a refusal that the report does not speak of, behind which its bug may lie
	lastRefusal string

	// Of the current run.
	found  *attempt
	doubts []string
	notes  []string
}

func isSubject(resource *tfconfig.Node) bool { return scenario.IsSubject(resource.Type()) }

func (j *judge) begin() { j.found, j.doubts, j.notes = nil, nil, nil }

func spotOf(s trial.Sign) complete.Spot { return complete.Spot{Resource: s.Block, Path: s.Path} }

// step weighs what a step showed, and reports whether the run ends there. It ends with no attempt if it has to start again.
func (j *judge) step(step int, result trial.Result) (a *attempt, ends bool) {
	isOurs := j.scenario.Guessed && step == 0
	signs := slices.DeleteFunc(slices.Clone(result.Signs), func(s trial.Sign) bool { return isOurs || !j.counts(step, s) })
	if result.Failure != nil && (len(signs) == 0 || result.Failure.Symptom != verdict.ProviderError) {
		return j.failed(step, result.Failure), true
	}
	if len(signs) > 0 && (j.found == nil || j.found.weight < spokenOf) {
		if a = j.fromSigns(step, signs); j.found == nil || a.weight == spokenOf {
			j.found = a
		}
	}
	// A failure that the report tells of may still lie in the next step.
	if result.Failure != nil || j.found != nil && j.found.weight == spokenOf && (j.sought != nil || !j.report.SpeaksOfFailure()) {
		return j.conclude(), true
	}
	return nil, false
}

// identity is what a resource cannot change and stay the same resource.
var identity = []string{"name", "name_prefix", "project", "location", "region", "zone", "cluster", "policy_id"}

func (j *judge) counts(step int, s trial.Sign) bool {
	switch origin := j.completed.Origin(step, spotOf(s)); {
	case origin == tfconfig.MadeUp || !scenario.IsSubject(s.Block):
		return false
	case j.sought != nil:
		return j.sought.hasSign(s)
	case s.ByChange && (j.scenario.Guessed || !j.report.ObjectsToRebuild() || len(s.Path) == 1 && slices.Contains(identity, s.Path[0])):
		j.notes = append(j.notes, "the change to "+s.Attribute+" replaces "+s.Resource+", which is taken to be meant")
		return false
	case s.Removed && s.IsUnplanned && j.scenario.Guessed:
		return false
	case origin == tfconfig.MadeUpValue && !s.AnyValue:
		if j.isNamed(s) {
			j.doubts = append(j.doubts, "the report does not give the value of "+s.Attribute+"; with one that was made up, there is a "+string(s.Symptom))
		}
		return false
	}
	return true
}

func (j *judge) isNamed(s trial.Sign) bool {
	if len(s.Path) == 0 {
		return false
	}
	inner := s.Path[max(0, len(s.Path)-2):]
	if len(inner) == 2 && (inner[0] == "node_config" || inner[0] == "cluster_config") {
		inner = inner[1:]
	}
	return slices.ContainsFunc(inner, j.report.Names)
}

// fromSigns keeps the attributes that the report speaks of or changes, if there are such, and among them the gravest symptom.
func (j *judge) fromSigns(step int, signs []trial.Sign) *attempt {
	a := &attempt{weight: spokenOf, steps: step + 1}
	closeness := func(s trial.Sign) int {
		switch {
		case s.Changed && !s.ByChange:
			return 3
		case j.isNamed(s) || j.sought != nil:
			return 2
		case s.Configured.Exists():
			return 1
		}
		return 0
	}
	closest := closeness(slices.MaxFunc(signs, func(x, y trial.Sign) int { return closeness(x) - closeness(y) }))
	if closest < 2 {
		a.weight = unspoken
	}
	near := slices.DeleteFunc(slices.Clone(signs), func(s trial.Sign) bool { return closeness(s) < closest })
	for _, s := range signs { // what one rule did to one resource is one matter
		if closeness(s) < closest && s.Rule != "" && slices.ContainsFunc(near, func(n trial.Sign) bool { return n.Rule == s.Rule && n.Resource == s.Resource }) {
			near = append(near, s)
		}
	}
	a.Verdict, a.signs = gravest(near)
	var others []string
	for _, s := range signs {
		if !a.hasSign(s) && !slices.Contains(others, s.Attribute) {
			others = append(others, s.Attribute)
		}
	}
	if len(others) > 0 {
		a.Assumptions = []string{"taken to be another matter, though they differ too: " + strings.Join(others, ", ")}
	}
	return a
}

// gravest makes a verdict of the signs that have the gravest symptom.
func gravest(signs []trial.Sign) (v verdict.Verdict, kept []trial.Sign) {
	for _, symptom := range []verdict.Symptom{verdict.Replacement, verdict.SilentNoOp, verdict.PermanentDiff} {
		for _, s := range signs {
			if s.Symptom == symptom {
				kept, v.Causes = append(kept, s), append(v.Causes, s.Cause)
			}
		}
		if len(kept) > 0 {
			v.Symptom, v.Summary = symptom, kept[0].Summary
			break
		}
	}
	return v, kept
}

func fromFailure(f *trial.Failure) verdict.Verdict {
	v := verdict.Verdict{Symptom: f.Symptom, Summary: f.Summary, Message: f.Message}
	for _, s := range f.Signs {
		v.Causes = append(v.Causes, s.Cause)
	}
	return v
}

// conclude ends a run in which no command failed.
func (j *judge) conclude() (a *attempt) {
	switch missing := j.completed.Missing; {
	case j.found != nil:
		return j.found
	case len(missing) > 0:
		a = unrunnable("a part of the configuration could not be run, and the rest shows nothing", strings.Join(missing, "; "))
		a.isPartial = true
	case len(j.doubts) > 0:
		a = unrunnable("the symptom depends on a value that is not shown", j.doubts[0])
	case j.scenario.Lacks != "":
		a = unrunnable("what the report shows runs cleanly, but it is not all", j.scenario.Lacks)
	default:
		a = &attempt{weight: clean}
		a.Symptom, a.Summary = verdict.NotReproduced, settled(len(j.completed.Steps))
	}
	a.Assumptions = j.notes
	return a
}

func settled(steps int) string {
	if steps > 1 {
		return "both steps apply, and the plan after each is empty"
	}
	return "apply succeeds, and the plan after it is empty"
}
