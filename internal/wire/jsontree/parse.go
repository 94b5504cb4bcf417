package jsontree

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Limits on what is read.
const (
	// MaxDepth is the deepest nesting in what users write.
	MaxDepth = 100
	// MaxValues bounds a request. A value takes two bytes to write and a hundred to hold, so a size alone bounds too little.
	MaxValues = 250_000
	// maxOwnDepth leaves room for the lists and operations that wrap a document at MaxDepth.
	maxOwnDepth = 2 * MaxDepth
)

// SyntaxError says where and why text is not JSON. Problem is worded as
// Google's front end words it.
type SyntaxError struct {
	Offset  int
	Problem string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%s (at byte %d)", e.Problem, e.Offset) }

// Parse reads one JSON value. Like Google's front end it also takes trailing
// commas, single quotes and bare keys, which encoding/json refuses.
func Parse(text []byte) (Value, error) { return parse(string(text), MaxDepth, math.MaxInt) }

// ParseRequest is Parse for a request, which holds at most MaxValues values.
func ParseRequest(text []byte) (Value, error) { return parse(string(text), MaxDepth, MaxValues) }

// ParseOwn is Parse for what the emulator printed itself.
func ParseOwn(text []byte) (Value, error) { return parse(string(text), maxOwnDepth, math.MaxInt) }

func parse(text string, maxDepth, maxValues int) (Value, error) {
	p := parser{text: text, maxDepth: maxDepth, maxValues: maxValues}
	if !utf8.ValidString(text) {
		p.at = firstInvalid(p.text)
		return Value{}, p.fail("Encountered non UTF-8 code points.")
	}
	value, err := p.value(0)
	if err != nil {
		return Value{}, err
	}
	if p.skipSpace(); p.at < len(p.text) {
		return Value{}, p.fail("Parsing terminated before end of input.")
	}
	return value, nil
}

// MustParse is ParseOwn for text that can only be malformed through a bug.
func MustParse(text string) Value {
	value, err := parse(text, maxOwnDepth, math.MaxInt)
	if err != nil {
		panic(fmt.Sprintf("jsontree: %v in %.1000s", err, text))
	}
	return value
}

func firstInvalid(text string) int {
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return 0
}

type parser struct {
	text                string
	at, values          int
	maxDepth, maxValues int
}

func (p *parser) fail(problem string) error { return &SyntaxError{p.at, problem} }

func (p *parser) expected(what string) error {
	if p.at >= len(p.text) {
		return p.fail("Unexpected end of string. Expected " + what + ".")
	}
	return p.fail("Expected " + what + ".")
}

// skipSpace returns the next byte that is not white space, or 0 at the end.
func (p *parser) skipSpace() byte {
	for ; p.at < len(p.text); p.at++ {
		if c := p.text[p.at]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (p *parser) take(c byte) bool {
	if p.skipSpace() != c {
		return false
	}
	p.at++
	return true
}

func (p *parser) value(depth int) (Value, error) {
	c := p.skipSpace()
	p.values++
	switch {
	case p.values > p.maxValues:
		return Value{}, p.fail(fmt.Sprintf("The emulator takes at most %d values in one request.", p.maxValues))
	case (c == '{' || c == '[') && depth >= p.maxDepth:
		return Value{}, p.fail(fmt.Sprintf("Message too deep. Max recursion depth of %d reached.", p.maxDepth))
	case p.take('{'):
		return p.object(depth + 1)
	case p.take('['):
		return p.array(depth + 1)
	case c == '"' || c == '\'':
		text, err := p.quoted()
		return Text(text), err
	default:
		return p.literal()
	}
}

func (p *parser) literal() (Value, error) {
	start := p.at
	word := p.word()
	switch {
	case word == "true" || word == "false":
		return Value{Kind: Bool, Text: word}, nil
	case word == "null":
		return Value{Kind: Null}, nil
	case json.Valid([]byte(word)): // no other word is JSON
		return Value{Kind: Number, Text: word}, nil
	case word == "":
		return Value{}, p.expected("a value")
	default:
		p.at = start
		return Value{}, p.fail("Unexpected token.")
	}
}

func (p *parser) word() string {
	start := p.at
	for ; p.at < len(p.text); p.at++ {
		c := p.text[p.at]
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && strings.IndexByte("0123456789_$+-.", c) < 0 {
			break
		}
	}
	return p.text[start:p.at]
}

func (p *parser) object(depth int) (Value, error) {
	var members []Member
	for !p.take('}') {
		key, err := p.key()
		if err != nil {
			return Value{}, err
		}
		if !p.take(':') {
			return Value{}, p.expected(": between key:value pair")
		}
		value, err := p.value(depth)
		if err != nil {
			return Value{}, err
		}
		members = append(members, Member{key, value})
		if !p.take(',') && p.skipSpace() != '}' {
			return Value{}, p.expected(", or } after key:value pair")
		}
	}
	return Record(members...), nil
}

func (p *parser) key() (string, error) {
	if c := p.skipSpace(); c == '"' || c == '\'' {
		return p.quoted()
	}
	if word := p.word(); word != "" {
		return word, nil
	}
	return "", p.expected("an object key or }")
}

func (p *parser) array(depth int) (Value, error) {
	var items []Value
	for !p.take(']') {
		item, err := p.value(depth)
		if err != nil {
			return Value{}, err
		}
		items = append(items, item)
		if !p.take(',') && p.skipSpace() != ']' {
			return Value{}, p.expected(", or ] after array value")
		}
	}
	return List(items...), nil
}

func (p *parser) quoted() (string, error) {
	quote := p.text[p.at]
	p.at++
	var unescaped []byte
	for start := p.at; p.at < len(p.text); {
		switch p.text[p.at] {
		case quote:
			tail := p.text[start:p.at]
			p.at++
			if unescaped == nil {
				return tail, nil
			}
			return string(unescaped) + tail, nil
		case '\\':
			unescaped = append(unescaped, p.text[start:p.at]...)
			r, err := p.escape()
			if err != nil {
				return "", err
			}
			unescaped, start = utf8.AppendRune(unescaped, r), p.at
		default:
			p.at++
		}
	}
	return "", p.fail("Closing quote expected in string.")
}

func (p *parser) escape() (rune, error) {
	if r, ok := p.codeUnit(); ok {
		if !utf16.IsSurrogate(r) {
			return r, nil
		}
		low, _ := p.codeUnit()
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			return 0, p.fail("Invalid unicode code point.")
		}
		return r, nil
	}
	r, size := utf8.DecodeRuneInString(p.text[p.at+1:])
	if size == 0 || r == 'u' {
		return 0, p.fail("Invalid escape sequence.")
	}
	p.at += 1 + size
	if i := strings.IndexRune("bfnrtv", r); i >= 0 {
		return rune("\b\f\n\r\t\v"[i]), nil
	}
	return r, nil
}

// codeUnit reads a \uXXXX escape if one comes next.
func (p *parser) codeUnit() (rune, bool) {
	digits, found := strings.CutPrefix(p.text[p.at:], `\u`)
	if !found || len(digits) < 4 {
		return 0, false
	}
	unit, err := strconv.ParseUint(digits[:4], 16, 16)
	if err != nil {
		return 0, false
	}
	p.at += len(`\uXXXX`)
	return rune(unit), true
}
