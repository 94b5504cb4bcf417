package jsontree

import (
	"slices"
	"strconv"
	"strings"
)

// Path leads to a value inside a tree. It is written a.b[0]["c.d"].
type Path []Step

// Step is one member or one item on a Path.
type Step struct {
	Key    string
	Index  int
	IsItem bool // Index counts, not Key
	Quoted bool // Key is a map key, which may hold any character
}

// ParsePath reads a path. What is not valid syntax is taken as part of a key,
// so a mistyped path leads nowhere rather than failing.
func ParsePath(text string) Path {
	var path Path
	for text != "" {
		step, rest := firstStep(text)
		path, text = append(path, step), strings.TrimPrefix(rest, ".")
	}
	return path
}

func firstStep(text string) (step Step, rest string) {
	if inside, bracketed := strings.CutPrefix(text, "["); bracketed {
		if quoted, err := strconv.QuotedPrefix(inside); err == nil {
			key, _ := strconv.Unquote(quoted)
			return Step{Key: key, Quoted: true}, strings.TrimPrefix(inside[len(quoted):], "]")
		}
		digits, rest, _ := strings.Cut(inside, "]")
		if index, err := strconv.Atoi(digits); err == nil && index >= 0 {
			return Step{Index: index, IsItem: true}, rest
		}
	}
	end := strings.IndexAny(text[1:], ".[") + 1
	if end == 0 {
		end = len(text)
	}
	return Step{Key: text[:end]}, text[end:]
}

// Then returns the path one step longer.
func (p Path) Then(step Step) Path { return append(slices.Clip(p), step) }

// Within reports whether p is outer or leads through it.
func (p Path) Within(outer Path) bool {
	return len(p) >= len(outer) && slices.EqualFunc(p[:len(outer)], outer, func(a, b Step) bool {
		return a.Key == b.Key && a.Index == b.Index && a.IsItem == b.IsItem
	})
}

func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.IsItem:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		case step.Quoted:
			text.WriteString("[" + strconv.Quote(step.Key) + "]")
		case i > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

// At returns the value at a written path.
func (v Value) At(path string) Value { return v.Follow(ParsePath(path)) }

// Follow returns the value at a path.
func (v Value) Follow(path Path) Value {
	for _, step := range path {
		switch {
		case !step.IsItem:
			v = v.Get(step.Key)
		case step.Index < len(v.Items):
			v = v.Items[step.Index]
		default:
			return Value{}
		}
	}
	return v
}

// Put returns the tree with the value at a path replaced, making the objects on
// the way. An absent value removes a member. Items are never added.
func (v Value) Put(path Path, value Value) Value {
	if len(path) == 0 {
		return value
	}
	step := path[0]
	if !step.IsItem {
		return v.With(step.Key, v.Get(step.Key).Put(path[1:], value))
	}
	if step.Index < len(v.Items) {
		v.Items = slices.Clone(v.Items)
		v.Items[step.Index] = v.Items[step.Index].Put(path[1:], value)
	}
	return v
}
