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

// Drop takes an optional attribute or block out of every step, and reports whether there was one.
func (r *Result) Drop(at Spot) (found bool) {
	for _, config := range r.Steps {
		resource := config.Get(at.Resource)
		for path := at.Path; resource != nil && len(path) > 0; path = path[:len(path)-1] {
			node, field := resource.Get(path...), r.shapes[resource.Type()].Field(path...)
			if node == nil || field == nil || len(path) < len(at.Path) && len(node.Content().Body) > 0 && !r.lacksRequired(node, field) {
				break
			}
			if len(path) == 1 && field.Required {
				break
			}
			resource.Remove(node)
			found = true
		}
	}
	if found {
		r.notes.add(dropped, at.Path[len(at.Path)-1])
	}
	return found
}

func (r *Result) lacksRequired(block *tfconfig.Node, shape *tfconfig.Shape) bool {
	return slices.ContainsFunc(shape.Names(), func(name string) bool { return shape.Field(name).Required && block.Get(name) == nil })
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

var choices = lazy.Regexp(`to be one of \[([^\]]+)\]`)

// Mend changes a value of ours that was refused, to one that the message offers or else to none. It reports whether it could.
func (r *Result) Mend(at Spot, message string) (mended bool) {
	if m := choices().FindStringSubmatch(message); m != nil {
		options := strings.Fields(strings.NewReplacer(`"`, "", ",", " ").Replace(m[1]))
		if i := slices.IndexFunc(options, func(option string) bool { return !strings.Contains(option, "UNSPECIFIED") }); i >= 0 {
			for _, config := range r.Steps {
				node := config.Get(at.Resource).Get(at.Path...)
				if node != nil && node.Origin > tfconfig.StandsIn && strings.Contains(node.Expr, `"example"`) {
					node.Expr, mended = strings.ReplaceAll(node.Expr, `"example"`, tfconfig.Quote(options[i])), true
					r.notes.add(madeUp, node.Name+" = "+node.Expr)
				}
			}
		}
	}
	return mended || r.Drop(at)
}
