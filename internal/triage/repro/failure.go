package repro

import (
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/scenario"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
)

// perishable are the rules that rest on a calendar of versions, which is not complete enough to blame a report by.
var perishable = []string{"gke.cluster.version", "gke.pool.version", "dataproc.cluster.vulnerable-image"}

var asksForMore = lazy.Regexp(`must be specified|[Mm]issing required|is required|[Ii]nsufficient|[Rr]equire[sd]|must (?:also )?(?:be (?:set|enabled|provided)|specify|provide|enable|set)`)

// failed weighs a command's failure. It returns nil if the configuration was mended.
func (j *judge) failed(step int, f *trial.Failure) *attempt {
	j.lastRefusal = f.Message
	if j.mend(step, f) {
		return nil
	}
	a := &attempt{Verdict: fromFailure(f), weight: spokenOf, steps: step + 1, signs: f.Signs, failure: f}
	isOurs := func(s trial.Sign) bool {
		return j.completed.Origin(step, spotOf(s)) > tfconfig.FromPlan && !s.Changed || !scenario.IsSubject(s.Block)
	}
	switch {
	case j.found != nil && !f.Symptom.Shows():
		return j.found
	case !f.Symptom.Shows():
		a.weight = unsure
	case j.scenario.Guessed && step == 0, len(f.Signs) > 0 && !slices.ContainsFunc(f.Signs, func(s trial.Sign) bool { return !isOurs(s) }):
		return unrunnable("it fails in a part that is not the report's own, or not Dataproc's or GKE's", f.Message)
	case step == 0 && f.Symptom != verdict.Crash && j.needsWhatIsNotShown(f):
		return unrunnable("the part that the report shows does not run by itself", f.Message)
	case j.sought == nil && f.Symptom != verdict.Crash && !j.report.SpeaksOfFailure():
		if a.weight = unspoken; j.scenario.Guessed {
			return unrunnable("a change that the report may not mean fails", f.Message)
		}
		if step == 0 && j.setAside == nil {
			if a.completed = j.completed.Clone(); j.dropAll(f.Signs) {
				j.setAside = a
				return nil
			}
		}
	}
	if j.found != nil && a.weight < spokenOf {
		return j.found
	}
	return a
}

func (j *judge) dropAll(signs []trial.Sign) (dropped bool) {
	for _, s := range signs {
		dropped = len(s.Path) > 0 && j.completed.Drop(spotOf(s)) || dropped
	}
	return dropped
}

// needsWhatIsNotShown reports whether a first step's failure comes of a part's being run without the whole.
func (j *judge) needsWhatIsNotShown(f *trial.Failure) bool {
	if len(f.Signs) == 0 || j.report.Quotes(gist(strings.TrimLeft(f.Message, "0123456789: "))) {
		return false
	}
	if f.Refusal != nil && f.Refusal.Status == http.StatusNotFound {
		return !j.report.Quotes("404")
	}
	resource := j.completed.Steps[0].Get(f.Signs[0].Block)
	return resource != nil && resource.Partial &&
		(asksForMore().MatchString(f.Message) && !j.report.Quotes(asksForMore().FindString(f.Message)) || f.Symptom == verdict.ProviderError && !j.report.SpeaksOfFailure())
}

// mend takes back what we made up and was refused. It reports whether anything changed.
func (j *judge) mend(step int, f *trial.Failure) (mended bool) {
	if f.Symptom == verdict.Crash {
		return false
	}
	for _, s := range f.Signs {
		isStale := slices.Contains(perishable, s.Rule) && !j.report.Quotes(gist(strings.TrimLeft(f.Message, "0123456789: ")))
		if len(s.Path) > 0 && !s.Changed && (isStale || f.Symptom == verdict.APIError && j.completed.Origin(step, spotOf(s)) > tfconfig.FromPlan) {
			mended = j.completed.Drop(spotOf(s)) || mended
		}
	}
	if mended {
		return true
	}
	// Each mending moves the lines that the errors refer to, so they are looked up first.
	var spots []complete.Spot
	var messages []string
	for _, d := range f.Errors {
		if at, isSuspect := j.suspectOf(step, d, f); isSuspect {
			spots, messages = append(spots, at), append(messages, d.Text())
		}
	}
	for i, at := range spots {
		mended = j.completed.Mend(at, messages[i]) || mended
	}
	return mended
}

func (j *judge) suspectOf(step int, d terraform.Diagnostic, f *trial.Failure) (at complete.Spot, found bool) {
	nodes := j.completed.Steps[step].PathAt(d.Range.Start.Line)
	if len(nodes) == 0 || nodes[0].Type() == "" || d.Range.Filename != configFile {
		return at, false
	}
	at.Resource = nodes[0].Key()
	for i, node := range nodes[1:] {
		if !nodes[i].IsDynamic() {
			at.Path = append(at.Path, node.Key())
		}
	}
	origin := j.completed.Origin(step, at)
	isInvalid := f.Symptom == verdict.ProviderError && origin > tfconfig.Given && !j.report.Quotes(gist(d.Text())) && !nodes[len(nodes)-1].IsBlock()
	switch suspects := j.completed.Suspects(step, at.Resource, d.Text()); {
	case len(at.Path) > 0 && isInvalid && (origin > tfconfig.FromPlan || strings.Contains(d.Text(), "onflict")):
		return at, true
	case len(at.Path) > 0 && f.Symptom == verdict.CannotTell: // its value cannot be worked out
		return at, true
	case len(suspects) > 0 && !strings.Contains(d.Summary, "Provider produced"):
		return suspects[0], true
	}
	return at, false
}
