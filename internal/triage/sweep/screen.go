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
	trial.Moment
	failure *trial.Failure
}

// screened is what a case showed.
type screened struct {
	trial.Result
	start string       // what its first step ran: the provider's block, the resource and the stand-ins
	after trial.Moment // of a create, from which its changes go on
}

// try screens a case, once however many probes ask about it.
func (p *probe) try(ctx context.Context, steps ...config) (screened, error) {
	return p.results.get(projectOf(steps...), func() (screened, error) { return p.screenCase(ctx, steps) })
}

func (p *probe) screenCase(ctx context.Context, drafts []config) (s screened, err error) {
	own, steps := projectOf(drafts...), p.completed(false, drafts...)
	standIns := steps[len(steps)-1].Resources()[1:]
	behind, err := p.backdrop(ctx, steps[len(steps)-1], standIns)
	if s.Failure = behind.failure; err != nil || s.Failure != nil {
		return s, err
	}
	s.start = steps[0].only(project, append(standIns, steps[0].subject())...)
	if len(steps) > 1 {
		create, err := p.try(ctx, drafts[0])
		if err != nil {
			return s, err
		}
		if create.start == s.start && create.after.HasState() {
			behind.Moment = create.after
		}
	}
	var texts []string
	for _, step := range steps {
		texts = append(texts, step.only(own, step.subject()))
	}
	if s.Result, err = p.runner.Run(ctx, behind.Moment, own, texts...); err == nil && s.Failure == nil && len(steps) == 1 {
		s.after, err = p.runner.Moment(own)
	}
	return s, err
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

func (p *probe) backdrop(ctx context.Context, c config, standIns []*tfconfig.Node) (backdrop, error) {
	if len(standIns) == 0 {
		return backdrop{}, nil
	}
	own := projectOf(config{tfconfig.Block("", standIns...)})
	return p.standIns.get(own, func() (backdrop, error) {
		result, err := p.runner.Run(ctx, trial.Moment{}, own, c.only(own, standIns...))
		if err != nil {
			return backdrop{}, err
		}
		if result.Failure != nil {
			return backdrop{failure: &trial.Failure{Symptom: verdict.CannotTell, Message: "what it needs could not be made: " + result.Failure.Message}}, nil
		}
		made, err := p.runner.Moment(own)
		return backdrop{Moment: made.Backdrop()}, err
	})
}
