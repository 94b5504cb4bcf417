// Package report prints findings for people.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
)

// WriteFindings prints findings as indented text. What a rule does is said once,
// after the last of its findings in a row. Defaults take one line unless showDefaults is set.
func WriteFindings(w io.Writer, findings []finding.Finding, rules []rule.Info, showDefaults bool) {
	shown, folded := Fold(findings, showDefaults)
	var text strings.Builder
	for i, f := range shown {
		fmt.Fprintf(&text, "  %s %s\n", f.Kind, Printable(strings.TrimSpace(f.Field+" ("+f.Rule+")")))
		details := Details(f)
		if i+1 == len(shown) || shown[i+1].Rule != f.Rule {
			info := Rule(rules, f.Rule)
			details = append(details, Detail{"why", info.Does}, Detail{"advice", info.Advice})
		}
		for _, d := range details {
			if d.Text != "" {
				fmt.Fprintf(&text, "    %-8s %s\n", d.Label, Printable(d.Text))
			}
		}
	}
	if len(folded) > 0 {
		fmt.Fprintf(&text, "  defaulted %s (--defaults shows them)\n", Count(len(folded), "field"))
	}
	_, _ = io.WriteString(w, text.String())
}

// Fold sets apart the defaults, unless they are asked for.
func Fold(findings []finding.Finding, showDefaults bool) (shown, folded []finding.Finding) {
	for _, f := range findings {
		if f.Kind == finding.Defaulted && !showDefaults {
			folded = append(folded, f)
		} else {
			shown = append(shown, f)
		}
	}
	return shown, folded
}

// Rule looks a rule up. One that is unknown has its id and nothing else.
func Rule(rules []rule.Info, id string) rule.Info {
	if i := slices.IndexFunc(rules, func(r rule.Info) bool { return r.ID == id }); i >= 0 {
		return rules[i]
	}
	return rule.Info{ID: id}
}

// Count writes a number with its noun: "1 field", "2 fields".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
