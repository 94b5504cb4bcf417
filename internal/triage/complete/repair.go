package complete

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Spot names an attribute or a block of a resource, in every step.
type Spot struct {
	Resource string // its type and name
	Path     []string
}

// Origin says how far the value at a spot of a step is the report's. What is unset is the report's too, unless its block is ours.
func (r *Result) Origin(step int, at Spot) tfconfig.Origin {
	node, origin := r.Steps[step].Get(at.Resource), tfconfig.Given
	for i := 0; node != nil; i++ {
		if origin = node.Origin; i == len(at.Path) {
			break
		}
		if node = node.Get(at.Path[i]); node == nil && origin != tfconfig.MadeUp {
			origin = tfconfig.Given
		}
	}
	return origin
}

// Drop takes an attribute out of every step, with the blocks that cannot do without it. It reports whether it could.
func (r *Result) Drop(at Spot) (found bool) {
	for _, config := range r.Steps {
		resource, path := config.Get(at.Resource), at.Path
		if resource.Get(path...) == nil {
			continue
		}
		shape := r.shapes[resource.Type()]
		isNeeded := func() bool { field := shape.Field(path...); return field != nil && field.Required }
		for len(path) > 1 && (isNeeded() || len(resource.Get(path[:len(path)-1]...).Content().Body) == 1) {
			path = path[:len(path)-1]
		}
		if !isNeeded() {
			resource.Remove(resource.Get(path...))
			r.notes.add(dropped, path[len(path)-1])
			found = true
		}
	}
	if found && r.report.Names(at.Path[len(at.Path)-1]) {
		r.miss("the report speaks of %s, whose value was refused", strings.Join(at.Path, "."))
	}
	return found
}

// Suspects returns the values of a resource that are not the report's own and that a message names, the most made up first.
func (r *Result) Suspects(step int, resource, message string) (spots []Spot) {
	block := r.Steps[step].Get(resource)
	if block == nil {
		return nil
	}
	words := map[string]bool{}
	for _, word := range strings.FieldsFunc(message, func(c rune) bool { return c != '_' && (c < '0' || c > 'z' || c > '9' && c < 'A' || c > 'Z' && c < 'a') }) {
		words[word] = true
	}
	for _, origin := range []tfconfig.Origin{tfconfig.MadeUp, tfconfig.MadeUpValue, tfconfig.StandsIn} {
		for path, node := range block.All() {
			value, _ := tfconfig.Unquote(node.Expr)
			isNamed := words[node.Key()] && strings.Contains(node.Key(), "_") || strings.Contains(message, `"`+node.Key()+`"`) ||
				strings.Contains(message, ".0."+node.Key()+" ") || len(value) > 3 && slices.ContainsFunc([]string{`"` + value + `"`, "'" + value + "'", "got " + value}, func(quoted string) bool {
				return strings.Contains(message, quoted) && node.Name != "name"
			})
			if node.Origin == origin && isNamed && (!node.IsBlock() || origin == tfconfig.MadeUp) {
				spots = append(spots, Spot{resource, path})
			}
		}
	}
	return spots
}

var oneOf = lazy.Regexp(`one of \[([^\]]+)\]`)

// Choices returns the strings that a provider's refusal lists as valid, each as an expression.
func Choices(message string) (values []string) {
	if m := oneOf().FindStringSubmatch(message); m != nil {
		for word := range strings.FieldsSeq(strings.NewReplacer(`"`, "", ",", " ").Replace(m[1])) {
			values = append(values, tfconfig.Quote(word))
		}
	}
	return values
}

// Mend changes a value of ours that was refused, to one that the message offers or else to none. It reports whether it could.
func (r *Result) Mend(at Spot, message string) (mended bool) {
	options := Choices(message)
	if i := slices.IndexFunc(options, func(option string) bool { return !strings.Contains(option, "UNSPECIFIED") }); i >= 0 {
		for _, config := range r.Steps {
			node := config.Get(at.Resource).Get(at.Path...)
			if node != nil && node.Origin > tfconfig.StandsIn && strings.Contains(node.Expr, `"example"`) {
				node.Expr, mended = strings.ReplaceAll(node.Expr, `"example"`, options[i]), true
				r.notes.add(madeUp, node.Name+" = "+node.Expr)
			}
		}
	}
	if mended {
		return true
	}
	isGiven := r.Origin(len(r.Steps)-1, at) == tfconfig.Given
	if mended = r.Drop(at); mended && isGiven {
		r.miss("%s could not be given a value: %s", strings.Join(at.Path, "."), message)
	}
	return mended
}
