package intent

import (
	"encoding/json"
	"maps"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// functions are those of Terraform's that the libraries have. A value that needs another is unknown.
var functions = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		"can": tryfunc.CanFunc, "try": tryfunc.TryFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
		"concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc, "distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc,
		"flatten": stdlib.FlattenFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc,
		"keys": stdlib.KeysFunc, "length": stdlib.LengthFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc, "max": stdlib.MaxFunc,
		"merge": stdlib.MergeFunc, "min": stdlib.MinFunc, "range": stdlib.RangeFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc,
		"split": stdlib.SplitFunc, "substr": stdlib.SubstrFunc, "upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
		"tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	}
})

// scope holds what the expressions of one module can name.
type scope struct {
	isPlanned bool
	names     map[string]cty.Value // var, each, count and iterators
	locals    map[string]hcl.Expression
	evaluated map[string]cty.Value       // the locals so far
	resources map[string]json.RawMessage // those without an index, by type and name
}

func (r *reader) newScope(blocks hclsyntax.Blocks, inputs map[string]cty.Value, module string) *scope {
	s := &scope{isPlanned: r.isPlanned, names: map[string]cty.Value{}, locals: map[string]hcl.Expression{}, evaluated: map[string]cty.Value{}, resources: map[string]json.RawMessage{}}
	variables := map[string]cty.Value{}
	for _, block := range blocks {
		switch {
		case block.Type == "variable" && len(block.Labels) == 1:
			variables[block.Labels[0]] = s.variable(block.Body, inputs[block.Labels[0]])
		case block.Type == "locals":
			for name, attribute := range block.Body.Attributes {
				s.locals[name] = attribute.Expr
			}
		}
	}
	s.names["var"] = cty.ObjectVal(variables)
	for _, instance := range r.state {
		if instance.Module == module && instance.Key == "" && !instance.IsData {
			s.resources[instance.Type+"."+instance.Name] = instance.Attributes
		}
	}
	return s
}

func (s *scope) variable(declaration *hclsyntax.Body, value cty.Value) cty.Value {
	fallback, typed := declaration.Attributes["default"], declaration.Attributes["type"]
	switch {
	case declaration.Attributes["sensitive"] != nil: // so that it is never printed
		return cty.DynamicVal
	case fallback != nil && (value == cty.NilVal || value.IsNull() && declaration.Attributes["nullable"] != nil):
		value = s.evaluate(fallback.Expr)
	case value == cty.NilVal:
		return cty.DynamicVal
	}
	if typed == nil {
		return value
	}
	typ, defaults, _ := typeexpr.TypeConstraintWithDefaults(typed.Expr)
	if defaults != nil && !value.IsNull() {
		value = defaults.Apply(value)
	}
	if converted, err := convert.Convert(value, typ); err == nil {
		return converted
	}
	return cty.DynamicVal
}

func (s *scope) evaluate(expr hcl.Expression) cty.Value {
	isKnown := true // try would take a function that we lack for a failure, and go on to its fallback
	_ = hclsyntax.VisitAll(expr.(hclsyntax.Node), func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			_, have := functions()[node.Name]
			isKnown = isKnown && have && s.isPlanned
		case *hclsyntax.ForExpr:
			isKnown = isKnown && s.isPlanned
		}
		return nil
	})
	if !isKnown {
		return cty.DynamicVal
	}
	value, diagnostics := expr.Value(&hcl.EvalContext{Variables: s.namedBy(expr), Functions: functions()})
	if diagnostics.HasErrors() || !s.isPlanned && !isSmall(value) {
		return cty.DynamicVal
	}
	return value
}

// isSmall stops a chain of locals in which each doubles the last.
func isSmall(value cty.Value) bool {
	room := 4096
	_ = cty.Walk(value, func(_ cty.Path, part cty.Value) (bool, error) {
		if room--; part.Type() == cty.String && part.IsKnown() && !part.IsNull() {
			room -= len(part.AsString())
		}
		return room > 0, nil
	})
	return room > 0
}

func (s *scope) namedBy(expr hcl.Expression) map[string]cty.Value {
	names, fields := maps.Clone(s.names), map[string]map[string]cty.Value{}
	for _, reference := range expr.Variables() {
		root := reference.RootName()
		if _, bound := s.names[root]; bound {
			continue
		}
		if len(reference) == 1 {
			names[root] = cty.DynamicVal
		} else if second, isName := reference[1].(hcl.TraverseAttr); isName {
			if fields[root] == nil {
				fields[root] = map[string]cty.Value{}
			}
			fields[root][second.Name] = s.member(root, second.Name)
		}
	}
	for root, members := range fields {
		names[root] = cty.ObjectVal(members)
	}
	return names
}

func (s *scope) member(root, name string) cty.Value {
	if root != "local" {
		return fromJSON(s.resources[root+"."+name])
	}
	if _, done := s.evaluated[name]; !done {
		if s.evaluated[name] = cty.DynamicVal; s.locals[name] != nil {
			s.evaluated[name] = s.evaluate(s.locals[name])
		}
	}
	return s.evaluated[name]
}

func fromJSON(text json.RawMessage) cty.Value {
	var value ctyjson.SimpleJSONValue
	if json.Unmarshal(text, &value) != nil || value.Value == cty.NilVal {
		return cty.DynamicVal
	}
	return value.Value
}

var unknown = jsontree.Value{Kind: jsontree.Null}

func toJSON(value cty.Value) jsontree.Value {
	switch typ := value.Type(); {
	case !value.IsKnown():
		return unknown
	case value.IsNull():
		return jsontree.Value{}
	case typ == cty.String:
		return jsontree.Text(value.AsString())
	case typ == cty.Bool:
		return jsontree.Flag(value.True())
	case typ == cty.Number:
		return jsontree.Value{Kind: jsontree.Number, Text: value.AsBigFloat().Text('g', 15)}
	case typ.IsMapType() || typ.IsObjectType():
		object := jsontree.Record()
		for key, item := range value.Elements() {
			object = object.With(key.AsString(), toJSON(item))
		}
		return object
	}
	list := jsontree.List()
	for _, item := range value.Elements() {
		if !item.IsNull() {
			list.Items = append(list.Items, toJSON(item))
		}
	}
	return list
}
