package repro

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
)

// shrink removes all that a symptom does not need. It takes out halves before it takes out single parts, outermost first.
// What a resource cannot do without is made up again when the rest is completed.
func (s *session) shrink(ctx context.Context, p *provider, found *attempt) (*attempt, error) {
	best, removed := found, 0
	best.scenario.Steps = best.scenario.Steps[:found.steps]
	var remove func(paths [][]string) error
	remove = func(paths [][]string) error {
		if len(paths) == 0 {
			return nil
		}
		smaller := best.scenario
		smaller.Steps = without(smaller.Steps, paths)
		s.Progress("shrinking: without " + report.Count(len(paths), "part"))
		a, err := s.attempt(ctx, p, smaller, found)
		switch {
		case err != nil:
			return err
		case a.Symptom == found.Symptom && found.shows(a) && a.steps == found.steps:
			best, removed = a, removed+len(paths)
			return nil
		case len(paths) == 1:
			return nil
		}
		if err := remove(paths[:len(paths)/2]); err != nil {
			return err
		}
		return remove(paths[len(paths)/2:])
	}
	for depth := 1; ; depth++ {
		paths, goesOn := removable(best, depth)
		if err := remove(paths); err != nil {
			return nil, err
		}
		if !goesOn {
			break
		}
	}
	if removed > 0 {
		best.Assumptions = append(best.Assumptions, fmt.Sprintf("shrunk by %s that the symptom does not need", report.Count(removed, "part")))
	}
	return best, nil
}

// removable lists the parts at a depth that run and are not the symptom's own, and says whether there are deeper ones.
func removable(a *attempt, depth int) (paths [][]string, hasDeeper bool) {
	for i, step := range a.scenario.Steps {
		for path := range step.All() {
			runs := a.completed.Steps[i].Get(path...)
			if runs == nil || step.Get(path[0]).Type() == "" && !strings.HasPrefix(path[0], "provider.") {
				continue
			}
			hasDeeper = hasDeeper || len(path) > depth
			if len(path) == depth && !a.involves(path) && !slices.ContainsFunc(paths, func(other []string) bool { return slices.Equal(other, path) }) {
				paths = append(paths, path)
			}
		}
	}
	return paths, hasDeeper
}

func (a *attempt) involves(path []string) bool {
	return slices.ContainsFunc(a.signs, func(s trial.Sign) bool { return tfconfig.IsUnder(append([]string{s.Block}, s.Path...), path) })
}

func without(steps []*tfconfig.Node, paths [][]string) (smaller []*tfconfig.Node) {
	for _, step := range steps {
		step = step.Clone()
		for _, path := range paths {
			for node := step.Get(path...); node != nil; node = step.Get(path...) {
				if step.Remove(node); len(path) > 1 {
					step.Get(path[0]).Partial = true
				}
			}
		}
		smaller = append(smaller, step)
	}
	return smaller
}
