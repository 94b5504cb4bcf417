// Package tfconfig holds a Terraform configuration as a tree that can be read
// from broken text, edited and printed.
package tfconfig

import (
	"iter"
	"slices"
	"strings"
)

// Origin says how far a node is the report's own.
type Origin uint8

// The origins, from the report's own to the wholly made up.
const (
	Given       Origin = iota
	FromPlan           // a plan showed it, so the configuration may not have had it
	StandsIn           // the value is ours, in the form that the report's reference would have
	MadeUpValue        // the report sets the attribute and does not say to what
	MadeUp             // the report does not have it
)

// Node is an attribute or a block. A whole configuration is a block without a name.
type Node struct {
	Name   string
	Labels []string
	Expr   string // an attribute's value, as source; "" in a block
	Body   []*Node

	Origin  Origin
	Partial bool // the report shows only a part of the block
}

// Attribute returns a new attribute.
func Attribute(name, expr string) *Node { return &Node{Name: name, Expr: expr} }

// Block returns a new block.
func Block(name string, body ...*Node) *Node { return &Node{Name: name, Body: body} }

// Resource returns a new resource block.
func Resource(kind, name string, body ...*Node) *Node {
	return &Node{Name: "resource", Labels: []string{kind, name}, Body: body}
}

// IsBlock reports whether n is no attribute.
func (n *Node) IsBlock() bool { return n.Expr == "" }

// IsDynamic reports whether n is a dynamic block.
func (n *Node) IsDynamic() bool { return n.Name == "dynamic" && len(n.Labels) == 1 }

// Type returns a resource's type; "" for any other node.
func (n *Node) Type() string {
	if n.Name == "resource" && len(n.Labels) == 2 {
		return n.Labels[0]
	}
	return ""
}

// Key is what a node is known by: a resource's address, a dynamic block's label, or else its name and labels.
func (n *Node) Key() string {
	if n.Name == "resource" || n.IsDynamic() {
		return strings.Join(n.Labels, ".")
	}
	return strings.Join(append([]string{n.Name}, n.Labels...), ".")
}

// Content returns the block that holds n's attributes, which in a dynamic block is not n itself.
func (n *Node) Content() *Node {
	if n != nil && n.IsDynamic() {
		if i := slices.IndexFunc(n.Body, func(child *Node) bool { return child.Name == "content" }); i >= 0 {
			return n.Body[i]
		}
	}
	return n
}

// Get follows keys down from n, each time to the first node that has the key; nil if there is none.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		if n == nil {
			break
		}
		body := n.Content().Body
		if n = nil; len(body) > 0 {
			if i := slices.IndexFunc(body, func(child *Node) bool { return child.Key() == key }); i >= 0 {
				n = body[i]
			}
		}
	}
	return n
}

// Set puts a node in the place of the first one with its key, or else at the end.
func (n *Node) Set(child *Node) {
	if old := n.Get(child.Key()); old != nil {
		*old = *child
	} else {
		n.Content().Body = append(n.Content().Body, child)
	}
}

// Reach returns the block at a path, and makes the blocks that are missing on the way.
func (n *Node) Reach(path ...string) *Node {
	for _, key := range path {
		if n.Get(key) == nil {
			n.Set(&Node{Name: key, Partial: true})
		}
		n = n.Get(key)
	}
	return n
}

// Remove takes a node out of the tree, wherever it stands.
func (n *Node) Remove(target *Node) {
	n.Body = slices.DeleteFunc(n.Body, func(child *Node) bool { return child == target })
	for _, child := range n.Body {
		child.Remove(target)
	}
}

// Clone returns a copy that shares nothing with n.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Labels, clone.Body = slices.Clone(n.Labels), make([]*Node, len(n.Body))
	for i, child := range n.Body {
		clone.Body[i] = child.Clone()
	}
	return &clone
}

// All yields each node below n with its keys, parents first. It passes over a dynamic block's own arguments.
func (n *Node) All() iter.Seq2[[]string, *Node] {
	return func(yield func([]string, *Node) bool) { n.walk(nil, yield) }
}

func (n *Node) walk(path []string, yield func([]string, *Node) bool) bool {
	for _, child := range slices.Clone(n.Content().Body) {
		inner := append(slices.Clip(path), child.Key())
		if !yield(inner, child) || !child.walk(inner, yield) {
			return false
		}
	}
	return true
}

// Mark gives an origin to n and all below it, and returns n.
func (n *Node) Mark(origin Origin) *Node {
	n.Origin = origin
	for _, child := range n.Body {
		child.Mark(origin)
	}
	return n
}

// Resources returns the resource blocks in n.
func (n *Node) Resources() (resources []*Node) {
	for _, child := range n.Body {
		if child.Type() != "" {
			resources = append(resources, child)
		}
	}
	return resources
}
