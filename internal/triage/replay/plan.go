package replay

import (
	"slices"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// planned picks the defaults and changes that a plan's attributes name. They are what the report is about, so they are not folded away.
func planned(findings []finding.Finding, attributes map[string]bool) (fields []string) {
	isNamed := func(key string) bool {
		return key != "enabled" && (attributes[key] || attributes[schema.SnakeCase(key)])
	}
	for _, f := range findings {
		path := jsontree.ParsePath(f.Field)
		if f.Kind != finding.Defaulted && f.Kind != finding.Changed || len(path) == 0 || len(attributes) == 0 {
			continue
		}
		stored, _ := jsontree.Parse(f.Stored)
		if isNamed(path[len(path)-1].Key) || slices.ContainsFunc(stored.Members, func(m jsontree.Member) bool { return isNamed(m.Key) }) {
			fields = append(fields, f.Field)
		}
	}
	return fields
}
