package pulumi

import (
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/yamltree"
)

var (
	yamlSection = lazy.Regexp(`^(\s*)(?:resources|variables|config|configuration):\s*$`)
	typeToken   = lazy.Regexp(`^gcp:(\w+)(?:/\w+)?:(\w+)$`)
)

func readYAML(lines []string) (found []Found) {
	names := scope{}
	for first := 0; first < len(lines); first++ {
		start := yamlSection().FindStringSubmatch(lines[first])
		if start == nil {
			continue
		}
		last := first
		for next := first + 1; next < len(lines) && (strings.TrimSpace(lines[next]) == "" || strings.HasPrefix(lines[next], start[1]+" ")); next++ {
			last = next
		}
		if documents, err := yamltree.Parse(strings.Join(lines[first:last+1], "\n")); err == nil && len(documents) == 1 && len(documents[0].Value.Members) == 1 {
			for _, resource := range names.section(documents[0].Value.Members[0]) {
				found = append(found, Found{resource, first, last})
			}
		}
		first = last
	}
	return found
}

func (s scope) section(section jsontree.Member) (resources []*tfconfig.Node) {
	kindOf := func(resource jsontree.Value) string {
		if token := typeToken().FindStringSubmatch(resource.Get("type").Text); token != nil {
			return terraformType(token[1], token[2])
		}
		return ""
	}
	for _, m := range section.Value.Members { // a resource may name a later one
		switch value := m.Value; {
		case section.Key == "resources" && kindOf(value) != "":
			s[m.Key] = kindOf(value) + "." + identifier(m.Key)
		case section.Key == "resources":
		case section.Key == "variables" || value.Kind != jsontree.Object:
			s[m.Key] = s.yamlValue(value)
		case value.Get("default").Exists():
			s[m.Key] = s.yamlValue(value.Get("default"))
		}
	}
	for _, m := range section.Value.Members {
		if kind := kindOf(m.Value); section.Key == "resources" && kind != "" {
			resources = append(resources, newResource(kind, m.Key, s.yamlEntries(m.Value.Get("properties"))))
		}
	}
	return resources
}

func (s scope) yamlEntries(object jsontree.Value) (entries []*tfconfig.Node) {
	for _, m := range object.Members {
		entries = append(entries, tfconfig.Attribute(m.Key, s.yamlValue(m.Value)))
	}
	return entries
}

func (s scope) yamlValue(value jsontree.Value) (source string) {
	switch {
	case value.Kind == jsontree.String:
		source = s.template(value.Text, yamlReference().FindAllStringSubmatchIndex(value.Text, -1))
	case value.Kind == jsontree.Array:
		var items []string
		for _, item := range value.Items {
			items = append(items, s.yamlValue(item))
		}
		source = tfconfig.List(items...)
	case len(value.Members) > 0 && strings.HasPrefix(value.Members[0].Key, "fn::"):
		return tfconfig.NotShown
	case value.Kind == jsontree.Object:
		source = tfconfig.Object(s.yamlEntries(value))
	default:
		source = value.String()
	}
	if len(source) > maxValue {
		return tfconfig.NotShown
	}
	return source
}
