// Package complete makes a report's configuration one that runs, and one that is safe to run. It keeps
// what the report gives, fills what it only names, and leaves out what is not known to be harmless.
package complete

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Report is what the words around a configuration tell.
type Report interface {
	Names(attribute string) bool
	Quotes(phrase string) bool
}

// Result is the completed steps.
type Result struct {
	Steps []*tfconfig.Node
	// Missing lists what the report gives of Dataproc and GKE and could not be kept.
	Missing []string

	shapes tfconfig.Shapes
	report Report
	place  place
	filled map[string]string // by type and source, so that one name has one value everywhere
	notes  notes
}

// Steps completes configurations that follow one another.
func Steps(steps []*tfconfig.Node, shapes tfconfig.Shapes, report Report) *Result {
	r := &Result{shapes: shapes, report: report, place: placeOf(steps), filled: map[string]string{}}
	var standIns []*tfconfig.Node
	for _, given := range steps {
		s := &step{Result: r, standIns: standIns}
		r.Steps = append(r.Steps, s.complete(given.Clone()))
		standIns = s.standIns
	}
	return r
}

// step completes one configuration.
type step struct {
	*Result
	variables, locals map[string]*definition
	resources         *tfconfig.Node // those that run
	others            *tfconfig.Node // resources and data sources that do not
	standIns          []*tfconfig.Node
}

// definition is a variable or a local.
type definition struct {
	node   *tfconfig.Node
	state  int // 0 until it is used, 1 while it is completed, then 2
	origin tfconfig.Origin
}

func (s *step) complete(given *tfconfig.Node) *tfconfig.Node {
	s.variables, s.locals = map[string]*definition{}, map[string]*definition{}
	s.resources, s.others = tfconfig.Block(""), tfconfig.Block("")
	settings := s.admit(given)
	provider := s.provider(settings)
	for _, resource := range s.resources.Body {
		s.settleRepetition(resource)
	}
	for _, resource := range s.resources.Body {
		s.resource(resource)
	}
	s.addStandIns()
	config := tfconfig.Block("", provider)
	config.Body = append(config.Body, used(s.variables)...)
	if locals := used(s.locals); len(locals) > 0 {
		config.Body = append(config.Body, tfconfig.Block("locals", locals...))
	}
	config.Body = append(config.Body, s.resources.Body...)
	return config.Clone()
}

func used(definitions map[string]*definition) (nodes []*tfconfig.Node) {
	for _, d := range definitions {
		if d.state > 0 && (d.node.Expr != "" || d.node.Name == "variable") {
			nodes = append(nodes, d.node)
		}
	}
	slices.SortFunc(nodes, func(a, b *tfconfig.Node) int { return strings.Compare(a.Key(), b.Key()) })
	return nodes
}

// admit sorts the top-level blocks, and returns the settings of Google's provider.
func (s *step) admit(given *tfconfig.Node) *tfconfig.Node {
	settings := tfconfig.Block("")
	for _, block := range given.Body {
		switch kind := block.Type(); {
		case block.Name == "variable" && len(block.Labels) == 1:
			s.defineVariable(block)
		case block.Name == "locals":
			for _, local := range block.Body {
				if s.locals[local.Name] == nil && !local.IsBlock() && isName(local.Name) {
					s.locals[local.Name] = &definition{node: local}
				}
			}
		case block.Key() == "provider.google" || block.Key() == "provider.google-beta":
			settings.Body = append(settings.Body, block.Body...)
		case s.shapes[kind] != nil && slices.Contains(Types, kind):
			block.Labels[1] = asName(block.Labels[1])
			s.resources.Set(block)
		case strings.HasPrefix(kind, "google_dataproc_") && !strings.Contains(kind, "metastore"), strings.HasPrefix(kind, "google_container_"):
			s.miss("this release, or the emulator, does not have %s", kind)
		case block.Name == "terraform":
			if slices.ContainsFunc(block.Body, func(n *tfconfig.Node) bool { return n.Name == "backend" || n.Name == "cloud" }) {
				s.notes.add(neverRun, "the backend")
			}
		case block.Name == "output" || !block.IsBlock():
		case block.Name == "module" || block.Name == "provider" || block.Name == "data" || kind != "":
			s.others.Body = append(s.others.Body, block)
			s.notes.add(notRun, block.Key())
		default:
			s.notes.add(notRun, block.Key())
		}
	}
	return settings
}

func (s *step) defineVariable(block *tfconfig.Node) {
	name, value := block.Labels[0], block.Get("default")
	if value == nil || s.variables[name] != nil || !isName(name) {
		return
	}
	if value.IsBlock() {
		value = tfconfig.Attribute("default", tfconfig.Object(value.Body))
	}
	expr := tfconfig.Parse(value.Expr)
	if expr == nil || hasCall(expr) || len(expr.Variables()) > 0 {
		s.locals["var_"+name] = &definition{node: tfconfig.Attribute("var_"+name, value.Expr)} // only a local may be computed
		return
	}
	variable := &tfconfig.Node{Name: "variable", Labels: block.Labels}
	if typ := block.Get("type"); typ != nil && isType(typ.Expr) {
		variable.Set(typ)
	}
	variable.Set(value)
	s.variables[name] = &definition{node: variable}
}

func (s *step) provider(settings *tfconfig.Node) *tfconfig.Node {
	provider := &tfconfig.Node{Name: "provider", Labels: []string{"google"}}
	for _, setting := range settings.Body {
		switch {
		case setting.Name == "version" || setting.Name == "alias" || provider.Get(setting.Name) != nil:
		case setting.IsBlock() || !slices.Contains(providerArguments, setting.Name):
			s.notes.add(neverRun, "the provider's "+setting.Name)
		default:
			shape := &tfconfig.Shape{Type: cty.String}
			if setting.Name == "default_labels" {
				shape.Type = cty.Map(cty.String)
			}
			if s.attribute(setting, shape, site{owner: provider}) {
				provider.Set(setting)
			}
		}
	}
	for _, setting := range [][2]string{{"project", s.place.project}, {"region", s.place.region}, {"zone", s.place.zone}} {
		if own := provider.Get(setting[0]); own == nil {
			provider.Set(tfconfig.Attribute(setting[0], tfconfig.Quote(setting[1])).Mark(tfconfig.MadeUp))
		}
	}
	return provider
}

func (r *Result) miss(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Missing, text) {
		r.Missing = append(r.Missing, text)
	}
}

// Assumptions says what was filled in and left out.
func (r *Result) Assumptions() []string { return r.notes.lines() }

// Clone returns a result that later repairs of r leave alone.
func (r *Result) Clone() *Result {
	clone := *r
	clone.Steps = tfconfig.Block("", r.Steps...).Clone().Body
	return &clone
}
