package scenario

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// spot is a block of a resource in which a fragment could stand.
type spot struct {
	path  []string
	known int // how many of the fragment's names the schema has there
	hints int
}

func known(nodes []*tfconfig.Node, shape *tfconfig.Shape) (count int) {
	for _, node := range nodes {
		name := node.Key()
		if !node.IsDynamic() {
			name = shape.Spelling(name)
		}
		if field := shape.Field(name); field != nil && !field.ReadOnly {
			count += 1 + known(node.Content().Body, field)
		}
	}
	return count
}

// bestSpot picks the block that knows most of a fragment. Among equals it takes one that the resource
// has or the report names, and then the shallowest. The resource may be nil.
func bestSpot(fragment *tfconfig.Node, shape *tfconfig.Shape, resource *tfconfig.Node, mentions func(block string) int) (best spot) {
	var visit func(path []string, block *tfconfig.Shape)
	visit = func(path []string, block *tfconfig.Shape) {
		s := spot{path: path, known: known(fragment.Body, block)}
		if own := resource.Get(path...); own != nil {
			s.hints++
			for _, node := range fragment.Body {
				if own.Get(node.Key()) != nil {
					s.hints += 2
				}
			}
		}
		if len(path) > 0 && mentions != nil {
			s.hints += mentions(path[len(path)-1])
		}
		if s.known > 0 && cmp.Or(s.known-best.known, s.hints-best.hints, len(best.path)-len(path), preference(path)-preference(best.path)) > 0 {
			best = s
		}
		for _, name := range block.Names() {
			if field := block.Field(name); field.IsBlock() && !field.ReadOnly {
				visit(append(slices.Clip(path), name), field)
			}
		}
	}
	if shape != nil {
		visit(nil, shape)
	}
	return best
}

// mentions weighs a block's name: more in the words right before a fragment than elsewhere.
func (b *builder) mentions(lead string) func(string) int {
	return func(block string) int {
		switch {
		case strings.Contains(lead, block):
			return 2
		case b.Names(block) && strings.Contains(block, "_") && block != "node_pool":
			return 1
		}
		return 0
	}
}

// preference favours the block that people mean when several have the same fields.
func preference(path []string) int {
	return len(slices.DeleteFunc(slices.Clone(path), func(name string) bool {
		return name != "node_config" && name != "cluster_config" && name != "worker_config"
	}))
}

func (b *builder) placed(kind, name string, path []string, fragment *tfconfig.Node) *tfconfig.Node {
	resource := tfconfig.Resource(kind, name)
	resource.Partial = true
	resource.Reach(path...).Body = fragment.Clone().Body
	resource.Conform(b.shapes[kind])
	return tfconfig.Block("", resource)
}

// placeOn returns a fragment as an excerpt of one of a configuration's resources; nil if it fits none.
func (b *builder) placeOn(config, fragment *tfconfig.Node, lead string) *tfconfig.Node {
	var best spot
	var owner *tfconfig.Node
	for _, resource := range config.Resources() {
		s := bestSpot(fragment, b.shapes[resource.Type()], resource, b.mentions(lead))
		if IsSubject(resource.Type()) && s.known > 0 && cmp.Or(s.known-best.known, s.hints-best.hints) > 0 {
			best, owner = s, resource
		}
	}
	if best.hints < 2 {
		if excerpt := placeInMap(config, fragment); excerpt != nil {
			return excerpt
		}
	}
	if owner == nil || 2*best.known < len(fragment.Body) {
		return nil
	}
	return b.placed(owner.Type(), owner.Labels[1], best.path, fragment)
}

// placeInMap serves a fragment that holds entries of a map, such as one label.
func placeInMap(config, fragment *tfconfig.Node) *tfconfig.Node {
	for _, resource := range config.Resources() {
		for path, node := range resource.All() {
			entries, _ := tfconfig.Entries(node.Expr)
			if !slices.ContainsFunc(entries, func(entry *tfconfig.Node) bool { return fragment.Get(entry.Name) != nil }) {
				continue
			}
			excerpt := &tfconfig.Node{Name: "resource", Labels: resource.Labels, Partial: true}
			excerpt.Reach(path[:len(path)-1]...).Set(&tfconfig.Node{Name: node.Name, Expr: tfconfig.Object(fragment.Body), Partial: true})
			return tfconfig.Block("", excerpt)
		}
	}
	return nil
}

// placeLike puts the other side of a diff where one side was placed.
func (b *builder) placeLike(placed, side, otherSide *tfconfig.Node) *tfconfig.Node {
	resource := placed.Body[0]
	var path []string
	for block := resource; len(block.Body) == 1 && side.Get(block.Body[0].Key()) == nil && block.Body[0].Partial; {
		if block = block.Body[0]; !block.IsBlock() {
			other := placed.Clone()
			other.Body[0].Get(append(path, block.Name)...).Expr = tfconfig.Object(otherSide.Body)
			return other
		}
		path = append(path, block.Key())
	}
	return b.placed(resource.Type(), resource.Labels[1], path, otherSide)
}

// wrap puts a fragment in each resource that the report names and that it fits, or else in the one that it fits best.
func (b *builder) wrap(fragment *tfconfig.Node, lead string) (configs []*tfconfig.Node) {
	spots := map[string]spot{}
	for kind, shape := range b.shapes {
		if s := bestSpot(fragment, shape, nil, b.mentions(lead)); IsSubject(kind) && s.known > 0 && 2*s.known >= len(fragment.Body) {
			spots[kind] = s
		}
	}
	kinds := slices.SortedFunc(maps.Keys(spots), func(x, y string) int {
		return cmp.Or(spots[y].known-spots[x].known, b.hint(y)-b.hint(x), len(spots[x].path)-len(spots[y].path), len(x)-len(y), strings.Compare(x, y))
	})
	named := slices.DeleteFunc(slices.Clone(kinds), func(kind string) bool { return !b.Names(kind) })
	isTelling := slices.ContainsFunc(fragment.Body, func(n *tfconfig.Node) bool { return n.IsBlock() || strings.Contains(n.Name, "_") })
	switch {
	case len(named) > 0:
		kinds = slices.DeleteFunc(slices.Clone(named), func(kind string) bool { return spots[kind].known < spots[named[0]].known })
	case isTelling && len(kinds) > 0:
		kinds = kinds[:1]
	default:
		return nil
	}
	for _, kind := range kinds {
		configs = append(configs, b.placed(kind, "example", spots[kind].path, fragment))
	}
	return configs
}

// hint says whether the report speaks of a resource type's service.
func (b *builder) hint(kind string) int {
	if strings.Contains(kind, "dataproc") == b.Quotes("dataproc") {
		return 1
	}
	return 0
}
