package paste

import (
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	maxVariables = 2000
	// maxSubstituted bounds the values that names stand for, as a few lines could otherwise double them for ever.
	maxSubstituted = 8 << 20
)

// variables are the names that the text's shell or source code gives values to.
type variables struct {
	values      map[string]variable
	missing     map[string]bool
	used        map[int]bool // by the line of the assignment
	stored      int
	substituted int
}

type variable struct {
	value      jsontree.Value
	line, size int
}

// set gives a name a value. Past a limit the name has none, rather than the one before.
func (v *variables) set(name string, value jsontree.Value, line int) {
	v.stored -= v.values[name].size
	delete(v.values, name)
	size := len(value.String())
	if len(v.values) < maxVariables && v.stored+size <= maxSubstituted && depthOf(value) <= jsontree.MaxDepth {
		v.stored += size
		v.values[strings.Clone(name)] = variable{value, line, size}
	}
}

func depthOf(value jsontree.Value) (depth int) {
	if value.Kind < jsontree.Array {
		return 0
	}
	for _, item := range value.Items {
		depth = max(depth, depthOf(item))
	}
	for _, m := range value.Members {
		depth = max(depth, depthOf(m.Value))
	}
	return depth + 1
}

func (v *variables) lookUp(name string) (jsontree.Value, bool) {
	known, found := v.values[name]
	if !found || v.substituted > maxSubstituted {
		return jsontree.Value{}, false
	}
	v.substituted += known.size
	v.used[known.line] = true
	return known.value, true
}

// value returns what a name stands for; the name itself if the text does not say.
func (v *variables) value(name string) jsontree.Value {
	if value, found := v.lookUp(name); found {
		return value
	}
	return v.unknown(name)
}

func (v *variables) unknown(name string) jsontree.Value {
	if len(v.missing) < maxVariables {
		v.missing[name] = true
	}
	return jsontree.Text(name)
}

// embedded returns a value as part of a longer string, where a bare name would not stand out.
func (v *variables) embedded(value jsontree.Value) string {
	if v.missing[value.Text] {
		return "${" + value.Text + "}"
	}
	return value.Text
}

var reference = lazy.Regexp(`\$?\{\w+\}|\$\w+|%\w+%`)

// interpolate fills the known names into a string, and leaves the others as they are written.
func (v *variables) interpolate(text string) string {
	return reference().ReplaceAllStringFunc(text, func(written string) string {
		if value, found := v.lookUp(strings.Trim(written, "${}%")); found && value.Kind < jsontree.Array {
			return value.Text
		}
		return written
	})
}
