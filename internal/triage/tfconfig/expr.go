package tfconfig

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// NotShown is the expression for a value that the text hides or garbles. Like any undefined name, it is to be filled in.
const NotShown = "not_shown"

// Parse reads an expression; nil if it is none.
func Parse(source string) hclsyntax.Expression {
	expr, diagnostics := hclsyntax.ParseExpression([]byte(source+"\n"), "", hcl.InitialPos) // a heredoc needs the line's end
	if diagnostics.HasErrors() {
		return nil
	}
	return expr
}

// Source returns the part of an expression's source that a part of its tree came from.
func Source(source string, part hclsyntax.Node) string {
	return string(part.Range().SliceBytes([]byte(source)))
}

// Quote returns a string as an expression, in which nothing is interpolated.
func Quote(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

// Unquote returns the text of a plain string, and whether the expression is one.
func Unquote(source string) (string, bool) {
	if template, ok := Parse(source).(*hclsyntax.TemplateExpr); ok && !slices.ContainsFunc(template.Parts, isComputed) {
		value, diagnostics := template.Value(nil)
		if !diagnostics.HasErrors() && value.Type() == cty.String {
			return value.AsString(), true
		}
	}
	return "", false
}

func isComputed(part hclsyntax.Expression) bool {
	if template, ok := part.(*hclsyntax.TemplateExpr); ok {
		return slices.ContainsFunc(template.Parts, isComputed)
	}
	_, isLiteral := part.(*hclsyntax.LiteralValueExpr)
	return !isLiteral
}

// Entries returns the entries of an object that is written out, as attributes.
func Entries(source string) (entries []*Node, isObject bool) {
	if !strings.HasPrefix(source, "{") {
		return nil, false
	}
	object, isObject := Parse(source).(*hclsyntax.ObjectConsExpr)
	if !isObject {
		return nil, false
	}
	for _, item := range object.Items {
		key := hcl.ExprAsKeyword(item.KeyExpr)
		if key == "" {
			if key, isObject = Unquote(Source(source, item.KeyExpr)); !isObject {
				return nil, false
			}
		}
		entries = append(entries, Attribute(key, Source(source, item.ValueExpr)))
	}
	return entries, true
}

// AsBlock returns the entries of an object as a block; an empty one for any other expression.
func AsBlock(source string) *Node {
	entries, _ := Entries(source)
	return Block("", entries...)
}

// Object writes attributes as an object. A block among them becomes an object too.
func Object(entries []*Node) string {
	if len(entries) == 0 {
		return "{}"
	}
	lines := []string{"{"}
	for _, entry := range entries {
		key, value := entry.Name, entry.Expr
		if !hclsyntax.ValidIdentifier(key) || key == "for" {
			key = Quote(key)
		}
		if entry.IsBlock() {
			value = Object(entry.Body)
		}
		lines = append(lines, key+" = "+value)
	}
	return strings.Join(append(lines, "}"), "\n")
}

// Items returns the items of a list that is written out.
func Items(source string) (items []string, isList bool) {
	list, isList := Parse(source).(*hclsyntax.TupleConsExpr)
	if !isList {
		return nil, false
	}
	for _, item := range list.Exprs {
		items = append(items, Source(source, item))
	}
	return items, true
}

// List writes expressions as a list.
func List(items ...string) string { return "[" + strings.Join(items, ", ") + "]" }

// Same reports whether two expressions are written alike, but for spaces and quotation marks.
func Same(a, b string) bool {
	plain := strings.NewReplacer(" ", "", "\n", "", "\t", "", `"`, "", ",", "")
	return plain.Replace(a) == plain.Replace(b)
}
