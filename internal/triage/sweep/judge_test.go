package sweep

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/triage/repro"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const subjectAddress = "google_dataproc_cluster.example"

// caseOf is a mutation of a path in a cluster, with a body for each step.
func caseOf(path string, bodies ...string) mutation {
	m := mutation{of: placeAt("google_dataproc_cluster." + path)}
	for _, body := range bodies {
		node, _ := tfconfig.Read("resource \"google_dataproc_cluster\" \"example\" {\nname = \"example\"\n" + body + "\n}")
		m.steps = append(m.steps, &created{config: config{node}})
	}
	return m
}

func signOf(path, configured, stored string, change func(*trial.Sign)) trial.Sign {
	s := trial.Sign{Path: strings.Split(path, "."), Symptom: verdict.PermanentDiff, Fault: trial.LeftOut, Cause: verdict.Cause{Resource: subjectAddress}}
	s.Configured, _ = jsontree.Parse([]byte(configured))
	s.Stored, _ = jsontree.Parse([]byte(stored))
	if change != nil {
		change(&s)
	}
	return s
}

func lostUpdate(s *trial.Sign) {
	s.Symptom, s.Fault, s.Changed = verdict.SilentNoOp, trial.NoRequest, true
}

func TestABugOfTheSmallestResourceIsLeftToItsOwnProbe(t *testing.T) {
	shown := trial.Result{Signs: []trial.Sign{signOf("b.c", "", `"x"`, nil)}}
	for path, want := range map[string]int{"a": 0, "b": 1, "b.c": 1} {
		m := caseOf(path, "a = 1")
		p := &probe{sweep: &sweep{}, place: m.of, shape: &tfconfig.Shape{}, base: &created{Result: shown}}
		if p.judge(shown, m.steps...); len(p.findings) != want {
			t.Errorf("the probe of %s has %d findings, want %d", path, len(p.findings), want)
		}
		p.findings, p.base = nil, &created{}
		if p.judge(shown, m.steps...); len(p.findings) != 1 {
			t.Errorf("the probe of %s misses what only its own case shows", path)
		}
	}
}

func TestWhatCountsAsABug(t *testing.T) {
	removed := func(s *trial.Sign) { lostUpdate(s); s.Removed, s.IsUnplanned = true, true }
	replaces := func(s *trial.Sign) { s.Symptom, s.Fault, s.ByChange = verdict.Replacement, trial.Unclear, true }
	for name, c := range map[string]struct {
		mutation
		sign        trial.Sign
		state, want string
	}{
		"false is left out":          {caseOf("a", "a = false"), signOf("a", "false", "true", nil), "{}", "sure"},
		"a rule adds to a list":      {caseOf("a", `a = ["x"]`), signOf("a", `["x"]`, `["x", "y"]`, func(s *trial.Sign) { s.Fault = trial.Rewritten }), "{}", "unsure"},
		"0 gets a default":           {caseOf("a", "a = 0"), signOf("a", "0", "5", nil), "{}", ""},
		"an empty text gets one":     {caseOf("a", `a = ""`), signOf("a", `""`, `"x"`, nil), "{}", ""},
		"an update is lost":          {caseOf("a", "a = 1", "a = 2"), signOf("a", "2", "1", lostUpdate), `{"a": 1}`, "sure"},
		"a computed value stays":     {caseOf("a", "a = 1", ""), signOf("a", "", "1", removed), `{"a": 1}`, ""},
		"only the journal shows it":  {caseOf("a", "a = 1", ""), signOf("a", "", "1", removed), `{"a": 0}`, "sure"},
		"it is replaced by design":   {caseOf("a", "a = 1", "a = 2"), signOf("a", "2", "1", replaces), "{}", ""},
		"another attribute replaces": {caseOf("a", "a = 1", "a = 2"), signOf("b", `"x"`, `""`, replaces), "{}", "unsure"},
		"0 turns its block off":      {caseOf("g.n", "g {\nn = 0\nt = 1\n}"), signOf("g.t", "1", "", func(s *trial.Sign) { s.IsUnplanned = true }), "{}", ""},
		"a stand-in has a diff":      {caseOf("a", "a = 1"), signOf("a", "1", "2", func(s *trial.Sign) { s.Resource = "other.stand_in" }), "{}", ""},
	} {
		got := ""
		for _, f := range c.bugsIn(trial.Result{Signs: []trial.Sign{c.sign}, States: map[string]jsontree.Value{subjectAddress: jsontree.MustParse(c.state)}}, false) {
			got += map[bool]string{true: "sure", false: "unsure"}[f.isSure()]
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAPlanMayRefuseAChange(t *testing.T) {
	m := caseOf("a", "a = 1", "a = 2")
	for want, failure := range []trial.Failure{{Symptom: verdict.ProviderError}, {Symptom: verdict.ProviderError, WasPlanned: true}} {
		if got := m.bugsIn(trial.Result{Failure: &failure}, false); len(got) != want {
			t.Errorf("%+v makes %d findings", failure, len(got))
		}
	}
}

func TestARefusalIsNotBlamedOnAChangeBesideAnOldDiff(t *testing.T) {
	for path, want := range map[string]int{"a": 1, "other": 0} {
		m := caseOf("a", "a = 1", "a = 2")
		m.steps[0].Signs = []trial.Sign{signOf(path, "1", "3", nil)}
		if got := m.bugsIn(trial.Result{Failure: &trial.Failure{Symptom: verdict.APIError, WasPlanned: true}}, false); len(got) != want {
			t.Errorf("a diff in %s leaves %d findings", path, len(got))
		}
	}
}

func TestMutationsInWords(t *testing.T) {
	const set = "b {\na = 1\n}"
	for want, m := range map[string]mutation{
		"set b.a = 1": caseOf("b.a", set), "set b {}": caseOf("b.a", "b {}"), "leave out b": caseOf("b.a", ""),
		"add b.a = 1 later": caseOf("b.a", "", set), "change b.a from 1 to 2": caseOf("b.a", set, "b {\na = 2\n}"),
		"remove b.a = 1": caseOf("b.a", set, "b {}"), "remove b.a = 1 with its block": caseOf("b.a", set, ""),
	} {
		if m.String() != want {
			t.Errorf("got %q, want %q", m, want)
		}
	}
}

func TestOneGroupForEachCause(t *testing.T) {
	plain := &tfconfig.Shape{Type: cty.Number}
	feature := &tfconfig.Shape{Fields: map[string]*tfconfig.Shape{"a": plain, "b": plain}}
	hub := &tfconfig.Shape{Fields: map[string]*tfconfig.Shape{"x": plain, "y": plain}}
	for _, name := range strings.Split("cdefghij", "") {
		hub.Fields[name] = feature
	}
	s := &sweep{bench: &repro.Bench{Shapes: tfconfig.Shapes{"google_dataproc_cluster": {Fields: map[string]*tfconfig.Shape{"hub": hub}}}}}
	var findings []finding
	for _, path := range []string{"hub.c.a", "hub.c.b", "hub.d.a", "hub.x", "hub.y"} {
		findings = append(findings, caseOf(path, "", "").bugsIn(trial.Result{Signs: []trial.Sign{signOf(path, "2", "1", lostUpdate)}}, false)...)
	}
	for path, function := range map[string]string{"hub.e": "expandE", "hub.f": "expandE", "hub.g": "expandG"} {
		crash := &trial.Failure{Symptom: verdict.Crash, Panic: terraform.Panic{Function: function}}
		findings = append(findings, caseOf(path, "", "").bugsIn(trial.Result{Failure: crash}, false)...)
	}
	var got []string
	for _, group := range s.group(findings) {
		var paths []string
		for _, f := range group {
			paths = append(paths, f.attribute())
		}
		got = append(got, strings.Join(slices.Sorted(slices.Values(paths)), "+"))
	}
	if slices.Sort(got); strings.Join(got, " ") != "hub.c.a+hub.c.b hub.d.a hub.e+hub.f hub.g hub.x hub.y" {
		t.Errorf("the groups are %v", got)
	}
}
