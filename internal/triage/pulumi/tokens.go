package pulumi

import (
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

type tokenKind int

const (
	end tokenKind = iota
	word
	number
	text
	mark
)

type token struct {
	kind      tokenKind
	value     string // a string's content, with its escapes
	templated bool   // a string in which braces hold expressions
	line      int    // from 0
}

func (t token) is(value string) bool { return t.kind != text && t.value == value }

// One grammar serves TypeScript and Python. The groups: what is skipped, a string's prefix, the string, a number, a name.
var tokenSyntax = lazy.Regexp(`^(?:(\s+|(?://|#)[^\n]*|(?s:/\*.*?(?:\*/|$)))|` +
	`([fr]?)((?s:""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`]*`" + `)|` +
	`(-?\d[\d_]*(?:\.\d+)?)|([A-Za-z_$][\w$]*)|\.\.\.|\*\*|\?\?|\|\||\?\.|=>|[=!]==?|(?s:.))`)

// longestToken keeps a quotation mark that is never closed from costing a search of the whole text.
const longestToken = 4 << 10

func tokenize(source string) (tokens []token) {
	for line := 0; source != ""; {
		m := tokenSyntax().FindStringSubmatch(source[:min(len(source), longestToken)])
		switch {
		case m[1] != "":
		case m[3] != "":
			quotes := 1
			if len(m[3]) >= 6 && strings.HasPrefix(m[3], `"""`) {
				quotes = 3
			}
			tokens = append(tokens, token{text, m[3][quotes : len(m[3])-quotes], m[2] == "f" || m[3][0] == '`', line})
		case m[4] != "":
			tokens = append(tokens, token{number, strings.ReplaceAll(m[4], "_", ""), false, line})
		case m[5] != "":
			tokens = append(tokens, token{word, m[5], false, line})
		default:
			tokens = append(tokens, token{mark, m[0], false, line})
		}
		source, line = source[len(m[0]):], line+strings.Count(m[0], "\n")
	}
	return tokens
}
