// Package validation gathers the rules: the pure, named functions by which the
// fakes check, default and rewrite requests as Google does.
package validation

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/validation/dataproc"
	"github.com/emulator/emulator/validation/gke"
)

// Rules returns every rule, sorted by id.
func Rules() []rule.Info {
	rules := slices.Concat(dataproc.Rules(), gke.Rules(), restjson.Rules(), finding.Rules())
	slices.SortStableFunc(rules, func(a, b rule.Info) int { return strings.Compare(a.ID, b.ID) })
	// One rule may stand in several lists; two that merely share an id stay, for a test to find.
	return slices.CompactFunc(rules, func(a, b rule.Info) bool { return a.ID == b.ID && a.Does == b.Does })
}
