package pulumi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/wire/schema"
)

// The limits past which a value counts as not shown.
const (
	maxDepth = 40
	maxValue = 64 << 10
)

// parser turns literals into HCL expressions. Whatever would have to be run becomes an undefined name.
type parser struct {
	tokens []token
	at     int
	depth  int
	names  scope
}

// scope holds, as expressions, the values of a program's names and the addresses of its resources.
type scope map[string]string

func (p *parser) peek(ahead int) token {
	if p.at+ahead < len(p.tokens) {
		return p.tokens[p.at+ahead]
	}
	return token{}
}

func (p *parser) take(value string) bool {
	taken := p.peek(0).is(value)
	if taken {
		p.at++
	}
	return taken
}

// atEnd reports whether the next token is no part of the expression before it.
func (p *parser) atEnd() bool {
	next := p.peek(0)
	onNewLine := p.at > 0 && next.line > p.tokens[p.at-1].line
	return next.kind == end || next.kind == mark && strings.Contains(",;)]}", next.value) || onNewLine && (next.kind != mark || next.is("..."))
}

// skip passes over the rest of an expression.
func (p *parser) skip() {
	for open := 0; p.peek(0).kind != end && (open > 0 || !p.atEnd()); p.at++ {
		open += nesting(p.peek(0))
	}
}

func nesting(t token) int {
	switch {
	case t.is("("), t.is("["), t.is("{"):
		return 1
	case t.is(")"), t.is("]"), t.is("}"):
		return -1
	}
	return 0
}

func (p *parser) expression() string {
	value := p.term()
	for !p.atEnd() {
		switch {
		case p.take("!"):
		case p.take("as"):
			p.skip()
		case p.take("??") || p.take("||") || p.take("or"):
			if fallback := p.term(); strings.HasPrefix(value, "var.") {
				value = fallback
			}
		case strings.HasPrefix(value, `"`) && len(value) < maxValue && p.take("+"):
			value = `"${` + value + `}${` + p.term() + `}"`
		default:
			p.skip()
			return tfconfig.NotShown
		}
	}
	if len(value) > maxValue {
		return tfconfig.NotShown
	}
	return value
}

var constants = map[string]string{"true": "true", "True": "true", "false": "false", "False": "false", "null": "null", "None": "null", "undefined": "null"}

func (p *parser) term() string {
	first := p.peek(0)
	if p.depth++; p.depth > maxDepth || first.kind == end || nesting(first) < 0 {
		p.depth--
		p.skip()
		return tfconfig.NotShown
	}
	defer func() { p.depth-- }()
	switch p.at++; {
	case first.kind == number:
		return first.value
	case first.kind == text:
		return p.names.quote(first)
	case first.is("{"):
		return tfconfig.Object(p.members("}"))
	case first.is("["):
		var items []string
		for _, item := range p.members("]") {
			items = append(items, item.Expr)
		}
		return tfconfig.List(items...)
	case constants[first.value] != "":
		return constants[first.value]
	case first.is("new"), first.is("await"):
		return p.term()
	case first.kind == word:
		p.at--
		return p.named()
	}
	p.at--
	if nesting(first) == 0 {
		p.at++
	}
	p.skip()
	return tfconfig.NotShown
}

func (p *parser) dottedName() (parts []string) {
	for p.peek(0).kind == word {
		parts, p.at = append(parts, p.peek(0).value), p.at+1
		if p.peek(1).kind != word || !p.take(".") && !p.take("?.") {
			break
		}
	}
	return parts
}

// named reads a name, a tagged template or a call.
func (p *parser) named() string {
	parts := p.dottedName()
	last := parts[len(parts)-1]
	if last == "interpolate" && p.peek(0).kind == text {
		return p.term()
	}
	if !p.take("(") {
		return p.names.resolve(parts)
	}
	arguments := p.members(")")
	switch {
	case strings.HasSuffix(last, "Args") || strings.HasSuffix(last, "Dict") || last == "dict":
		return tfconfig.Object(keywords(arguments))
	case len(arguments) > 0 && len(parts) > 1 && (strings.HasPrefix(last, "get") || strings.HasPrefix(last, "require")):
		if key, isText := tfconfig.Unquote(arguments[0].Expr); isText && len(arguments) == 1 {
			return undefined(key) // a setting of the stack
		}
	}
	return tfconfig.NotShown
}

// members reads what stands between brackets. An entry with no key has no name.
func (p *parser) members(closer string) (entries []*tfconfig.Node) {
	for !p.take(closer) {
		start, key, next := p.at, p.peek(0), p.peek(1)
		switch {
		case key.kind == end || nesting(key) < 0:
			return entries
		case p.take(",") || p.take(";"):
		case p.take("...") || p.take("**") || p.take("…"):
			if !p.atEnd() {
				spread, _ := tfconfig.Entries(p.expression())
				entries = append(entries, spread...)
			}
		case key.kind != mark && (next.is(":") || next.is("=")):
			p.at += 2
			entries = append(entries, tfconfig.Attribute(key.value, p.expression()))
		case closer == "}" && key.kind == word && (next.is(",") || next.is("}")):
			entries = append(entries, tfconfig.Attribute(key.value, p.expression()))
		case closer == "}":
			p.expression()
		default:
			entries = append(entries, tfconfig.Attribute("", p.expression()))
		}
		p.at = max(p.at, start+1)
	}
	return entries
}

// keywords returns the named arguments of a call, and the entries of an object among the others.
func keywords(arguments []*tfconfig.Node) (entries []*tfconfig.Node) {
	for _, argument := range arguments {
		inner, isObject := tfconfig.Entries(argument.Expr)
		switch {
		case isObject && (argument.Name == "" || argument.Name == "args"):
			return append(entries, inner...) // the next object holds the resource's options
		case argument.Name != "":
			entries = append(entries, argument)
		}
	}
	return entries
}

var notInName = lazy.Regexp(`\W+`)

func identifier(name string) string {
	name = strings.Trim(notInName().ReplaceAllString(name, "_"), "_")
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	if name = strings.TrimLeft(schema.SnakeCase(name), "_0123456789"); name == "" {
		return "value"
	}
	return name
}

func undefined(name string) string { return "var." + identifier(name) }

func (s scope) resolve(parts []string) string {
	value, defined := s[parts[0]]
	if !defined {
		return undefined(strings.Join(parts, "_"))
	}
	for _, part := range parts[1:] {
		entries, isObject := tfconfig.Entries(value)
		switch i := slices.IndexFunc(entries, func(entry *tfconfig.Node) bool { return entry.Name == part }); {
		case i >= 0:
			value = entries[i].Expr
		case !isObject && strings.HasPrefix(value, "google_"):
			value += "." + identifier(part)
		default:
			return undefined(strings.Join(parts, "_"))
		}
	}
	return value
}

var (
	interpolation = lazy.Regexp(`\$?\{([^{}]*)\}`)
	yamlReference = lazy.Regexp(`\$\{([^{}]*)\}`)
)

func (s scope) quote(t token) string {
	content, err := strconv.Unquote(`"` + t.value + `"`)
	if err != nil {
		content = t.value
	}
	if !t.templated {
		return tfconfig.Quote(content)
	}
	return s.template(content, interpolation().FindAllStringSubmatchIndex(content, -1))
}

// template writes a string with references at the given places.
func (s scope) template(content string, places [][]int) string {
	var out strings.Builder
	inner := func(plain string) string { quoted := tfconfig.Quote(plain); return quoted[1 : len(quoted)-1] }
	done := 0
	for _, place := range places {
		value := s.resolve(strings.Split(strings.TrimSpace(content[place[2]:place[3]]), "."))
		if place[1]-place[0] == len(content) {
			return value
		}
		if out.WriteString(inner(content[done:place[0]]) + "${" + value + "}"); out.Len() > maxValue {
			return tfconfig.NotShown
		}
		done = place[1]
	}
	return `"` + out.String() + inner(content[done:]) + `"`
}
