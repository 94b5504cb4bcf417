package sweep

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
)

// memo works each value out once.
type memo[V any] struct{ values sync.Map }

func (m *memo[V]) get(key string, work func() (V, error)) (V, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(work))
	return once.(func() (V, error))()
}

// backdrop is what some stand-ins leave in the emulator. Loading it costs a tenth of making a pool's cluster anew.
type backdrop struct {
	snapshot string
	failure  *trial.Failure
}

// try screens a case, once however many probes ask about it.
func (p *probe) try(ctx context.Context, steps ...config) (trial.Result, error) {
	own := projectOf(steps...)
	return p.results.get(own, func() (trial.Result, error) {
		steps = p.completed(false, steps...)
		behind, err := p.backdrop(ctx, steps[len(steps)-1])
		if err != nil || behind.failure != nil {
			return trial.Result{Failure: behind.failure}, err
		}
		var texts []string
		for _, step := range steps {
			texts = append(texts, step.only(own, step.subject()))
		}
		return p.runner.Run(ctx, strings.ReplaceAll(behind.snapshot, project, own), texts...)
	})
}

var caseProject = lazy.Regexp(`case-[0-9a-f]{16}`)

// projectOf gives each case a project of its own, so that nothing that the provider remembers of another has a part in it.
// It is the same in every sweep, as are the zones and ids that follow from it.
func projectOf(steps ...config) string {
	digest := sha256.New()
	for _, step := range steps {
		digest.Write([]byte(step.Print()))
	}
	return fmt.Sprintf("case-%x", digest.Sum(nil)[:8])
}

// only prints some of a configuration's resources, for another project.
func (c config) only(in string, resources ...*tfconfig.Node) string {
	part := tfconfig.Block("", resources...).Clone()
	for _, resource := range part.Body {
		if resource.Get("project") == nil { // the provider's block is read only once
			resource.Set(tfconfig.Attribute("project", tfconfig.Quote(project)))
		}
	}
	return tfconfig.Block("", c.Get("provider.google")).Print() + strings.ReplaceAll(part.Print(), project, in)
}

func (p *probe) backdrop(ctx context.Context, c config) (backdrop, error) {
	standIns := c.Resources()[1:]
	if len(standIns) == 0 {
		return backdrop{}, nil
	}
	own := projectOf(config{tfconfig.Block("", standIns...)})
	return p.standIns.get(own, func() (backdrop, error) {
		result, err := p.runner.Run(ctx, "", c.only(own, standIns...))
		if err != nil {
			return backdrop{}, err
		}
		if result.Failure != nil {
			return backdrop{failure: &trial.Failure{Symptom: verdict.CannotTell, Message: "what it needs could not be made: " + result.Failure.Message}}, nil
		}
		snapshot, err := p.runner.Snapshot(own)
		return backdrop{snapshot: strings.ReplaceAll(snapshot, own, project)}, err
	})
}
