package complete

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/triage/scenario"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// site is where a value stands.
type site struct {
	owner    *tfconfig.Node // the resource
	path     []string       // in it; the last is the attribute
	typ      cty.Type
	required bool            // a value must be found
	inText   bool            // it is a part of a string
	bound    map[string]bool // each, count and iterators that have values here
}

func (at site) name() string { return at.up(0) }

func (at site) up(levels int) string {
	if levels >= len(at.path) {
		return ""
	}
	return at.path[len(at.path)-1-levels]
}

func (at site) down(name string) site {
	at.path = append(slices.Clip(at.path), name)
	return at
}

func (at site) binding(name string) site {
	at.bound = maps.Collect(maps.All(at.bound))
	at.bound[name] = true
	return at
}

// settleRepetition makes one instance of a resource whose count or for_each is not known.
func (s *step) settleRepetition(resource *tfconfig.Node) {
	if count := resource.Get("count"); count != nil && !s.isKnown(count, site{owner: resource}) {
		count.Expr = "1"
	}
	if each := resource.Get("for_each"); each != nil && !s.isKnown(each, site{owner: resource}) {
		resource.Remove(each)
	}
}

func (s *step) resource(resource *tfconfig.Node) {
	at, shape := site{owner: resource}, s.shapes[resource.Type()]
	var meta []*tfconfig.Node
	resource.Body = slices.DeleteFunc(resource.Body, func(node *tfconfig.Node) bool {
		switch node.Name {
		case "count", "for_each":
			at, meta = at.binding(strings.TrimPrefix(node.Name, "for_")), append(meta, node)
		case "depends_on":
			if s.dependencies(node) {
				meta = append(meta, node)
			}
		case "lifecycle":
			if lifecycle(node, shape) {
				meta = append(meta, node)
			}
		case "provisioner", "connection":
			s.notes.add(neverRun, "the "+strings.Join(append(node.Labels, node.Name), " "))
		case "provider", "timeouts":
		default:
			return false
		}
		return true
	})
	// What names the resource's place comes first, as other values are made to match it.
	for _, name := range []string{"project", "region", "location", "zone"} {
		if node := resource.Get(name); node != nil && !node.IsBlock() && shape.Field(name) != nil && !s.attribute(node, shape.Field(name), at) {
			resource.Remove(node)
		}
	}
	s.block(resource, shape, at)
	s.addCompanions(resource)
	resource.Body = append(resource.Body, meta...)
}

func (s *step) dependencies(node *tfconfig.Node) (remain bool) {
	items, _ := tfconfig.Items(node.Expr)
	var kept []string
	for _, item := range items {
		if address := strings.Trim(item, `"`); s.resources.Get(address) != nil {
			kept = append(kept, address)
		}
	}
	node.Expr = tfconfig.List(kept...)
	return len(kept) > 0
}

func lifecycle(block *tfconfig.Node, shape *tfconfig.Shape) (remains bool) {
	block.Body = slices.DeleteFunc(block.Body, func(node *tfconfig.Node) bool {
		if items, isList := tfconfig.Items(node.Expr); isList {
			node.Expr = tfconfig.List(slices.DeleteFunc(items, func(item string) bool {
				path, diagnostics := hclsyntax.ParseTraversalAbs([]byte(strings.Trim(item, `"`)), "", hcl.InitialPos)
				return diagnostics.HasErrors() || shape.Field(path.RootName()) == nil
			})...)
		} else if !slices.Contains([]string{"all", "true", "false"}, node.Expr) {
			return true
		}
		return !slices.Contains(lifecycleArguments, node.Name)
	})
	return len(block.Body) > 0
}

// block completes a block's content, and reports whether the block stays. One that we emptied does not: an empty block is a value.
func (s *step) block(block *tfconfig.Node, shape *tfconfig.Shape, at site) (stays bool) {
	wasEmpty, seen := len(block.Body) == 0 && !block.Partial, map[string]bool{}
	block.Body = slices.DeleteFunc(block.Body, func(node *tfconfig.Node) bool {
		field := shape.Field(node.Key())
		isRepeat := seen[node.Key()] && !node.IsBlock()
		seen[node.Key()] = true
		return isRepeat || !s.member(node, field, at)
	})
	if len(block.Body) == 0 && !wasEmpty && !shape.Required && len(at.path) > 0 && !s.report.Names(at.name()) {
		return false
	}
	s.addRequired(block, shape, at)
	return true
}

func (s *step) member(node *tfconfig.Node, field *tfconfig.Shape, at site) (stays bool) {
	inner := at.down(node.Key())
	switch {
	case field == nil || node.IsBlock() && !field.IsBlock():
		return s.keepsUnknown(node, inner)
	case node.IsDynamic():
		return s.dynamic(node, field, inner)
	case node.IsBlock():
		node.Labels = nil
		return s.block(node, field, inner)
	case field.IsBlock() && !field.TakesList, field.IsBlock() && !s.isKnown(node, at): // a block as a value that is not shown
		node.Expr, node.Partial = "", true
		s.notes.add(notGiven, node.Name)
		return s.block(node, field, inner) && len(node.Body) > 0
	}
	return s.attribute(node, field, at)
}

// keepsUnknown deals with an argument that this release does not have. It stays where the report is about just that.
func (s *step) keepsUnknown(node *tfconfig.Node, at site) bool {
	if s.report.Quotes(`"`+node.Key()+`" is not expected`) || s.report.Quotes(`"`+node.Key()+`" are not expected`) {
		if node.Name, node.Labels, node.Body = node.Key(), nil, nil; !node.IsBlock() {
			node.Expr = "null"
		}
		return isName(node.Name) && len(at.path) > 0 && node.Name != "provisioner"
	}
	if node.Origin != tfconfig.MadeUp && scenario.IsSubject(at.owner.Type()) {
		s.miss("%s has no %s in this release", at.owner.Type(), strings.Join(at.path, "."))
	}
	return false
}

// dynamic keeps a dynamic block whose for_each is known. Any other becomes one block if the report speaks of it, and else none.
func (s *step) dynamic(node *tfconfig.Node, field *tfconfig.Shape, at site) (stays bool) {
	var each *tfconfig.Node
	content, iterator := node.Content(), node.Key()
	for _, argument := range node.Body {
		switch {
		case argument.Name == "for_each" && !argument.IsBlock():
			each = argument
		case argument.Name == "iterator" && isName(argument.Expr):
			iterator = argument.Expr
		}
	}
	if content == node {
		return false
	}
	if each != nil && s.isKnown(each, at) {
		node.Body = []*tfconfig.Node{each, tfconfig.Attribute("iterator", iterator), content}
		if iterator == node.Key() {
			node.Body = slices.Delete(node.Body, 1, 2)
		}
		return s.block(content, field, at.binding(iterator))
	}
	isNamed := s.report.Names(node.Key()) || field.Required
	for _, inner := range content.All() {
		isNamed = isNamed || strings.Contains(inner.Key(), "_") && s.report.Names(inner.Key())
	}
	if !isNamed {
		s.notes.add(notGiven, node.Key())
		return false
	}
	*node = tfconfig.Node{Name: node.Key(), Body: content.Body, Partial: content.Partial, Origin: tfconfig.MadeUpValue}
	return s.block(node, field, at)
}

// attribute completes a value, and reports whether the attribute has one.
func (s *step) attribute(node *tfconfig.Node, field *tfconfig.Shape, at site) bool {
	at = at.down(node.Name)
	at.typ, at.required = field.Type, field.Required
	source, origin := s.rewrite(node.Expr, at)
	if source == "" {
		if s.notes.add(notGiven, node.Name); s.report.Names(node.Name) && scenario.IsSubject(at.owner.Type()) {
			s.miss("the report speaks of %s, and does not give its value", node.Name)
		}
		return false
	}
	node.Expr, node.Origin = source, max(node.Origin, origin)
	return true
}

// isKnown completes a value that must not be made up as a whole, and reports whether the report gives it.
func (s *step) isKnown(node *tfconfig.Node, at site) bool {
	expr := tfconfig.Parse(node.Expr)
	if at.path, at.typ = nil, cty.DynamicPseudoType; expr == nil {
		return false
	}
	source, _ := s.rewrite(node.Expr, at)
	if source == "" || len(expr.Variables()) > 0 && len(tfconfig.Parse(source).Variables()) == 0 {
		return false
	}
	node.Expr = source
	return true
}

func (s *step) addRequired(block *tfconfig.Node, shape *tfconfig.Shape, at site) {
	for _, name := range shape.Names() {
		field := shape.Field(name)
		if !field.Required || block.Get(name) != nil || s.report.Quotes("insufficient "+name+" blocks") || s.report.Quotes(`argument "`+name+`" is required`) {
			continue
		}
		node := &tfconfig.Node{Name: name, Origin: tfconfig.MadeUp}
		if inner := at.down(name); field.IsBlock() {
			s.addRequired(node, field, inner)
		} else {
			inner.typ, inner.required = field.Type, true
			node.Expr = s.suitable(inner, "")
			if block.Origin != tfconfig.MadeUp {
				s.notes.add(added, name+" = "+node.Expr)
			}
		}
		block.Body, block.Partial = slices.Insert(block.Body, 0, node), true
	}
}
