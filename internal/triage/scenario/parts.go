package scenario

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// part is a snippet, sorted by what its statements are.
type part struct {
	issue.Snippet
	whole, before      *tfconfig.Node   // top-level blocks
	loose, looseBefore *tfconfig.Node   // what belongs inside some resource
	values             []*tfconfig.Node // other values for variables that have one
}

var topLevel = []string{"resource", "data", "variable", "locals", "module", "provider", "terraform", "output", "import", "moved"}

// divide sorts each snippet, and gathers what any candidate may need.
func (b *builder) divide() (parts []part) {
	variables := map[string]bool{}
	for _, s := range b.Snippets {
		for _, m := range tfconfig.VariableUse().FindAllStringSubmatch(s.Config.Print(), -1) {
			if !variables[m[1]] {
				variables[m[1]], b.variables = true, append(b.variables, m[1])
			}
		}
	}
	for _, s := range b.Snippets {
		p := part{Snippet: s}
		p.whole, p.loose = b.split(s.Config)
		p.before, p.looseBefore = b.split(s.Before)
		for _, block := range p.whole.Body {
			if s.Form != issue.Plan && !IsSubject(block.Type()) && (block.Name == "locals" || b.shared.Get(block.Key()) == nil) {
				b.shared.Body = append(b.shared.Body, block)
			}
		}
		parts = append(parts, p)
	}
	assigned := map[string]bool{}
	for i, p := range parts {
		if p.Form != issue.Configuration || !areValues(p, variables) {
			continue
		}
		for _, value := range p.loose.Body {
			if assigned[value.Name] || b.shared.Get("variable."+value.Name, "default") != nil && isLater(p.Lead) {
				parts[i].values = append(parts[i].values, value)
			} else if !value.IsBlock() {
				b.assign(b.shared, value.Name, value.Expr)
				for _, other := range parts {
					if other.whole.Get("variable."+value.Name) != nil {
						b.assign(other.whole, value.Name, value.Expr)
					}
				}
			}
			assigned[value.Name] = true
		}
		parts[i].loose = tfconfig.Block("")
	}
	return parts
}

func isLater(lead string) bool {
	return strings.Contains(lead, "then") || strings.Contains(lead, "chang")
}

func (b *builder) split(config *tfconfig.Node) (whole, loose *tfconfig.Node) {
	whole, loose = tfconfig.Block(""), tfconfig.Block("")
	if config == nil {
		return whole, loose
	}
	for _, node := range b.conformed(config).Body {
		switch {
		case node.IsBlock() && slices.Contains(topLevel, node.Name):
			if node.Name == "resource" && whole.Get(node.Key()) != nil && len(node.Body) > 0 {
				whole.Remove(whole.Get(node.Key()))
			}
			whole.Body = append(whole.Body, node)
		case node.Name != "lifecycle":
			loose.Body = append(loose.Body, node)
		}
	}
	return whole, loose
}

func (b *builder) conformed(config *tfconfig.Node) *tfconfig.Node {
	config = config.Clone()
	for _, resource := range config.Resources() {
		resource.Conform(b.shapes[resource.Type()])
	}
	return config
}

// areValues tells a tfvars file from a fragment.
func areValues(p part, variables map[string]bool) bool {
	matching := 0
	for _, node := range p.loose.Body {
		if node.IsBlock() || strings.Contains(node.Expr, "var.") {
			return false
		}
		if variables[node.Name] {
			matching++
		}
	}
	return matching > 0 && (2*matching >= len(p.loose.Body) || strings.Contains(p.Lead, "tfvars"))
}

// assign gives a variable a value, and keeps its type.
func (b *builder) assign(config *tfconfig.Node, name, value string) {
	key := "variable." + name
	if config.Get(key) == nil {
		variable := &tfconfig.Node{Name: "variable", Labels: []string{name}}
		if declared := b.shared.Get(key); declared != nil {
			variable = declared.Clone()
		}
		config.Body = append(config.Body, variable)
	}
	config.Get(key).Set(tfconfig.Attribute("default", value))
}

// withShared adds what the rest of the text defines and a step does not. What comes first counts.
func (b *builder) withShared(step *tfconfig.Node) *tfconfig.Node {
	step = step.Clone()
	text := step.Print() + b.shared.Print()
	for _, block := range b.shared.Body {
		isNeeded := block.Type() == "" || strings.Contains(text, block.Key())
		if isNeeded && (block.Name == "locals" || step.Get(block.Key()) == nil) {
			step.Body = append(step.Body, block.Clone())
		}
	}
	return step
}
