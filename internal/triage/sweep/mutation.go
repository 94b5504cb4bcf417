package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// mutation is one case: what is done to an attribute or a block, in one step or two.
type mutation struct {
	of    place
	steps []*created
}

func (m mutation) last() *created { return m.steps[len(m.steps)-1] }

func (m mutation) configs() (configs []config) {
	for _, step := range m.steps {
		configs = append(configs, step.config)
	}
	return configs
}

// left returns as much of the mutated path as the last step has, and the node at its end.
func (m mutation) left() ([]string, *tfconfig.Node) {
	path, subject := m.of.path, m.last().subject()
	for subject.Get(path...) == nil {
		path = path[:len(path)-1]
	}
	return path, subject.Get(path...)
}

// nothings are the values that a provider cannot tell from none.
var nothings = []string{`""`, "[]", "{}"}

// leavesEmptyBlock reports whether the case is about a block with nothing in it, or only with what says nothing.
func (m mutation) leavesEmptyBlock() bool {
	path, node := m.left()
	if !node.IsBlock() {
		node = m.last().subject().Get(path[:len(path)-1]...)
	}
	return len(node.Body) == 0 || len(node.Body) == 1 && slices.Contains(nothings, node.Body[0].Expr)
}

// String says in words what the case does.
func (m mutation) String() string {
	spell := func(c *created) string { return strings.Join(strings.Fields(c.valueAt(m.of.path)), " ") }
	name, first, value := m.of.attribute(), spell(m.steps[0]), spell(m.last())
	path, node := m.left()
	switch isCreate := len(m.steps) == 1; {
	case isCreate && value != "":
		return fmt.Sprintf("set %s = %s", name, value)
	case isCreate && len(node.Body) == 0:
		return "set " + strings.Join(path, ".") + " {}"
	case isCreate:
		return "leave out " + strings.Join(m.of.path[:len(path)+1], ".")
	case first == "":
		return fmt.Sprintf("add %s = %s later", name, value)
	case value != "":
		return fmt.Sprintf("change %s from %s to %s", name, first, value)
	case len(path) < len(m.of.path)-1:
		return fmt.Sprintf("remove %s = %s with its block", name, first)
	}
	return fmt.Sprintf("remove %s = %s", name, first)
}
