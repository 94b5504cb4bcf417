package paste

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// goMap reads what Go's %v prints of nested maps. It has no quotes, so where a
// value ends follows from the message's fields and from Go's sorting of keys.
type goMap struct {
	rest   string
	depth  int
	damage *damage
	spaced []string // the keys whose values were taken to hold spaces
}

var (
	goKey = lazy.Regexp(`^[\w./-]+:`)
	// Dataproc's cluster properties are named file:key.
	prefixedKey = lazy.Regexp(`^[a-z][a-z0-9-]*:[A-Za-z_][\w.-]*:`)
)

func (p *goMap) fail(cut bool, problem string) {
	if p.damage == nil {
		p.damage = &damage{problem: problem, cut: cut}
	}
	p.rest = ""
}

func (p *goMap) open(opener string) (opened bool) {
	if p.rest, opened = strings.CutPrefix(p.rest, opener); opened {
		if p.depth++; p.depth > jsontree.MaxDepth {
			p.fail(false, tooDeep)
		}
	}
	return opened
}

// closed passes over a separator, and over the closing bracket if that comes next.
func (p *goMap) closed() (closed bool) {
	p.rest = strings.TrimLeft(p.rest, " ")
	if p.rest == "" || strings.HasPrefix(p.rest, "...") || strings.HasPrefix(p.rest, "…") {
		p.fail(true, unclosed)
		return true
	}
	if p.rest, closed = strings.CutPrefix(p.rest, "]"); closed {
		p.depth--
	}
	return closed
}

// object reads a message of a type, or the entries of a map field. Both may be unknown.
func (p *goMap) object(typ *schema.Message, entries *schema.Field) jsontree.Value {
	object := jsontree.Record()
	if !p.open("map[") {
		return object
	}
	for !p.closed() {
		key := keyAt(p.rest, entries)
		if key == "" {
			p.fail(false, fmt.Sprintf("%.20q stands where a key belongs", p.rest))
			break
		}
		p.rest = p.rest[len(key)+1:]
		f := typ.Field(key)
		if entries != nil {
			f = entries
		}
		value := p.value(f, entries != nil, func(rest string) bool { return startsMember(rest, key, typ, entries) })
		if value.Kind == jsontree.String && strings.Contains(value.Text, " ") && len(p.spaced) < maxNotes {
			p.spaced = append(p.spaced, key)
		}
		object.Members = append(object.Members, jsontree.Member{Key: key, Value: value})
	}
	return object
}

// startsMember reports whether the text after a space is the next member, and not more of a key's value.
func startsMember(text, key string, typ *schema.Message, entries *schema.Field) bool {
	next := keyAt(text, entries)
	switch after := text[len(next):]; {
	case next == "" || strings.HasPrefix(after, "://"):
		return false
	case typ == nil: // only metadata and properties hold free text
		return next > key || entries != nil && entries.Name != "metadata" && entries.Name != "properties"
	default:
		isText := typ.Field(key) != nil && typ.Field(key).Kind == protoreflect.StringKind
		return !isText || strings.HasPrefix(after, ":map[") || typ.Field(next) != nil && (next > key || key != "description")
	}
}

func keyAt(text string, entries *schema.Field) string {
	text = head(text)
	if entries != nil && entries.Name == "properties" {
		if key := prefixedKey().FindString(text); key != "" && !strings.HasPrefix(text[len(key):], "//") {
			return key[:len(key)-1]
		}
	}
	return strings.TrimSuffix(goKey().FindString(text), ":")
}

// value reads a field's value, or one element of it. A scalar ends where startsNext says that the next begins.
func (p *goMap) value(f *schema.Field, isElement bool, startsNext func(rest string) bool) jsontree.Value {
	isBlock := f == nil || f.Message() != nil && !restjson.IsScalar(f.Message())
	switch {
	case strings.HasPrefix(p.rest, "map[") && f != nil && f.Map && !isElement:
		return p.object(nil, f)
	case strings.HasPrefix(p.rest, "map["):
		return p.object(f.Message(), nil)
	case (isBlock || f.List && !isElement) && p.open("["):
		list := jsontree.List()
		for !p.closed() {
			list.Items = append(list.Items, p.value(f, true, func(string) bool { return true }))
		}
		return list
	}
	end := 0
	for open := 0; end < len(p.rest); end++ {
		c := p.rest[end]
		switch c {
		case '[':
			open++
		case ']':
			open--
		}
		if open < 0 || open == 0 && c == ' ' && startsNext(p.rest[end+1:]) {
			break
		}
	}
	text := p.rest[:end]
	if p.rest = p.rest[end:]; strings.HasSuffix(text, " ...") {
		p.fail(true, elided)
	}
	if text == "<nil>" {
		return jsontree.Value{Kind: jsontree.Null}
	}
	return jsontree.Text(text)
}
