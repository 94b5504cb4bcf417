package sweep

import (
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
)

func reportOf(lines ...[]string) *Report {
	r := &Report{swept: map[string]bool{"t.a": true, "t.b": true, "t.c": true, "t.fixed": true}}
	for _, own := range lines {
		r.Bugs = append(r.Bugs, &Bug{lines: own})
	}
	return r
}

func TestABaselineKnowsAttributesAndNotCauses(t *testing.T) {
	const file = "# ours\r\nt.a  crash # reported upstream\r\nt.b silent-no-op\r\n\r\nt.fixed replacement\r\nt.unswept crash\r\n"
	baseline, err := ParseBaseline("known.txt", file)
	if err != nil {
		t.Fatal(err)
	}
	r := reportOf([]string{"t.a crash"}, []string{"t.b silent-no-op", "t.c silent-no-op", "t.c silent-no-op"})
	if fresh := baseline.Compare(r); fresh != 1 || !r.Bugs[0].IsKnown || !slices.Equal(r.Bugs[1].New, []string{"t.c silent-no-op"}) {
		t.Errorf("%d are new: %+v", fresh, r.Bugs[1])
	}
	if !slices.Equal(r.Fixed, []string{"t.fixed replacement"}) {
		t.Errorf("fixed are %v", r.Fixed)
	}
	if got, want := baseline.Updated(r), "# ours\nt.a  crash # reported upstream\nt.b silent-no-op\n\nt.unswept crash\nt.c silent-no-op\n"; got != want {
		t.Errorf("updated to:\n%s", got)
	}
}

func TestABugWhoseRunDidNotFinishIsNotFixed(t *testing.T) {
	baseline, _ := ParseBaseline("known.txt", "t.a crash\nt.b crash\n")
	r, m := reportOf(), caseOf("a", "a = 1")
	r.take(confirmation{unfinished: []Skipped{{"t.a", "too slow"}}}, []finding{{place: placeAt("t.a"), mutation: m}})
	r.take(confirmation{}, []finding{{place: placeAt("t.b"), mutation: m}})
	if baseline.Compare(r); !slices.Equal(r.Fixed, []string{"t.b crash"}) || len(r.Coverage.Unfinished) != 1 {
		t.Errorf("fixed are %v, with %+v", r.Fixed, r.Coverage)
	}
	p := &probe{sweep: &sweep{}, place: m.of, isTried: true}
	if p.judge(trial.Result{Failure: &trial.Failure{Symptom: verdict.CannotTell}}, m.steps...); p.isSwept() {
		t.Error("an attribute with an unfinished case counts as swept")
	}
}

func TestABadBaselineIsRefusedByLine(t *testing.T) {
	for _, line := range []string{"t.a", "crash", "t.a broken", "t.a crash too", `{"bugs": []}`} {
		if _, err := ParseBaseline("known.txt", "# first\n"+line); err == nil || !strings.Contains(err.Error(), "known.txt:2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add("t.a crash # why\n\nt.fixed replacement\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		baseline, err := ParseBaseline("fuzz.txt", text)
		if err != nil {
			return
		}
		r := reportOf([]string{"t.a crash", "t.b crash"})
		baseline.Compare(r)
		updated, err := ParseBaseline("updated.txt", baseline.Updated(r))
		if again := reportOf(r.Bugs[0].lines); err != nil || updated.Compare(again) > 0 || again.Fixed != nil {
			t.Errorf("the updated baseline does not match its report: %v", err)
		}
	})
}
