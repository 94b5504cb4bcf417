package paste

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	curlyDouble = "“”„"
	curlySingle = "‘’"
)

// stringStart returns Python's prefix, if any, and the quotation mark that opens a string here.
func (p *literal) stringStart() (prefix string, quote rune) {
	text := p.rest
	if len(text) > 1 && strings.IndexByte("bufr", text[0]) >= 0 {
		prefix, text = text[:1], text[1:]
	}
	if quote, _ = utf8.DecodeRuneInString(text); !strings.ContainsRune("\"'`"+curlyDouble+curlySingle, quote) {
		return "", 0
	}
	return prefix, quote
}

func (p *literal) startsString() bool {
	_, quote := p.stringStart()
	return quote != 0
}

// quoted reads a string in any of the notations' quotation marks, curly ones too.
func (p *literal) quoted() string {
	prefix, quote := p.stringStart()
	p.rest = p.rest[len(prefix):]
	if triple := strings.Repeat(string(quote), 3); strings.HasPrefix(p.rest, triple) {
		return p.longString(triple)
	}
	p.rest = p.rest[utf8.RuneLen(quote):]
	var text []byte
	for curlyInside := false; p.rest != ""; {
		r, size := utf8.DecodeRuneInString(p.rest)
		if r == '\\' && prefix != "r" {
			text = p.escape(text)
			continue
		}
		if p.rest = p.rest[size:]; r == quote && r < utf8.RuneSelf || !curlyInside && closesLoosely(quote, r, p.rest) {
			if prefix == "f" || quote == '`' {
				return p.variables.interpolate(string(text))
			}
			return strings.ToValidUTF8(string(text), "?")
		}
		if r == '“' || r == '”' {
			curlyInside = r == '“'
		}
		text = utf8.AppendRune(text, r)
	}
	p.fail(true, "it ends inside a string")
	return string(text)
}

// closesLoosely reports whether a mark of the same family ends a string, which editors leave half converted.
func closesLoosely(opener, r rune, following string) bool {
	if r < utf8.RuneSelf && r != '"' && r != '\'' {
		return false
	}
	for _, family := range []string{`"` + curlyDouble, `'` + curlySingle} {
		if strings.ContainsRune(family, opener) && strings.ContainsRune(family, r) {
			next := strings.TrimLeft(following, " \t")
			return next == "" || strings.IndexByte(":,}])\n#", next[0]) >= 0 || opener >= utf8.RuneSelf && r == '”'
		}
	}
	return false
}

func (p *literal) longString(quotes string) string {
	var lines []string
	for text, more := p.rest[len(quotes):], true; more; {
		last, rest, closed := strings.Cut(text, quotes)
		if lines, p.rest = append(lines, last), rest; closed {
			return strings.Join(lines, "\n")
		}
		if more = p.lines != nil; more {
			text, more = p.lines.nextText()
		}
	}
	p.fail(true, "it ends inside a string")
	return ""
}

// escape reads one escape. Octal and \x ones are bytes, as proto text writes UTF-8.
func (p *literal) escape(text []byte) []byte {
	if first, found := p.codeUnit(); found {
		if utf16.IsSurrogate(first) {
			second, _ := p.codeUnit()
			first = utf16.DecodeRune(first, second)
		}
		return utf8.AppendRune(text, first)
	}
	r, multibyte, rest, err := strconv.UnquoteChar(p.rest, 0)
	switch {
	case err == nil && multibyte:
		text, p.rest = utf8.AppendRune(text, r), rest
	case err == nil:
		text, p.rest = append(text, byte(r)), rest
	default:
		r, size := utf8.DecodeRuneInString(p.rest[1:])
		if !strings.ContainsRune("\"'/`"+curlyDouble+curlySingle, r) {
			p.rest = p.rest[1:]
			return append(text, '\\')
		}
		if strings.ContainsRune(curlyDouble, r) {
			r = '"'
		}
		text, p.rest = utf8.AppendRune(text, r), p.rest[1+size:]
	}
	return text
}

func (p *literal) codeUnit() (rune, bool) {
	if len(p.rest) < len(`\uXXXX`) || !strings.HasPrefix(p.rest, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(p.rest[2:6], 16, 16)
	if err == nil {
		p.rest = p.rest[6:]
	}
	return rune(unit), err == nil
}
