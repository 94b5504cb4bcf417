package scenario

import (
	"slices"

	"github.com/emulator/emulator/internal/triage/tfconfig"
)

func withKey(block *tfconfig.Node, key string) []*tfconfig.Node {
	return slices.DeleteFunc(slices.Clone(block.Content().Body), func(n *tfconfig.Node) bool { return n.Key() != key })
}

// replaceAll puts nodes in the place of all that have a key.
func replaceAll(block *tfconfig.Node, key string, nodes []*tfconfig.Node) {
	block = block.Content()
	hasKey := func(n *tfconfig.Node) bool { return n.Key() == key }
	place := slices.IndexFunc(block.Body, hasKey)
	if block.Body = slices.DeleteFunc(block.Body, hasKey); place < 0 {
		place = len(block.Body)
	}
	block.Body = slices.Insert(block.Body, place, tfconfig.Block("", nodes...).Clone().Body...)
}

// merge lays a later snippet over a block. A block that is shown again in full takes the place of the old one.
func merge(into, later *tfconfig.Node) {
	for _, node := range later.Content().Body {
		old, shown := withKey(into, node.Key()), withKey(later, node.Key())
		switch {
		case node.Origin == tfconfig.MadeUp:
		case len(old) == 1 && len(shown) == 1 && node.IsBlock() && old[0].IsBlock() && isExcerpt(node, old[0]):
			merge(old[0], node)
		case len(old) == 1 && later.Partial && !node.IsBlock() && node.Partial:
			old[0].Expr = mergedEntries(old[0].Expr, node.Expr)
		default:
			replaceAll(into, node.Key(), shown)
		}
	}
}

func isExcerpt(shown, old *tfconfig.Node) bool {
	repeated := 0
	for _, node := range old.Content().Body {
		if shown.Get(node.Key()) != nil {
			repeated++
		}
	}
	return shown.Partial || shown.Name == "locals" || 2*repeated < len(old.Content().Body) && len(shown.Body) > 0
}

func mergedEntries(old, later string) string {
	all := tfconfig.AsBlock(old)
	for _, entry := range tfconfig.AsBlock(later).Body {
		all.Set(entry)
	}
	return tfconfig.Object(all.Body)
}

// patched returns a configuration with the differences between two excerpts of it.
func patched(config, from, to *tfconfig.Node) *tfconfig.Node {
	config = config.Clone()
	patch(config, from, to)
	return config
}

func patch(block, from, to *tfconfig.Node) {
	for _, node := range slices.Concat(from.Content().Body, to.Content().Body) {
		key := node.Key()
		was, is, own := withKey(from, key), withKey(to, key), block.Get(key)
		switch {
		case tfconfig.Block("", was...).Print() == tfconfig.Block("", is...).Print():
		case len(was) == 1 && len(is) == 1 && own != nil && own.IsBlock() && was[0].IsBlock():
			patch(own, was[0], is[0])
		case own != nil && node.Partial && !node.IsBlock():
			own.Expr = patchedEntries(own.Expr, was, is)
		case node.Type() == "" || own != nil || len(was) == 0:
			replaceAll(block, key, is)
		}
	}
}

func patchedEntries(own string, was, is []*tfconfig.Node) string {
	entriesOf := func(side []*tfconfig.Node) *tfconfig.Node {
		if len(side) == 0 {
			return tfconfig.Block("")
		}
		return tfconfig.AsBlock(side[0].Expr)
	}
	return tfconfig.Object(patched(tfconfig.AsBlock(own), entriesOf(was), entriesOf(is)).Body)
}

// addressedAs gives a plan's resources the addresses that those of their types have in a configuration.
func addressedAs(plan, config *tfconfig.Node) *tfconfig.Node {
	plan = plan.Clone()
	for _, resource := range plan.Resources() {
		i := slices.IndexFunc(config.Resources(), func(own *tfconfig.Node) bool { return own.Type() == resource.Type() })
		if i >= 0 && config.Get(resource.Key()) == nil {
			resource.Labels = config.Resources()[i].Labels
		}
	}
	return plan
}
