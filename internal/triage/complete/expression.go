package complete

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// rewrite returns an expression in which all is defined and harmless; "" if the attribute is better left unset.
func (s *step) rewrite(source string, at site) (string, tfconfig.Origin) {
	source = tfconfig.VariableUse().ReplaceAllStringFunc(source, func(reference string) string {
		if name := "var_" + strings.TrimPrefix(reference, "var."); s.locals[name] != nil {
			return "local." + name
		}
		return reference
	})
	expr := tfconfig.Parse(source)
	if expr == nil {
		source, expr = tfconfig.NotShown, tfconfig.Parse(tfconfig.NotShown)
	}
	r := &rewriter{step: s, source: source}
	result := r.rewrite(expr, at)
	if result != "" && tfconfig.Parse(result) == nil {
		result = r.fill(expr, at)
	}
	return result, r.origin
}

// rewriter works on one expression.
type rewriter struct {
	*step
	source string
	origin tfconfig.Origin
}

func (r *rewriter) text(expr hclsyntax.Expression) string { return tfconfig.Source(r.source, expr) }

// Functions whose arguments are of the kind of their result, and those that make one string of others.
var (
	passing = strings.Fields("merge concat toset tolist tomap distinct compact sort setunion lower upper trimspace tostring tonumber tobool sensitive nonsensitive")
	joining = strings.Fields("format replace trimsuffix trimprefix")
)

func (r *rewriter) rewrite(expr hclsyntax.Expression, at site) string {
	if plain, isText := tfconfig.Unquote(r.text(expr)); isText {
		return r.withoutPlaceholder(plain, expr, at)
	}
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		if inner := r.rewrite(e.Expression, at); inner != "" {
			return "(" + inner + ")"
		}
		return ""
	case *hclsyntax.TemplateWrapExpr:
		return r.rewrite(e.Wrapped, at)
	case *hclsyntax.TupleConsExpr:
		return r.list(e, at)
	case *hclsyntax.ObjectConsExpr:
		return r.object(e, at)
	}
	if r.isDefined(expr, at) {
		return r.text(expr)
	}
	switch e := expr.(type) {
	case *hclsyntax.TemplateExpr:
		isPlace := (at.name() == "location" || at.name() == "zone") && strings.Contains(r.text(e), "region}-")
		if !strings.Contains(r.text(e), "%{") && (isPlace || !r.hasWholeValue(at)) {
			return r.template(e, at)
		}
	case *hclsyntax.ConditionalExpr:
		return r.conditional(e, at)
	case *hclsyntax.FunctionCallExpr:
		return r.call(e, at)
	}
	return r.fill(expr, at)
}

func (r *rewriter) isDefined(expr hclsyntax.Expression, at site) bool {
	if name := forbiddenCall(expr); name != "" {
		r.notes.add(neverRun, "the function "+name)
		return false
	}
	if _, isReference := expr.(*hclsyntax.ScopeTraversalExpr); !isReference {
		at.path, at.typ, at.required, at.inText = nil, cty.DynamicPseudoType, false, false
	}
	return !slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool { return !r.defines(reference, at) })
}

// namesIn returns the names of a reference, less its indexes.
func namesIn(reference hcl.Traversal) []string {
	names := []string{reference.RootName()}
	for _, step := range reference[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			names = append(names, step.Name)
		case hcl.TraverseIndex:
			if step.Key.Type() == cty.String {
				names = append(names, step.Key.AsString())
			}
		}
	}
	return names
}

func (r *rewriter) defines(reference hcl.Traversal, at site) bool {
	names := namesIn(reference)
	if at.bound[names[0]] || len(names) == 1 {
		return at.bound[names[0]]
	}
	switch names[0] {
	case "var":
		if d := r.variables[names[1]]; d != nil && !r.isPlaceholder(d, at) {
			d.state = 2
			return true
		}
		return false
	case "local":
		d := r.locals[names[1]]
		if len(reference) > 2 {
			at.path, at.typ, at.required, at.inText = nil, cty.DynamicPseudoType, false, false
		}
		if d != nil && d.state == 0 {
			d.state, at.bound = 1, nil
			d.node.Expr, d.origin = r.step.rewrite(d.node.Expr, at)
			d.state = 2
		}
		if d != nil && len(reference) == 2 {
			r.origin = max(r.origin, d.origin)
		}
		return d != nil && d.state == 2 && d.node.Expr != ""
	}
	resource := r.resources.Get(names[0] + "." + names[1])
	isIndexed := len(reference) == 2 || len(reference) > 2 && !isAttribute(reference[2])
	return resource != nil && resource != at.owner && (!isIndexed || resource.Get("count") != nil || resource.Get("for_each") != nil || len(reference) == 2 && !strings.Contains(r.source, "["))
}

func isAttribute(step hcl.Traverser) bool {
	_, ok := step.(hcl.TraverseAttr)
	return ok
}

func elementOf(at site) site {
	if at.required = false; at.typ.IsCollectionType() {
		at.typ = at.typ.ElementType()
	} else {
		at.typ = cty.DynamicPseudoType
	}
	return at
}

func (r *rewriter) list(e *hclsyntax.TupleConsExpr, at site) string {
	var items []string
	isSame := true
	for _, item := range e.Exprs {
		inner := elementOf(at)
		if inner.typ.IsObjectType() {
			inner.typ = cty.DynamicPseudoType
		}
		rewritten := r.rewrite(item, inner)
		if isSame = isSame && rewritten == r.text(item); rewritten != "" {
			items = append(items, rewritten)
		}
	}
	switch {
	case isSame:
		return r.text(e)
	case len(items) == 0:
		return r.fill(e, at)
	}
	return tfconfig.List(items...)
}

func (r *rewriter) object(e *hclsyntax.ObjectConsExpr, at site) string {
	var entries []string
	isSame := true
	for _, item := range e.Items {
		inner := elementOf(at)
		if inner.required = true; at.typ.IsMapType() {
			inner.inText = true
		} else {
			inner = inner.down(strings.Trim(r.text(item.KeyExpr), `"`))
		}
		key := r.text(item.KeyExpr)
		if !r.isDefined(item.KeyExpr, at) {
			key, r.origin = `"example"`, max(r.origin, tfconfig.MadeUpValue)
		}
		before := r.origin
		value := r.rewrite(item.ValueExpr, inner)
		if at.typ.IsMapType() && key == r.text(item.KeyExpr) {
			r.origin = max(before, min(r.origin, tfconfig.StandsIn)) // the keys are the report's, and any text does as a value
		}
		isSame = isSame && key == r.text(item.KeyExpr) && value == r.text(item.ValueExpr)
		entries = append(entries, key+" = "+cmp.Or(value, "null"))
	}
	if isSame {
		return r.text(e)
	}
	return "{\n" + strings.Join(entries, "\n") + "\n}"
}

func (r *rewriter) template(e *hclsyntax.TemplateExpr, at site) string {
	at.typ, at.required, at.inText = cty.String, true, true
	result := ""
	for _, part := range e.Parts {
		var source string
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok && literal.Val.Type() == cty.String {
			source = tfconfig.Quote(literal.Val.AsString())
		} else {
			source = r.rewrite(part, at)
		}
		if plain, isText := tfconfig.Unquote(source); isText {
			result += strings.TrimSuffix(tfconfig.Quote(plain)[1:], `"`)
		} else {
			result += "${" + source + "}"
		}
	}
	return `"` + result + `"`
}

func isNothing(source string) bool {
	return slices.Contains([]string{"null", `""`, "[]", "{}", "0", "false"}, source)
}

// conditional takes the branch that has a value, where the condition is not known.
func (r *rewriter) conditional(e *hclsyntax.ConditionalExpr, at site) string {
	if r.isDefined(e.Condition, at) {
		whenTrue, whenFalse := r.rewrite(e.TrueResult, at), r.rewrite(e.FalseResult, at)
		return r.text(e.Condition) + " ? " + cmp.Or(whenTrue, "null") + " : " + cmp.Or(whenFalse, "null")
	}
	if at.path == nil {
		return ""
	}
	r.origin = max(r.origin, tfconfig.MadeUpValue)
	taken := e.TrueResult
	if isNothing(r.text(taken)) {
		taken = e.FalseResult
	}
	if isNothing(r.text(e.TrueResult)) != isNothing(r.text(e.FalseResult)) && !at.required && !r.isNamed(at) {
		return ""
	}
	return r.rewrite(taken, at)
}

func (r *rewriter) call(e *hclsyntax.FunctionCallExpr, at site) string {
	switch {
	case len(e.Args) == 0 || e.ExpandFinal:
	case e.Name == "lookup" && len(e.Args) == 3 && at.path != nil, e.Name == "try" && at.path != nil, e.Name == "coalesce" && at.path != nil:
		// The fallback is the one value that the report gives.
		if fallback := e.Args[len(e.Args)-1]; r.text(fallback) != "null" && (r.text(fallback) != `""` || !at.required) {
			return r.rewrite(fallback, at)
		}
	case slices.Contains(passing, e.Name), slices.Contains(joining, e.Name) && !r.hasWholeValue(at):
		if slices.Contains(joining, e.Name) {
			at.typ, at.required, at.inText = cty.String, true, true
		}
		var arguments []string
		for _, argument := range e.Args {
			if rewritten := r.rewrite(argument, at); rewritten != "" {
				arguments = append(arguments, rewritten)
			}
		}
		if len(arguments) > 0 {
			return e.Name + "(" + strings.Join(arguments, ", ") + ")"
		}
	}
	return r.fill(e, at)
}

func hasCall(expr hclsyntax.Expression) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(part hclsyntax.Node) hcl.Diagnostics {
		_, isCall := part.(*hclsyntax.FunctionCallExpr)
		found = found || isCall
		return nil
	})
	return found
}

var loop = lazy.Regexp(`\bfor\b`)

// isType reports whether a variable's type is well formed, and has no default that is computed.
func isType(source string) bool {
	expr := tfconfig.Parse(source)
	if expr == nil || loop().MatchString(source) {
		return false
	}
	_, _, diagnostics := typeexpr.TypeConstraintWithDefaults(expr)
	return !diagnostics.HasErrors()
}

func isName(text string) bool { return hclsyntax.ValidIdentifier(text) }

var notInName = lazy.Regexp(`[^a-zA-Z0-9_-]+`)

func asName(text string) string {
	if isName(text) {
		return text
	}
	return "r_" + notInName().ReplaceAllString(text, "_")
}
