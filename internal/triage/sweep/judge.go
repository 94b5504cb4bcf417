package sweep

import (
	"slices"

	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// finding is one attribute that one case shows a symptom in.
type finding struct {
	place
	mutation
	sign    trial.Sign
	failure *trial.Failure
}

// judge keeps what is a bug of what a case showed.
func (p *probe) judge(result trial.Result, steps ...*created) {
	m := mutation{p.place, steps}
	if f := result.Failure; f != nil && f.Symptom == verdict.CannotTell {
		p.unfinished = append(p.unfinished, m.skipped(f))
		return
	}
	p.accepted.Store(projectOf(m.configs()...), nil)
	p.findings = append(p.findings, slices.DeleteFunc(m.bugsIn(result, p.shape.Computed), p.isAnothers)...)
}

// isAnothers reports whether the smallest resource shows a finding too, in another attribute. That one's own probe reports it.
func (p *probe) isAnothers(f finding) bool {
	return !tfconfig.Overlap(f.path, p.path) && slices.ContainsFunc(p.base.Signs, func(s trial.Sign) bool {
		return s.Symptom == f.sign.Symptom && slices.Equal(s.Path, f.path)
	})
}

func (m mutation) bugsIn(result trial.Result, isComputed bool) (found []finding) {
	if result.Failure != nil {
		return m.bugIn(result.Failure)
	}
	if slices.ContainsFunc(result.Signs, func(s trial.Sign) bool { return s.ByChange && m.touches(s.Path) }) {
		return nil // what cannot change in place is replaced by design
	}
	subject := m.last().subject().Key()
	for _, s := range result.Signs {
		isUnset := isComputed && s.Changed && (saysNothing(s.Configured) || m.last().valueAt(s.Path) == "{}")
		if s.Resource == subject && !isUnset && !m.isDefaulted(s) && !m.isOld(s) && !m.isSwitchedOff(s) && !isKeptByDesign(s, result.States[subject]) {
			found = append(found, finding{place: place{m.of.kind, s.Path}, mutation: m, sign: s})
		}
	}
	return found
}

func (m mutation) bugIn(failure *trial.Failure) []finding {
	isMeant := failure.Symptom != verdict.Crash && !failure.WasPlanned && !failure.FollowsWrite          // a plan that refuses a change does its job
	mayBeAnothers := len(m.steps) > 1 && slices.ContainsFunc(m.steps[0].Signs, func(s trial.Sign) bool { // the second apply works on its diff too
		return !s.IsUnplanned && !tfconfig.IsUnder(m.of.path, s.Path)
	})
	if !failure.Symptom.Shows() || isMeant || mayBeAnothers {
		return nil
	}
	f := finding{place: m.of, mutation: m, failure: failure, sign: trial.Sign{Cause: verdict.Cause{Resource: m.last().subject().Key()}}}
	for i, s := range failure.Signs {
		if i == 0 || slices.Equal(s.Path, m.of.path) {
			f.sign = s
		}
	}
	if len(m.steps) == 1 {
		f.path, _ = m.left()
	}
	if failure.Symptom == verdict.Crash { // the case says more of the place than the function's name does
		if value := m.last().valueAt(f.path); value != "" && !slices.Contains(nothings, value) && len(f.path) > 1 {
			f.path = f.path[:len(f.path)-1] // an ordinary value is not at fault, but what its block lacks
		}
		f.sign.Attribute, f.sign.Configured = f.attribute(), jsontree.Value{}
	}
	f.sign.Symptom, f.sign.Summary = failure.Symptom, failure.Summary
	return []finding{f}
}

// touches reports whether the case's change is of an attribute, or of a block that holds it.
func (m mutation) touches(path []string) bool {
	before, after := m.steps[0].subject().Get(path...), m.last().subject().Get(path...)
	return tfconfig.IsUnder(m.of.path, path) || (before == nil) != (after == nil)
}

// isOld reports whether a create shows the same, so that the change has no part in it.
func (m mutation) isOld(s trial.Sign) bool {
	return len(m.steps) > 1 && slices.ContainsFunc(m.last().Signs, func(other trial.Sign) bool { return tfconfig.Overlap(s.Path, other.Path) })
}

// saysNothing reports whether a value is "", 0, [] or {}. Unlike false, these are common ways to write "not set".
func saysNothing(value jsontree.Value) bool {
	return value.Exists() && value.Kind != jsontree.Bool && (value.Text == "" || value.Text == "0") && len(value.Items)+len(value.Members) == 0
}

// isDefaulted reports whether a create puts a default in the place of a value that says nothing.
func (m mutation) isDefaulted(s trial.Sign) bool {
	if len(m.steps) > 1 {
		s.Stored = stateAt(m.last().state(), s.Path)
	}
	return saysNothing(s.Configured) && s.Stored.Exists() && !saysNothing(s.Stored)
}

// isSwitchedOff reports whether an attribute is not stored because a zero beside it, such as count = 0, turns its block off.
func (m mutation) isSwitchedOff(s trial.Sign) bool {
	return s.IsUnplanned && !slices.Equal(s.Path, m.of.path) && slices.Contains([]string{"0", "false", `""`}, m.last().valueAt(m.of.path))
}

// isKeptByDesign reports whether an attribute that is taken out or cleared stays, with no plan to change it, as a computed one does.
func isKeptByDesign(s trial.Sign, state jsontree.Value) bool {
	held := stateAt(state, s.Path)
	return s.IsUnplanned && (s.Removed || saysNothing(s.Configured)) && held.Exists() && !saysNothing(held) && held.Text != "false"
}

// isSure reports whether it is a bug whatever Google does.
func (f finding) isSure() bool {
	switch s := f.sign; {
	case f.failure != nil && s.Symptom != verdict.APIError:
		return true
	case s.Fault == trial.LeftOutOfUpdate && s.Removed && f.failure == nil: // that would do if Google replaced the block whole
		return false
	case s.Fault == trial.Misread: // Google may not give back a block that holds nothing
		return s.Configured.Exists() && !f.leavesEmptyBlock()
	}
	return f.sign.Fault >= trial.NoRequest
}
