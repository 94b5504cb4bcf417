package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// group sorts findings by their cause. In each group the one that shows it best comes first.
func (s *sweep) group(findings []finding) (groups [][]finding) {
	slices.SortStableFunc(findings, func(a, b finding) int {
		return slices.Compare(a.indirectness(), b.indirectness())
	})
	// A finding joins a better one of the same attribute, or of the same rule in the same feature, with as many steps.
	causes, byCause := map[string]string{}, map[string][]finding{}
	for _, f := range findings {
		cause := f.what()
		if (f.failure == nil || f.sign.Symptom == verdict.APIError) && !f.isEmptiedEntry() && !f.isLostBlock() {
			way := fmt.Sprint(len(f.steps), f.failure != nil)
			ofAttribute, ofRule := f.address()+way, f.sign.Rule+s.home(f)+way
			cause = cmp.Or(causes[ofAttribute], causes[ofRule], fmt.Sprint(cause, f.isClearing() && f.sign.Fault != trial.NoRequest, s.home(f)))
			if causes[ofAttribute] = cause; f.sign.Rule != "" && f.failure == nil {
				causes[ofRule] = cause
			}
		}
		byCause[cause] = append(byCause[cause], f)
	}
	for _, cause := range slices.Sorted(maps.Keys(byCause)) {
		groups = append(groups, byCause[cause])
	}
	return groups
}

// indirectness is least for a small case that is about the very attribute, and gives it a proper value.
func (f finding) indirectness() []int {
	count := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	size := 0
	for _, step := range f.steps {
		for range step.All() {
			size++
		}
	}
	distance := count(!slices.Equal(f.path, f.of.path))
	if f.sign.Symptom == verdict.Crash { // the outermost block that shows it has the least beside it
		distance = len(f.path)
	}
	return []int{count(f.isEmptyBlock()), distance, count(f.isClearing()), harms[f.sign.Symptom], size}
}

// isClearing reports whether a second step takes the attribute's value away.
func (f finding) isClearing() bool {
	value := f.sign.Configured
	return len(f.steps) > 1 && (!value.Exists() || saysNothing(value) || value.Text == "false")
}

// isEmptyBlock reports whether it takes a block with nothing in it to show this.
func (f finding) isEmptyBlock() bool {
	blocks := f.sign.Configured.Items
	holdsOnlyZeros := len(blocks) == 1 && blocks[0].Kind == jsontree.Object && !slices.ContainsFunc(blocks[0].Members, func(m jsontree.Member) bool {
		return !saysNothing(m.Value) && m.Value.Text != "false"
	})
	return (len(f.steps) == 1 || f.sign.Symptom == verdict.Crash) && (f.leavesEmptyBlock() || holdsOnlyZeros)
}

// isLostBlock reports whether a block with nothing in it is not read back, which is the same fault in every block of a resource.
func (f finding) isLostBlock() bool {
	return f.failure == nil && f.isEmptyBlock() && len(f.sign.Configured.Items) == 1
}

// isEmptiedEntry reports whether no plan shows that an entry of a map was given an empty value, which is the same fault in every map.
func (f finding) isEmptiedEntry() bool {
	entries := f.sign.Configured.Members
	return f.sign.IsUnplanned && f.sign.Changed && len(entries) == 1 && entries[0].Value.Text == ""
}

var particulars = lazy.Regexp(`"[^"]*"|'[^']*'|\S*[\d/]\S*`)

// what says what went wrong, without saying where.
func (f finding) what() string {
	switch s := f.sign; {
	case s.Symptom == verdict.Crash:
		return "panic " + f.failure.Panic.Function + " " + f.failure.Panic.Place
	case f.failure != nil:
		return "error " + particulars().ReplaceAllString(f.failure.Message, "")
	case f.isEmptiedEntry():
		return "emptied entry"
	case s.ByChange:
		return "replaced"
	case s.Fault == trial.NoRequest || s.Fault == trial.LeftOutOfUpdate:
		return "not updated"
	case f.isLostBlock():
		return fmt.Sprint("lost block", f.kind, f.isSure())
	case s.Fault == trial.LeftOut:
		return s.Provider
	default:
		return fmt.Sprint(s.Fault, s.Rule, s.Configured.Kind == jsontree.Bool)
	}
}

// mostInFeature is how many blocks a block may hold and still be one feature, and not a gathering of unrelated ones such as node_config.
const mostInFeature = 7

// home names the feature that an attribute is a part of: the outermost block that is one, else the attribute itself.
// The provider has one body of code for a resource's labels, for pools and for node_config, wherever they stand.
func (s *sweep) home(f finding) string {
	if f.attribute() == "labels" || f.attribute() == "resource_labels" {
		return "labels"
	}
	home := f.place
	for depth := len(f.path) - 1; depth > 0; depth-- {
		blocks := 0
		for _, field := range s.bench.Shapes[f.kind].Field(f.path[:depth]...).Fields {
			if field.IsBlock() {
				blocks++
			}
		}
		if blocks > mostInFeature || f.path[depth-1] == "node_pool" {
			break
		}
		home.path = f.path[:depth]
	}
	return sharedCode.Replace(home.address())
}

var sharedCode = strings.NewReplacer(
	"google_container_cluster.node_pool.", "google_container_node_pool.", "google_container_cluster.node_config.", "google_container_node_pool.node_config.",
)
