package sweep

import (
	"context"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/triage/repro"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// probe tries the mutations of one attribute or block. It learns nothing from other probes, so a sweep of one path finds what a whole one does.
type probe struct {
	*sweep
	place
	shape  *tfconfig.Shape
	runner *repro.Runner

	base          *created            // the smallest resource of the type
	left, refused map[string][]string // values, by attribute
	obstacle      string              // why no value was taken
	wasSent       bool                // the obstacle is Google's

	isTried    bool
	findings   []finding
	unfinished []Skipped
}

// created is a configuration, and what its first apply and plan showed.
type created struct {
	config
	trial.Result
}

func (p *probe) make(ctx context.Context, c config) (*created, error) {
	s, err := p.try(ctx, c)
	return &created{c, s.Result}, err
}

// isRefused reports whether the configuration is not valid, as opposed to one that the provider fails on.
func (c *created) isRefused() bool {
	return c.Failure != nil && c.Failure.Symptom != verdict.Crash && !c.Failure.FollowsWrite
}

// isUnfinished reports whether a run passed its time limit or met what the emulator lacks. That says nothing of its values.
func isUnfinished(f *trial.Failure) bool {
	return f != nil && f.Symptom == verdict.CannotTell && f.WasPlanned
}

// isStable reports whether the resource stays, so that a change of it can be judged.
func (c *created) isStable() bool {
	return c != nil && c.Failure == nil && !slices.ContainsFunc(c.Signs, func(s trial.Sign) bool { return s.Symptom == verdict.Replacement })
}

func (c *created) state() jsontree.Value { return c.States[c.subject().Key()] }

// stateAt follows names through the first block of each list.
func stateAt(state jsontree.Value, path []string) jsontree.Value {
	return state.At(strings.Join(path, "[0]."))
}

func (p *probe) run(ctx context.Context, runner *repro.Runner) (err error) {
	p.runner, p.left, p.refused = runner, map[string][]string{}, map[string][]string{}
	if p.base, err = p.make(ctx, (&probe{sweep: p.sweep, place: place{kind: p.kind}}).draft()); err != nil {
		return err
	}
	if p.shape.IsBlock() {
		return p.tryEmptyBlock(ctx)
	}
	ends, err := p.tryValues(ctx)
	if p.isTried = len(ends) > 0; err != nil || !p.isTried {
		return err
	}
	absent, err := p.tryWithout(ctx, ends[0].config)
	if err != nil {
		return err
	}
	for _, pair := range p.changes(ends, absent) {
		if !pair[0].isStable() || !pair[1].isStable() {
			continue
		}
		s, err := p.try(ctx, pair[0].config, pair[1].config)
		if err != nil {
			return err
		}
		p.judge(s.Result, pair[:]...)
	}
	return nil
}

// isSwept reports whether a bug that the probe did not find is not there.
func (p *probe) isSwept() bool {
	return len(p.unfinished) == 0 && (p.isTried || p.shape.IsBlock() && !p.base.isRefused())
}

// tryEmptyBlock leaves out a block that must hold something, as its attributes' own probes have it.
func (p *probe) tryEmptyBlock(ctx context.Context) error {
	c := p.draft()
	p.fillRequired(c.subject(), nil)
	if c = p.completed(true, c)[0]; len(reach(c.subject(), p.path).Body) > 0 {
		return nil
	}
	_, err := p.tryCreate(ctx, c)
	return err
}

// tryCreate returns nil for a configuration that is refused or does not finish.
func (p *probe) tryCreate(ctx context.Context, c config) (*created, error) {
	made, err := p.make(ctx, c)
	if err != nil || made.isRefused() && !isUnfinished(made.Failure) {
		return nil, err
	}
	if p.judge(made.Result, made); isUnfinished(made.Failure) {
		return nil, nil
	}
	return made, nil
}

// tryValues creates the resource with up to two valid values, and with each zero. It returns those that were taken.
func (p *probe) tryValues(ctx context.Context) (taken []*created, err error) {
	c := p.draft()
	if own := c.valueAt(p.path); own != "" {
		p.left[p.attribute()] = fitted(append([]string{own}, p.candidates(p.path)...), p.shape.Type)
	}
	if len(p.candidates(p.path)) == 0 {
		p.obstacle = "no value of its type is known"
		return nil, nil
	}
	first, err := p.search(ctx, c.with(p.path, p.likeliest(p.path)))
	if err != nil || first == nil {
		return nil, err
	}
	p.judge(first.Result, first)
	taken = []*created{first}
	const mostSecondValues = 4
	for i, value := 0, first.valueAt(p.path); i < mostSecondValues && len(taken) == 1; i++ {
		left := p.refuse(p.path, value, "")
		if len(left) == 0 || p.shape.Type == cty.Bool && left[0] == "false" {
			break
		}
		value = left[0]
		if second, err := p.tryCreate(ctx, first.with(p.path, value)); err != nil {
			return nil, err
		} else if second != nil {
			taken = append(taken, second)
		}
	}
	for _, zero := range zeros(p.shape.Type, first.valueAt(p.path)) {
		if zero == first.valueAt(p.path) {
			continue
		}
		if made, err := p.tryCreate(ctx, first.with(p.path, zero)); err != nil {
			return nil, err
		} else if made != nil {
			taken = append(taken, made)
		}
	}
	return taken, nil
}

// tryWithout creates the resource without the attribute, and then without the block that held nothing else. The blocks further out
// stay while they can, as Terraform passes over the removal of a computed one such as node_config.
func (p *probe) tryWithout(ctx context.Context, with config) (absent []*created, err error) {
	for depth := len(p.path); depth > 0; depth-- {
		path := p.path[:depth]
		if with = with.without(path); p.shapeAt(path).Required {
			continue
		}
		made, err := p.tryCreate(ctx, with)
		if err != nil {
			return nil, err
		}
		if !made.isStable() {
			continue
		}
		if absent = append(absent, made); depth < len(p.path) || len(with.subject().Get(path[:depth-1]...).Body) > 0 {
			break
		}
	}
	return absent, nil
}

// changes returns the second steps to try: add the attribute, change it, clear it and remove it.
func (p *probe) changes(values, absent []*created) (pairs [][2]*created) {
	lead := values[0]
	if len(absent) > 0 { // a value that the resource has anyway makes no change
		bare := absent[len(absent)-1]
		for _, made := range values {
			if !stateAt(made.state(), p.path).Equal(stateAt(bare.state(), p.path)) && made.isStable() {
				lead = made
				break
			}
		}
		pairs = append(pairs, [2]*created{bare, lead})
	}
	for _, other := range slices.Concat(values, absent) {
		if other != lead {
			pairs = append(pairs, [2]*created{lead, other})
		}
	}
	// The way back turns a switch on, and takes an entry out of a map.
	if i := slices.IndexFunc(values, func(made *created) bool { return made != lead }); i >= 0 && (p.shape.Type == cty.Bool || p.shape.Type.IsMapType()) {
		pairs = append(pairs, [2]*created{values[i], lead})
	}
	return pairs
}
