package repro

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/scenario"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/server"
)

// weight orders the attempts at one report. The report's words only choose among what runs have shown.
type weight int

const (
	inVain   weight = iota // a guess that did not run
	clean                  // not reproduced
	unsure                 // cannot tell
	unspoken               // a symptom in something that the report does not speak of
	spokenOf
)

// attempt is one candidate with one release.
type attempt struct {
	verdict.Verdict
	weight    weight
	scenario  scenario.Scenario
	completed *complete.Result
	steps     int // how many the symptom needs
	signs     []trial.Sign
	failure   *trial.Failure
	// isPartial is set where this release lacks a part of the configuration, and nothing else is amiss.
	isPartial bool
}

// maxRepairs bounds how often a configuration is mended and run again.
const maxRepairs = 6

// attempt completes a candidate and runs it, again after each fault of our own making. With a symptom to look for, it takes no other.
func (s *session) attempt(ctx context.Context, p *provider, candidate scenario.Scenario, sought *attempt) (*attempt, error) {
	j := &judge{session: s, scenario: candidate, completed: complete.Steps(candidate.Steps, p.shapes, s.report), sought: sought}
	var a *attempt
	for range maxRepairs {
		var err error
		if a, err = s.run(ctx, p, j); err != nil {
			limit, isLate := errors.AsType[timeLimit](err)
			if !isLate {
				return nil, err
			}
			a = unrunnable("the configuration does not finish", limit.Error())
		}
		if a != nil {
			break
		}
	}
	if a == nil {
		a = unrunnable("the configuration does not run", "what was made up to complete it keeps being refused: "+j.lastRefusal)
	}
	if j.setAside != nil && a.weight < spokenOf && a.weight <= j.setAside.weight {
		a = j.setAside
	}
	if a.scenario = candidate; a.completed == nil {
		a.completed = j.completed
	}
	if !a.Symptom.Shows() && (candidate.Guessed || candidate.IsAside()) {
		a.weight = inVain
	}
	a.Provider, a.ProviderName, a.AsOf, a.Source = p.version, p.name, s.month, candidate.Source
	if a.Symptom.Shows() && a.steps < len(candidate.Steps) {
		a.Source, _, _ = strings.Cut(a.Source, ", then ")
	}
	a.Assumptions = slices.Concat(a.Assumptions, candidate.Notes, a.completed.Assumptions())
	if a.Symptom != verdict.CannotTell {
		a.Assumptions = append(a.Assumptions, a.completed.Missing...)
	}
	return a, nil
}

func unrunnable(summary, message string) *attempt {
	return &attempt{Verdict: *cannotTell(summary, message), weight: unsure}
}

const configFile = "main.tf"

// run runs the steps against a new emulator. It returns no attempt if the configuration was mended, and has to run again.
func (s *session) run(ctx context.Context, p *provider, j *judge) (*attempt, error) {
	if !slices.ContainsFunc(j.completed.Steps[len(j.completed.Steps)-1].Resources(), isSubject) {
		return j.conclude(), nil
	}
	folder, err := os.MkdirTemp(s.folder, "")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	options := trial.Options{
		Folder: folder, Emulator: server.Options{AsOf: s.month, FixedTime: s.day},
		Progress: func(doing string) { s.Progress(p.name + " " + p.version + ": " + doing) },
	}
	var texts []string
	for _, step := range j.completed.Steps {
		if texts = append(texts, step.Print()); strings.Contains(step.Print(), "timestamp(") {
			options.Emulator.FixedTime = time.Time{} // times that are worked out from today's must lie ahead
		}
	}
	t, err := trial.Start(terraform.Workspace{Program: s.program, Dir: folder, Env: p.env}, options)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	ctx, cancel := s.limited(ctx)
	defer cancel()
	j.begin()
	for step, text := range texts {
		if err := complete.Vet(text); err != nil {
			return unrunnable("the configuration does not run", err.Error()), nil
		}
		if err := p.writeStep(folder, text); err != nil {
			return nil, err
		}
		result, err := t.Step(ctx)
		if err != nil {
			return nil, err
		}
		if a, ends := j.step(step, result); ends {
			return a, nil
		}
	}
	return j.conclude(), nil
}

// writeStep makes a step the folder's configuration.
func (p *provider) writeStep(folder, text string) error {
	return writeFiles(folder, map[string]string{configFile: text, requirementFile: terraform.Requirement(p.name, "")})
}

func writeFiles(folder string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return fmt.Errorf("writing %s: %w", path, err)
		}
	}
	return nil
}

// shows reports whether another attempt has the same symptom in the same place.
func (a *attempt) shows(other *attempt) bool {
	family := func(s verdict.Symptom) verdict.Symptom {
		if s == verdict.SilentNoOp || s == verdict.Replacement { // what a value that does not land leads to varies by release
			return verdict.PermanentDiff
		}
		return s
	}
	switch {
	case family(a.Symptom) != family(other.Symptom):
		return false
	case a.failure != nil:
		return a.steps == other.steps && (a.Symptom == verdict.Crash || gist(a.Message) == gist(other.Message))
	}
	return slices.ContainsFunc(other.signs, a.hasSign)
}

func (a *attempt) hasSign(other trial.Sign) bool {
	return slices.ContainsFunc(a.signs, func(own trial.Sign) bool {
		return own.Block == other.Block && own.ByChange == other.ByChange && tfconfig.Overlap(own.Path, other.Path)
	})
}

// gist is the start of a message, before the values that it quotes.
func gist(message string) string {
	words := strings.Fields(message)
	return strings.Join(words[:min(len(words), 4)], " ")
}
