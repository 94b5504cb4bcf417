package sweep

import (
	_ "embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Hints are valid values and needed siblings. hints.hcl describes the format.
type Hints struct{ values, needs []hint }

// hint is an entry. The items of values have no names.
type hint struct {
	pattern []string
	items   []*tfconfig.Node
}

//go:embed hints.hcl
var hintsFile []byte

var ownHints = sync.OnceValue(func() *Hints {
	hints, err := ParseHints("hints.hcl", hintsFile)
	if err != nil {
		panic(err)
	}
	return hints
})

// ParseHints reads a file of hints.
func ParseHints(name string, text []byte) (*Hints, error) {
	file, diagnostics := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	content, diagnostics := file.Body.Content(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "values"}, {Name: "needs"}}})
	if diagnostics.HasErrors() {
		return nil, diagnostics
	}
	hints := &Hints{}
	for section, attribute := range content.Attributes {
		if _, diagnostics := attribute.Expr.Value(nil); diagnostics.HasErrors() { // only constants, so no hint reads a file
			return nil, diagnostics
		}
		entries, isMap := tfconfig.Entries(string(attribute.Expr.Range().SliceBytes(text)))
		if !isMap {
			return nil, fmt.Errorf("%s: %s must be a map whose keys are names or quoted paths", attribute.NameRange, section)
		}
		for _, entry := range entries {
			if err := hints.add(section, entry); err != nil {
				return nil, fmt.Errorf("%s: %s of %q: %w", name, section, entry.Name, err)
			}
		}
	}
	return hints, nil
}

func (h *Hints) add(section string, entry *tfconfig.Node) error {
	if _, err := path.Match(entry.Name, ""); err != nil {
		return err
	}
	added := hint{pattern: strings.Split(entry.Name, ".")}
	if section == "needs" {
		if added.items, _ = tfconfig.Entries(entry.Expr); len(added.items) == 0 {
			return fmt.Errorf("want a map such as { machine_type = %q }", "n2-standard-4")
		}
		h.needs = append(h.needs, added)
		return nil
	}
	values, _ := tfconfig.Items(entry.Expr)
	if len(values) == 0 {
		return fmt.Errorf("want a list such as [%q, %q]", "pd-ssd", "pd-balanced")
	}
	for _, value := range values {
		added.items = append(added.items, tfconfig.Attribute("", value))
	}
	h.values = append(h.values, added)
	return nil
}

// fits reports whether a place's type and path end in the pattern.
func (h hint) fits(at place) bool {
	names := append([]string{at.kind}, at.path...)
	return len(names) >= len(h.pattern) && slices.EqualFunc(h.pattern, names[len(names)-len(h.pattern):], func(pattern, name string) bool {
		matches, _ := path.Match(pattern, name) // add has checked it
		return matches
	})
}

func (h hint) isVague() bool { return strings.Contains(h.pattern[len(h.pattern)-1], "*") }

// hintedValues returns the values of the hints that name an attribute, the longest pattern's first, and of those that only match its name's form.
func (s *sweep) hintedValues(at place) (named, vague []string) {
	for _, hints := range s.hints {
		fitting := slices.DeleteFunc(slices.Clone(hints.values), func(h hint) bool { return !h.fits(at) })
		slices.SortStableFunc(fitting, func(a, b hint) int { return len(b.pattern) - len(a.pattern) })
		for _, h := range fitting {
			for _, item := range h.items {
				if h.isVague() {
					vague = append(vague, item.Expr)
				} else {
					named = append(named, item.Expr)
				}
			}
		}
	}
	return named, vague
}

// hintedSiblings returns what a place needs beside it. Later ones win.
func (s *sweep) hintedSiblings(at place) (siblings []*tfconfig.Node) {
	for _, hints := range slices.Backward(s.hints) {
		for _, h := range hints.needs {
			if h.fits(at) {
				siblings = append(siblings, h.items...)
			}
		}
	}
	return siblings
}
