package repro

import (
	"context"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/release"
	"github.com/emulator/emulator/internal/triage/verdict"
)

// oldestRunnable is the first release that speaks the plugin protocol of today's Terraform.
const oldestRunnable = "2.5.0"

// bisect adds to a verdict where its symptom starts and ends. The month stays, so that only the provider varies.
func (s *session) bisect(ctx context.Context, p *provider, found *attempt) error {
	releases, notes, err := s.releases(ctx, p.name)
	if err != nil {
		return err
	}
	releases = slices.DeleteFunc(releases, func(v string) bool { return release.Compare(v, oldestRunnable) < 0 })
	sought, runs, instead := found.scenario, 0, map[string]*attempt{}
	sought.Steps = sought.Steps[:found.steps]
	span, err := release.Bisect(release.Sorted(append(releases, p.version)), p.version, func(version string) (release.Answer, error) {
		runs++
		other, err := s.load(ctx, p.name, version)
		if err != nil {
			s.Progress(err.Error())
			return release.Unknown, context.Cause(ctx)
		}
		a, err := s.attempt(ctx, other, sought, found)
		switch instead[version] = a; {
		case err != nil:
			return release.Unknown, err
		case found.shows(a):
			return release.Present, nil
		case a.isPartial && release.Compare(version, p.version) < 0: // it is older than the attribute
			return release.Absent, nil
		case a.Symptom == verdict.CannotTell, a.failure != nil && a.steps < found.steps:
			return release.Unknown, nil
		}
		return release.Absent, nil
	})
	if err != nil {
		return err
	}
	found.Bisect = &verdict.Bisect{FixedIn: span.FixedIn, BrokeIn: span.BrokeIn, Oldest: span.Oldest, Newest: span.Newest, Runs: runs}
	if span.InNewest != release.Unknown {
		found.Bisect.InNewest = new(span.InNewest == release.Present)
	}
	if a := instead[span.FixedIn]; a != nil && a.Symptom.Shows() {
		notes = append(notes, span.FixedIn+" has a "+string(a.Symptom)+" instead: "+a.Message)
	}
	if len(span.Untried) > 0 {
		notes = append(notes, "the search passed over releases that could not be tried: "+strings.Join(span.Untried, ", "))
	}
	if s.Providers.Mirror != "" {
		notes = append(notes, "only the mirror's releases were searched")
	}
	found.Assumptions = append(found.Assumptions, notes...)
	return nil
}
