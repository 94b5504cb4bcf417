package paste

import (
	"strconv"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// expression reads a scalar, a name or a call. Source code is never run: sums
// of strings and products of numbers are worked out, and the rest becomes a
// variable without a value.
func (p *literal) expression() jsontree.Value {
	start := p.rest
	value := p.term()
	for p.damage == nil {
		switch c := p.skipInLine(); {
		case value.Kind == jsontree.String && (c == '"' || c == '\'') && !quotedKey().MatchString(head(p.rest)):
			value.Text += p.quoted()
		case value.Kind == jsontree.String && c == 0 && p.stringContinues():
			p.skip()
			value.Text += p.quoted()
		case value.Kind == jsontree.String && c == '+':
			p.rest = p.rest[1:]
			p.skip()
			value.Text = p.variables.embedded(value) + p.variables.embedded(p.term())
		case value.Kind == jsontree.Number && c == '*' && !strings.HasPrefix(p.rest, masked):
			p.rest = p.rest[1:]
			if p.skip(); !p.multiply(&value) {
				return p.opaque(start)
			}
		case c == '.' && !strings.HasPrefix(p.rest, "..") || c == '[' || c == '%' || c == '+' ||
			strings.HasPrefix(p.rest, "if ") || strings.HasPrefix(p.rest, "or ") || strings.HasPrefix(p.rest, "||"):
			return p.opaque(start)
		default:
			return value
		}
		if len(value.Text) > maxJoined {
			p.fail(false, "a string is joined of more than %d KiB", maxJoined>>10)
		}
	}
	return value
}

// maxJoined keeps the joining of strings, which copies them, from taking long.
const maxJoined = 64 << 10

// stringContinues reports whether the next line goes on with a string, as Python and proto text allow.
func (p *literal) stringContinues() bool {
	if p.lines == nil {
		return false
	}
	next, _, _ := p.lines.peek()
	text := strings.TrimSpace(head(next.text))
	return p.depth > 1 && text != "" && (text[0] == '"' || text[0] == '\'') && !quotedKey().MatchString(text)
}

// multiply reads the next factor, and reports whether the product is a whole number that fits.
func (p *literal) multiply(value *jsontree.Value) bool {
	factor := p.term()
	a, badFirst := strconv.ParseInt(value.Text, 10, 64)
	b, badSecond := strconv.ParseInt(factor.Text, 10, 64)
	*value = jsontree.Int(a * b)
	return factor.Kind == jsontree.Number && badFirst == nil && badSecond == nil && (a == 0 || a*b/a == b)
}

// opaque passes over the rest of an expression, and returns the expression as a variable.
func (p *literal) opaque(start string) jsontree.Value {
	end := 0
	for open := 0; end < len(p.rest); end++ {
		c := p.rest[end]
		switch c {
		case '(', '[', '{':
			open++
		case ')', ']', '}':
			open--
		}
		if open < 0 || open == 0 && c == ',' {
			break
		}
	}
	if p.rest = p.rest[end:]; strings.HasSuffix(start, p.rest) {
		start = start[:len(start)-len(p.rest)]
	}
	return p.variables.unknown(strings.Clone(strings.TrimSpace(head(start))))
}

func (p *literal) term() jsontree.Value {
	if p.startsString() {
		return jsontree.Text(p.quoted())
	}
	start := p.rest
	word := p.word()
	switch word {
	case "":
		p.unexpected("a value")
		return jsontree.Value{}
	case "true", "True", "false", "False":
		return jsontree.Flag(strings.EqualFold(word, "true"))
	case "null", "None", "undefined":
		return jsontree.Value{Kind: jsontree.Null}
	}
	if word[0] <= '9' && word[0] != '$' {
		if number, err := jsontree.Parse([]byte(strings.ReplaceAll(strings.TrimSuffix(word, "L"), "_", ""))); err == nil {
			return number
		}
	}
	if !strings.HasPrefix(p.rest, "(") {
		return p.variables.value(word)
	}
	p.rest = p.rest[1:]
	if made := p.call(word); made.Exists() {
		return made
	}
	return p.opaque(start)
}

var keyword = lazy.Regexp(`^(\w+)\s*=\s*`)

// call reads a constructor's keyword arguments as an object. Any other call has no value.
func (p *literal) call(function string) jsontree.Value {
	p.descend()
	object, unnamed := jsontree.Record(), 0
	for p.damage == nil && !p.take(")") {
		if m := keyword().FindStringSubmatch(head(p.rest)); m != nil {
			p.rest = p.rest[len(m[0]):]
			object.Members = append(object.Members, jsontree.Member{Key: strings.Clone(m[1]), Value: p.value()})
		} else if argument := p.value(); argument.Kind == jsontree.Object && len(object.Members) == 0 {
			object.Members = append(object.Members, argument.Members...)
		} else {
			unnamed++
		}
		if !p.take(",") && p.skip() != ')' {
			p.unexpected("a comma")
		}
	}
	p.depth--
	switch name := function[strings.LastIndexByte(function, '.')+1:]; {
	case unnamed > 0:
		return jsontree.Value{}
	case name == "timedelta":
		return timedelta(object)
	case name != "dict" && name == strings.ToLower(name):
		return jsontree.Value{}
	default:
		return object
	}
}

// timedelta returns the duration of Python's keyword arguments; nothing if one is not known.
func timedelta(arguments jsontree.Value) jsontree.Value {
	const day = 24 * time.Hour
	units := map[string]time.Duration{
		"weeks": 7 * day, "days": day, "hours": time.Hour, "minutes": time.Minute, "seconds": time.Second,
		"milliseconds": time.Millisecond, "microseconds": time.Microsecond,
	}
	var seconds float64
	for _, m := range arguments.Members {
		count, err := strconv.ParseFloat(m.Value.Text, 64)
		if err != nil || m.Value.Kind != jsontree.Number || units[m.Key] == 0 {
			return jsontree.Value{}
		}
		seconds += count * units[m.Key].Seconds()
	}
	return jsontree.Text(strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(seconds, 'f', 6, 64), "0"), ".") + "s")
}
