package tfconfig

import (
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/wire/schema"
)

// Shape is what the provider's schema says of a resource, a block or an attribute.
type Shape struct {
	Type        cty.Type          // of an attribute
	Fields      map[string]*Shape // of a block; nil for an attribute
	Description string
	Required    bool
	Computed    bool // where it is not set, it keeps what it has
	ReadOnly    bool
	Repeats     bool // several such blocks may stand together
	// TakesList marks a block that may also be written as a list of objects.
	TakesList bool
}

// Shapes are the resources' shapes, by type.
type Shapes map[string]*Shape

// ShapesOf converts a provider's schemas.
func ShapesOf(schemas map[string]*tfjson.SchemaBlock) Shapes {
	shapes := Shapes{}
	for name, block := range schemas {
		shapes[name] = blockShape(block)
	}
	return shapes
}

func blockShape(block *tfjson.SchemaBlock) *Shape {
	shape := &Shape{Fields: map[string]*Shape{}}
	for name, attribute := range block.Attributes {
		field := attributeShape(attribute.AttributeType)
		field.Required, field.ReadOnly = attribute.Required, name == "id" && !attribute.Required && attribute.Computed || !attribute.Required && !attribute.Optional
		field.Description, field.Computed = attribute.Description, attribute.Computed
		shape.Fields[name] = field
	}
	for name, nested := range block.NestedBlocks {
		field := blockShape(nested.Block)
		field.Required, field.Repeats = nested.MinItems > 0, nested.MaxItems != 1 && nested.NestingMode != tfjson.SchemaNestingModeSingle
		shape.Fields[name] = field
	}
	return shape
}

func attributeShape(typ cty.Type) *Shape {
	if typ == cty.NilType {
		typ = cty.DynamicPseudoType
	}
	shape := &Shape{Type: typ}
	if (typ.IsListType() || typ.IsSetType()) && typ.ElementType().IsObjectType() {
		shape.Fields, shape.Repeats, shape.TakesList = map[string]*Shape{}, true, true
		for name, inner := range typ.ElementType().AttributeTypes() {
			shape.Fields[name] = attributeShape(inner)
		}
	}
	return shape
}

// IsBlock reports whether s is no plain attribute.
func (s *Shape) IsBlock() bool { return s != nil && s.Fields != nil }

// Field follows names down from s; nil if the schema has no such field.
func (s *Shape) Field(path ...string) *Shape {
	for _, name := range path {
		if s != nil {
			s = s.Fields[name]
		}
	}
	return s
}

// Names returns the names of the fields, sorted.
func (s *Shape) Names() []string { return slices.Sorted(maps.Keys(s.Fields)) }

// Spelling returns the schema's name for one that may be spelt as Pulumi does; "" if it has none.
func (s *Shape) Spelling(name string) string {
	snake := schema.SnakeCase(name)
	for _, spelling := range []string{name, snake, strings.TrimSuffix(snake, "s"), strings.TrimSuffix(snake, "es"), strings.TrimSuffix(snake, "ies") + "y"} {
		if s.Field(spelling) != nil {
			return spelling
		}
	}
	return ""
}

// Conform respells a block's content as the schema has it. Terraform 0.11 and Pulumi write blocks
// as objects, the former also maps as blocks, and a plan lists what only the provider sets.
func (n *Node) Conform(shape *Shape) {
	var body []*Node
	for _, child := range n.Content().Body {
		if name := shape.Spelling(child.Name); name != "" {
			child.Name = name
		}
		switch field := shape.Field(child.Key()); {
		case field == nil:
			body = append(body, child)
		case field.ReadOnly:
			n.Partial = true
		case !field.IsBlock():
			if child.IsBlock() && !child.IsDynamic() {
				child.Expr, child.Body = Object(child.Body), nil
			}
			body = append(body, child)
		default:
			for _, block := range asBlocks(child, field) {
				block.Conform(field)
				body = append(body, block)
			}
		}
	}
	n.Content().Body = body
}

func asBlocks(n *Node, shape *Shape) (blocks []*Node) {
	items, isList := Items(n.Expr)
	if n.IsBlock() || shape.TakesList && len(items) == 0 {
		return []*Node{n}
	}
	if !isList {
		items = []string{n.Expr}
	}
	for _, item := range items {
		entries, isObject := Entries(item)
		if !isObject {
			return []*Node{n}
		}
		blocks = append(blocks, Block(n.Name, entries...).Mark(n.Origin))
	}
	return blocks
}
