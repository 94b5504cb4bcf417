package sweep

import (
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/trial"
	"github.com/emulator/emulator/internal/wire/schema"
)

// candidates returns the values that are left to try for an attribute, the likeliest first.
func (p *probe) candidates(path []string) []string {
	at := place{p.kind, path}
	if left, known := p.left[at.attribute()]; known {
		return left
	}
	shape := p.shapeAt(path)
	named, vague := p.hintedValues(at)
	var values []string
	for _, value := range named {
		values = append(values, p.spelled(value, label))
	}
	if value := complete.SuitableValue(path); value != "" {
		values = append(values, p.spelled(value, label), p.spelled(value, "other"))
	}
	if field := trial.APIField(p.kind, path); field != nil && field.Enum != nil {
		values = append(values, offered(enumNames(field.Enum, shape.Description))...)
	}
	for _, value := range vague {
		values = append(values, p.spelled(value, label))
	}
	values = slices.Concat(values, p.nearDefault(path), []string{"1", "2"}, offered(shape.Description), plainValues(path, shape.Type))
	p.left[at.attribute()] = fitted(values, shape.Type)
	return p.left[at.attribute()]
}

// likeliest returns the first candidate. Without one it is null, which the provider then refuses or passes over.
func (p *probe) likeliest(path []string) string {
	return append(slices.Clip(p.candidates(path)), "null")[0]
}

// nearDefault returns the value that an attribute has when it is not set, and for a number its neighbours first.
func (p *probe) nearDefault(path []string) []string {
	value := stateAt(p.base.state(), path)
	if n, err := strconv.Atoi(value.Text); err == nil && n > 0 {
		return []string{strconv.Itoa(2 * n), strconv.Itoa(n + 1), strconv.Itoa(n)}
	}
	if value.Text == "" || value.Text == "0" || value.Text == "false" || caseProject().MatchString(value.Text) {
		return nil
	}
	return []string{value.String()}
}

func plainValues(path []string, typ cty.Type) []string {
	switch {
	case typ.IsMapType():
		return []string{`{ a = "b" }`, `{ a = "c", d = "e" }`}
	case path[len(path)-1] == "disabled": // a block's other attributes need it on
		return []string{"false", "true"}
	}
	return []string{"true", "false", "10", "100", `"example"`, `"other"`}
}

var (
	constant = lazy.Regexp(`\b[A-Z][A-Z0-9_]{2,}\b`)
	number   = lazy.Regexp(`\b\d+(?:\.\d+)?\b`)
	quoted   = lazy.Regexp("[\"'`]([\\w./:%-]+)[\"'`]")
)

// offered returns what may be values in a description or an error: quoted words, constants and numbers.
func offered(text string) (values []string) {
	for _, m := range quoted().FindAllStringSubmatch(text, -1) {
		values = append(values, tfconfig.Quote(m[1]))
	}
	for _, word := range constant().FindAllString(text, -1) {
		values = append(values, tfconfig.Quote(word))
	}
	return append(values, number().FindAllString(text, -1)...)
}

// fitted keeps, once each, the values that a type takes. A list takes its items, too.
func fitted(values []string, typ cty.Type) (kept []string) {
	for _, value := range values {
		if (typ.IsListType() || typ.IsSetType()) && !strings.HasPrefix(value, "[") {
			value = tfconfig.List(value)
		}
		if isOf(value, typ) && !strings.Contains(strings.ToUpper(value), "UNSPECIFIED") && value != "0" && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

func isOf(value string, typ cty.Type) bool {
	switch items, isList := tfconfig.Items(value); {
	case typ.IsMapType():
		return strings.HasPrefix(value, "{")
	case typ.IsCollectionType():
		return isList && len(items) > 0 && isOf(items[0], typ.ElementType())
	case typ == cty.Bool:
		return value == "true" || value == "false"
	case typ == cty.Number:
		_, err := strconv.ParseFloat(value, 64)
		return err == nil
	}
	return strings.HasPrefix(value, `"`)
}

// zeros returns the values that say nothing, which providers tend to lose. A map's are made from one of its valid values.
func zeros(typ cty.Type, valid string) []string {
	switch {
	case typ.IsMapType():
		if entries, _ := tfconfig.Entries(valid); len(entries) > 0 {
			return []string{"{}", tfconfig.Object([]*tfconfig.Node{tfconfig.Attribute(entries[0].Name, `""`)})}
		}
		return nil
	case typ.IsCollectionType():
		return []string{"[]"}
	case typ == cty.Bool:
		return []string{"false"}
	case typ == cty.Number:
		return []string{"0"}
	}
	return []string{`""`}
}

// enumNames lists an enum's values, first those that the provider's description names.
func enumNames(enum *schema.Enum, description string) string {
	var described, others string
	for _, value := range enum.Values {
		if strings.Contains(description, value.Name) {
			described += value.Name + " "
		} else {
			others += value.Name + " "
		}
	}
	return described + others
}
