package paste

import (
	"fmt"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// masked is what CI systems print for a secret. When the secret is a JSON key, that hides every brace too.
const masked = "***"

// literal reads data written as JSON, as a Python or JavaScript literal, or as
// proto text. One grammar covers them all, and a repeated key stays repeated.
type literal struct {
	rest      string  // of the current line
	indent    int     // of the current line
	lines     *cursor // nil if there is only the one
	start     int     // the place of its first line in the window
	variables *variables

	depth     int
	damage    *damage
	unmasked  bool // braces were recovered from masks
	braceless bool // it is a row of fields
}

func (p *literal) fail(cut bool, format string, args ...any) {
	if p.damage == nil {
		p.damage = &damage{fmt.Sprintf(format, args...), cut, p.depth}
	}
}

func (p *literal) descend() {
	if p.depth++; p.depth > jsontree.MaxDepth {
		p.fail(false, "%s", tooDeep)
	}
}

func (p *literal) unexpected(wanted string) {
	switch rest := strings.TrimSpace(p.rest); {
	case p.lines != nil && p.lines.isFull():
		p.fail(false, "%s", tooLarge)
	case rest == "" || strings.HasPrefix(rest, "---") || strings.HasPrefix(rest, "=="):
		p.fail(true, unclosed)
	case elision().MatchString(head(rest)):
		p.fail(true, "%.20q stands for a part that was left out", rest)
	default:
		p.fail(false, "%.20q stands where %s belongs", rest, wanted)
	}
}

// skip moves past spaces, comments and line ends, and returns the next byte; 0 at the end.
func (p *literal) skip() byte {
	for p.damage == nil {
		if c := p.skipInLine(); c != 0 || p.lines == nil {
			return c
		}
		text, more := p.lines.nextText()
		if !more {
			break
		}
		p.rest, p.indent = text, indentOf(text)
	}
	return 0
}

func (p *literal) skipInLine() byte {
	for {
		switch p.rest = strings.TrimLeft(p.rest, " \t\r\n"); {
		case p.rest == "":
			return 0
		case p.rest[0] == '#' || strings.HasPrefix(p.rest, "//") || p.rest == `\`:
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case strings.HasPrefix(p.rest, "/*"):
			_, p.rest, _ = strings.Cut(p.rest, "*/")
		default:
			return p.rest[0]
		}
	}
}

func (p *literal) take(token string) (taken bool) {
	if p.skip() != 0 {
		p.rest, taken = strings.CutPrefix(p.rest, token)
	}
	return taken
}

func (p *literal) value() jsontree.Value {
	c := p.skip()
	switch {
	case c == 0 || strings.HasPrefix(p.rest, "...") || strings.HasPrefix(p.rest, "…"):
		p.unexpected("a value")
	case strings.HasPrefix(p.rest, masked):
		return p.mask()
	case strings.IndexByte("<${[%", c) >= 0 && unquotedPlaceholder().MatchString(head(p.rest)):
		return p.placeholder()
	case p.take("{"):
		return p.members("}")
	case p.take("<"):
		return p.members(">")
	case p.take("["):
		return jsontree.List(p.items("]")...)
	case p.take("("):
		items := p.items(")")
		if len(items) == 1 && items[0].Kind != jsontree.Object {
			return items[0] // brackets around a long string; where a list belongs, typing makes one
		}
		return jsontree.List(items...)
	default:
		return p.expression()
	}
	return jsontree.Value{}
}

var unquotedPlaceholder = lazy.Regexp(`^(?:<[\w .-]+>|<[\w.]+: \d+>|\$\{[^{}]+\}|\$\w+|\{\{[^{}]+\}\}|%\w+%|` +
	`\[(?i:redacted|hidden|removed)\])`)

func (p *literal) placeholder() jsontree.Value {
	text := unquotedPlaceholder().FindString(head(p.rest))
	if elision().MatchString(text) {
		p.unexpected("a value")
	}
	p.rest = p.rest[len(text):]
	if enum, _, isPythonEnum := strings.Cut(text[1:], ": "); isPythonEnum && text[0] == '<' {
		return jsontree.Text(enum)
	}
	return jsontree.Text(text)
}

// mask reads *** as an opening brace if members follow it, and else as a hidden value.
func (p *literal) mask() jsontree.Value {
	p.rest = strings.TrimLeft(p.rest, "*")
	following, deeper := p.rest, false
	if p.skipInLine() == 0 && p.lines != nil {
		next, _, _ := p.lines.peek()
		following, deeper = next.text, indentOf(next.text) > p.indent
	}
	switch following = head(strings.TrimSpace(following)); {
	case quotedKey().MatchString(following):
		p.unmasked = true
		return p.members("}")
	case deeper:
		p.unmasked = true
		return jsontree.List(p.items("]")...)
	default:
		return jsontree.Text(masked)
	}
}

var quotedKey = lazy.Regexp(`^["“'][^"”']*["”']\s*:`)

func (p *literal) closes(closer string) bool {
	if p.skip() == '*' && closer == "}" && p.take(masked) {
		p.unmasked = true
		return true
	}
	return p.take(closer)
}

func (p *literal) members(closer string) jsontree.Value {
	p.descend()
	object := jsontree.Record()
	for p.damage == nil && !p.closes(closer) {
		p.member(&object)
	}
	p.depth--
	return object
}

func (p *literal) member(object *jsontree.Value) {
	bare := !p.startsString()
	key, isKey := p.key()
	if c := p.skipInLine(); isKey && bare && (c == ',' || c == '}') && isIdentifier(key) {
		object.Members = append(object.Members, jsontree.Member{Key: key, Value: p.variables.value(key)}) // JavaScript's shorthand
	} else if isKey && (c == '{' || c == '<' || p.take(":")) {
		object.Members = append(object.Members, jsontree.Member{Key: key, Value: p.value()})
	} else {
		p.unexpected("a key and its value")
	}
	if c := p.skipInLine(); c == ',' || c == ';' || p.depth > 1 && p.skip() == ',' {
		p.rest = p.rest[1:]
	}
}

func (p *literal) key() (string, bool) {
	if strings.HasPrefix(p.rest, gcloudStart) {
		return "", false
	}
	if p.startsString() {
		return p.quoted(), p.damage == nil
	}
	word := p.word()
	if strings.Trim(word, ".") == "" {
		p.rest = word + p.rest
		return "", false
	}
	return word, true
}

func (p *literal) items(closer string) (items []jsontree.Value) {
	p.descend()
	for p.damage == nil && !p.take(closer) {
		if items = append(items, p.value()); p.take(",") {
			continue
		}
		if !p.take(closer) && !p.take(masked) {
			p.unexpected("a comma")
		}
		break
	}
	p.depth--
	return items
}

var fieldStart = lazy.Regexp(`^\s*(?:["“']?[a-z]\w*["”']?\s*:\s*\S|[a-z]\w*\s*[{<])`)

// fields reads members with no braces around them, as proto text has at the top.
// It stops at the end of the line that holds the last one.
func (p *literal) fields() jsontree.Value {
	p.braceless = true
	p.descend()
	object := jsontree.Record()
	for p.damage == nil {
		if p.skipInLine() == 0 {
			if p.lines.isFull() {
				p.fail(false, "%s", tooLarge)
			}
			if next, _, more := p.lines.peek(); !more || !fieldStart().MatchString(head(next.text)) {
				break
			}
		} else if !fieldStart().MatchString(head(p.rest)) {
			break
		}
		p.skip()
		p.member(&object)
	}
	p.depth--
	return object
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("_.-$", c) >= 0
}

func isIdentifier(text string) bool {
	return text != "" && (text[0] < '0' || text[0] > '9') && !strings.ContainsFunc(text, func(r rune) bool {
		return r > 'z' || r == '.' || r == '-' || !isWordByte(byte(r))
	})
}

func (p *literal) word() string {
	end := 0
	isExponentSign := func() bool { return end > 1 && p.rest[end-1:end+1] == "e+" && p.rest[0] <= '9' }
	for end < len(p.rest) && (isWordByte(p.rest[end]) || isExponentSign()) {
		end++
	}
	word := p.rest[:end]
	p.rest = p.rest[end:]
	return strings.Clone(word) // or the whole line would stay in memory
}
