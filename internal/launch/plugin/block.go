package plugin

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// block is the schema of a resource or of a block in it.
type block struct {
	typ        cty.Type
	attributes map[string]*tfjson.SchemaAttribute
	blocks     map[string]*block
}

func blockOf(schema *tfjson.SchemaBlock) *block {
	b, types := &block{attributes: schema.Attributes, blocks: map[string]*block{}}, map[string]cty.Type{}
	for name, attribute := range schema.Attributes {
		types[name] = attribute.AttributeType
	}
	for name, nested := range schema.NestedBlocks {
		b.blocks[name] = blockOf(nested.Block)
		switch types[name] = b.blocks[name].typ; nested.NestingMode {
		case tfjson.SchemaNestingModeList:
			types[name] = cty.List(types[name])
		case tfjson.SchemaNestingModeSet:
			types[name] = cty.Set(types[name])
		}
	}
	b.typ = cty.Object(types)
	return b
}

// gathered returns the value of some blocks of one name.
func gathered(typ cty.Type, items []cty.Value) cty.Value {
	switch {
	case typ.IsListType() && len(items) == 0:
		return cty.ListValEmpty(typ.ElementType())
	case typ.IsListType():
		return cty.ListVal(items)
	case typ.IsSetType() && len(items) == 0:
		return cty.SetValEmpty(typ.ElementType())
	case typ.IsSetType():
		return cty.SetVal(items)
	}
	return append(items, cty.NullVal(typ))[0]
}

// decode reads a body of constants, and passes over what the schema lacks, such as depends_on.
func (b *block) decode(body *hclsyntax.Body) (cty.Value, error) {
	values := map[string]cty.Value{}
	for name, typ := range b.typ.AttributeTypes() {
		var items []cty.Value
		for _, written := range body.Blocks {
			if written.Type == name {
				item, err := b.inner(name).decode(written.Body)
				if err != nil {
					return cty.NilVal, err
				}
				items = append(items, item)
			}
		}
		if values[name] = cty.NullVal(typ); items != nil || b.blocks[name] != nil {
			values[name] = gathered(typ, items)
		} else if attribute := body.Attributes[name]; attribute != nil {
			value, diagnostics := attribute.Expr.Value(nil)
			if diagnostics.HasErrors() {
				return cty.NilVal, diagnostics
			}
			var err error
			if values[name], err = convert.Convert(value, typ); err != nil {
				return cty.NilVal, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return cty.ObjectVal(values), nil
}

// inner returns a block's schema, also where it is a list of objects that is written as blocks.
func (b *block) inner(name string) *block {
	if b.blocks[name] != nil {
		return b.blocks[name]
	}
	return &block{typ: b.typ.AttributeType(name).ElementType()}
}

func itemsOf(value cty.Value) []cty.Value {
	if value.IsNull() {
		return nil
	}
	return value.AsValueSlice()
}

// settled gives a state that was read an empty list where a provider left blocks null, as Terraform does.
func (b *block) settled(state cty.Value) cty.Value {
	if state.IsNull() || len(b.blocks) == 0 {
		return state
	}
	values := state.AsValueMap()
	for name, inner := range b.blocks {
		if typ := values[name].Type(); !typ.IsObjectType() {
			items := itemsOf(values[name])
			for i := range items {
				items[i] = inner.settled(items[i])
			}
			values[name] = gathered(typ, items)
		}
	}
	return cty.ObjectVal(values)
}

// propose returns what Terraform asks a provider to plan: the configuration, with the prior values of what the provider may compute.
func (b *block) propose(prior, config cty.Value) cty.Value {
	if prior.IsNull() || config.IsNull() {
		return config
	}
	values := config.AsValueMap()
	for name, attribute := range b.attributes {
		if attribute.Computed && values[name].IsNull() {
			values[name] = prior.GetAttr(name)
		}
	}
	for name, inner := range b.blocks {
		typ := values[name].Type()
		if typ.IsObjectType() {
			values[name] = inner.propose(prior.GetAttr(name), values[name])
			continue
		}
		earlier, items := itemsOf(prior.GetAttr(name)), itemsOf(values[name])
		for i, item := range items {
			partner := i
			if typ.IsSetType() { // a set has no order, so an item's partner is one that it would leave as it is
				partner = slices.IndexFunc(earlier, func(old cty.Value) bool { return inner.propose(old, item).RawEquals(old) })
			}
			if partner >= 0 && partner < len(earlier) {
				items[i] = inner.propose(earlier[partner], item)
			}
		}
		values[name] = gathered(typ, items)
	}
	if len(values) == 0 {
		return config
	}
	return cty.ObjectVal(values)
}
