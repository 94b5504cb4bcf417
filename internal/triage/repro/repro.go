// Package repro reproduces a bug report with the real provider, and checks a user's own configuration the same way.
package repro

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/triage/scenario"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/validation"
)

// Options say how to reproduce a report.
type Options struct {
	Settings
	Version string // in place of the report's
	Bisect  bool
	Shrink  bool
	Keep    string // a folder
}

// Run reproduces a report. It fails only where it cannot start; a report that cannot be made to run gets a verdict.
func Run(ctx context.Context, text []byte, options Options) (*verdict.Verdict, error) {
	if err := CheckEmpty(options.Keep); err != nil {
		return nil, err
	}
	var v *verdict.Verdict
	parsed, failure := issue.Read(bytes.NewReader(text))
	if failure != nil {
		parsed = &issue.Issue{} // a log that is too long to be a report may still have requests
	} else if scenario.MayHave(parsed) {
		if v, failure = withProvider(ctx, parsed, options); ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	if v == nil || v.Symptom == verdict.CannotTell {
		replayed, err := byReplay(ctx, text, parsed, options)
		switch {
		case err == nil:
			v = withNoteOn(replayed, v, failure)
		case failure != nil:
			return nil, failure
		case v == nil && errors.Is(err, paste.ErrNoRequest):
			v = nothingToRun(parsed)
		case v == nil:
			v = cannotTell("the report's request cannot be read", err.Error())
		}
	}
	v.Finish(validation.Rules(inside.Key{}))
	return v, nil
}

func withNoteOn(replayed, configured *verdict.Verdict, failure error) *verdict.Verdict {
	if failure != nil {
		configured = cannotTell("", failure.Error())
	}
	if configured != nil {
		replayed.Assumptions = append(replayed.Assumptions, "the report's configuration was not run: "+configured.Message)
	}
	return replayed
}

func cannotTell(summary, message string) *verdict.Verdict {
	return &verdict.Verdict{Symptom: verdict.CannotTell, Summary: summary, Message: message}
}

func nothingToRun(parsed *issue.Issue) *verdict.Verdict {
	for _, s := range parsed.Snippets {
		for _, block := range s.Config.Body {
			if block.Name == "module" {
				return cannotTell("the report shows a module's call, and not its resources",
					block.Key()+" is never run from a report. Add the plan to the text, or put the call in a folder and use emulator check")
			}
		}
	}
	return cannotTell("the report has nothing to run", "it holds no configuration, plan, Pulumi program or request for Dataproc or GKE")
}

// session is the work on one report.
type session struct {
	Options
	report  *issue.Issue
	program terraform.Program
	folder  string // all that it writes, but for Keep
	month   string
	day     time.Time
}

func newSession(parsed *issue.Issue, options Options) (*session, error) {
	program, err := terraform.Find()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "emulator-")
	return &session{Options: options, report: parsed, program: program, folder: folder}, err
}

func (s *session) close() { _ = os.RemoveAll(s.folder) }

func withProvider(ctx context.Context, parsed *issue.Issue, options Options) (*verdict.Verdict, error) {
	s, err := newSession(parsed, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	chosen, notes, err := s.choose(ctx)
	if err != nil {
		return nil, err
	}
	p, err := s.load(ctx, chosen.name, chosen.version)
	if err != nil {
		return nil, err
	}
	best, err := s.tryCandidates(ctx, p)
	if err != nil || best == nil {
		return nothingToRun(parsed), err
	}
	if s.Shrink && best.Symptom.Shows() {
		if best, err = s.shrink(ctx, p, best); err != nil {
			return nil, err
		}
	}
	if s.Bisect && best.Symptom.Shows() {
		if err := s.bisect(ctx, p, best); err != nil {
			return nil, err
		}
	}
	best.Assumptions = slices.Concat(notes, best.Assumptions)
	if s.Keep != "" {
		steps := best.completed.Steps
		if best.Symptom.Shows() {
			steps = steps[:best.steps]
		}
		shown := best.Verdict
		shown.Finish(validation.Rules(inside.Key{}))
		err = s.keep(s.Keep, p, steps, &shown)
	}
	return &best.Verdict, err
}

// tryCandidates runs the candidates until one shows what the report speaks of. It returns nil if there is none.
func (s *session) tryCandidates(ctx context.Context, p *provider) (best *attempt, err error) {
	candidates, leftOut := scenario.Candidates(s.report, p.shapes)
	tried := 0
	for _, candidate := range candidates {
		if len(candidates) > 1 {
			s.Progress(fmt.Sprintf("candidate %d of %d: %s", tried+1, len(candidates), candidate.Source))
		}
		a, err := s.attempt(ctx, p, candidate, nil)
		if err != nil {
			return nil, err
		}
		if tried++; best == nil || a.weight > best.weight {
			best = a
		}
		if a.weight == spokenOf {
			break
		}
	}
	switch {
	case best == nil:
	case leftOut > 0 && !best.Symptom.Shows():
		best.Symptom, best.Summary = verdict.CannotTell, "the thread has more candidates than are tried"
		best.Message = cmp.Or(best.Message, report.Count(leftOut, "candidate")+" were not run; paste a part of the thread")
	case tried > 1 && best.Symptom.Shows():
		best.Assumptions = append(best.Assumptions, fmt.Sprintf("of the %d candidates that were run, this one shows it", tried))
	case tried > 1:
		best.Assumptions = append(best.Assumptions, fmt.Sprintf("none of the text's %d candidates shows a symptom", tried))
	}
	return best, nil
}
