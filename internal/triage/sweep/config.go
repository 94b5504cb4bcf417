package sweep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/wire/schema"
)

// The names in every configuration.
const (
	label   = "example"
	project = "example-project"
	region  = "us-central1"
)

// config is a whole configuration: the provider's block, the swept resource, and what that needs.
type config struct{ *tfconfig.Node }

func (c config) clone() config { return config{c.Clone()} }

func (c config) subject() *tfconfig.Node { return c.Resources()[0] }

// valueAt returns an attribute's expression; "" if it is not set.
func (c config) valueAt(path []string) string {
	return cmp.Or(c.subject().Get(path...), &tfconfig.Node{}).Expr
}

// with returns the configuration with another value for an attribute.
func (c config) with(path []string, value string) config {
	c = c.clone()
	reach(c.subject(), path[:len(path)-1]).Set(tfconfig.Attribute(path[len(path)-1], value))
	return c
}

// without returns the configuration less an attribute or a block.
func (c config) without(path []string) config {
	c = c.clone()
	c.Remove(c.subject().Get(path...))
	return c
}

// reach makes the blocks on a path. They are whole as they stand, so that completion keeps the empty ones.
func reach(block *tfconfig.Node, path []string) *tfconfig.Node {
	for _, name := range path {
		block = block.Reach(name)
		block.Partial = false
	}
	return block
}

// completed adds the stand-ins, and with isDraft also the companions that repro would add to a fragment.
func (s *sweep) completed(isDraft bool, steps ...config) (done []config) {
	var nodes []*tfconfig.Node
	for _, step := range steps {
		step = step.clone()
		step.subject().Partial = isDraft
		nodes = append(nodes, step.Node)
	}
	for _, step := range complete.Steps(nodes, s.bench.Shapes, &issue.Issue{}).Steps {
		for _, node := range step.All() {
			node.Partial = false
		}
		done = append(done, config{step})
	}
	return done
}

// texts returns the steps as Terraform runs them.
func (s *sweep) texts(steps []config) (texts []string) {
	for _, step := range s.completed(false, steps...) {
		texts = append(texts, step.Print())
	}
	return texts
}

var standsFor = lazy.Regexp(`\b(?:(?:PROJECT|REGION|ZONE|NAME)\b|DAY_\d)`)

// spelled fills in the words that stand for names and days in a value.
func (s *sweep) spelled(value, name string) string {
	return standsFor().ReplaceAllStringFunc(value, func(word string) string {
		if days, isDay := strings.CutPrefix(word, "DAY_"); isDay {
			return s.bench.Now.UTC().AddDate(0, 0, int(days[0]-'0')).Format(time.DateOnly)
		}
		return map[string]string{"PROJECT": project, "REGION": region, "ZONE": region + "-a", "NAME": name}[word]
	})
}

// draft returns the smallest configuration that has the probe's block, with the siblings that the hints ask for.
func (p *probe) draft() config {
	c := config{tfconfig.Block("", tfconfig.Resource(p.kind, label))}
	p.addSiblings(c, nil)
	c = p.completed(true, c)[0]
	for depth := 1; depth <= len(p.path); depth++ {
		if p.shapeAt(p.path[:depth]).IsBlock() {
			reach(c.subject(), p.path[:depth])
		}
		p.addSiblings(c, p.path[:depth])
		p.dropRivals(c, p.path[:depth])
	}
	return c
}

// dropRivals takes out the siblings that are in one oneof of the API with a path's end.
func (p *probe) dropRivals(c config, path []string) {
	oneof := func(path []string) string { return cmp.Or(trial.APIField(p.kind, path), &schema.Field{}).Oneof }
	own, around := oneof(path), path[:len(path)-1]
	block := reach(c.subject(), around) // a hint may have taken it out
	block.Body = slices.DeleteFunc(block.Body, func(sibling *tfconfig.Node) bool {
		return own != "" && sibling.Name != path[len(path)-1] && oneof(append(slices.Clip(around), sibling.Name)) == own
	})
}

func (p *probe) shapeAt(path []string) *tfconfig.Shape { return p.bench.Shapes[p.kind].Field(path...) }

// addSiblings gives a path what the hints ask for beside it. One that this release lacks is left out.
func (p *probe) addSiblings(c config, path []string) {
	for _, sibling := range p.hintedSiblings(place{p.kind, path}) {
		resource, at := p.locate(c, path, strings.Split(sibling.Name, "."))
		switch {
		case resource == nil:
		case sibling.Expr == "null":
			resource.Remove(resource.Get(at...))
		case p.bench.Shapes[resource.Type()].Field(at...).IsBlock():
			reach(resource, at)
		default:
			reach(resource, at[:len(at)-1]).Set(tfconfig.Attribute(at[len(at)-1], p.spelled(sibling.Expr, label)))
		}
	}
}

// locate finds the nearest block around a path that has a sibling, else the first resource that has it or whose type it starts with.
func (p *probe) locate(c config, path, sibling []string) (resource *tfconfig.Node, at []string) {
	isSettable := func(shape *tfconfig.Shape) bool { return shape != nil && !shape.ReadOnly }
	for depth := len(path); depth > 0; depth-- {
		if at = slices.Concat(path[:depth], sibling); isSettable(p.shapeAt(at)) {
			return c.subject(), at
		}
	}
	for _, resource := range c.Resources() {
		if at = sibling; len(at) > 1 && at[0] == resource.Type() {
			at = at[1:]
		}
		if isSettable(p.bench.Shapes[resource.Type()].Field(at...)) {
			return resource, at
		}
	}
	return nil, nil
}

// fillRequired gives a block, and those in it, what the schema requires.
func (p *probe) fillRequired(block *tfconfig.Node, path []string) {
	shape := p.shapeAt(path)
	for _, name := range shape.Names() {
		if shape.Field(name).Required && block.Get(name) == nil {
			p.put(block, append(slices.Clip(path), name))
		}
	}
	for _, inner := range block.Body {
		if inner.IsBlock() && shape.Field(inner.Name) != nil {
			p.fillRequired(inner, append(slices.Clip(path), inner.Name))
		}
	}
}

// put adds a block, or an attribute with its likeliest value, to the block that holds the path's end.
func (p *probe) put(block *tfconfig.Node, path []string) {
	node, shape := tfconfig.Block(path[len(path)-1]), p.shapeAt(path)
	if !shape.IsBlock() {
		node.Expr = p.likeliest(path)
	}
	block.Set(node)
	settable := slices.DeleteFunc(shape.Names(), func(name string) bool { return shape.Field(name).ReadOnly })
	if len(settable) > 0 && !slices.ContainsFunc(settable, func(name string) bool { return shape.Field(name).Required }) {
		p.put(node, append(slices.Clip(path), settable[0])) // an empty block is a case of its own
	}
}
