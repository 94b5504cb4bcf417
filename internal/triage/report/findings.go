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

// Folded is findings, sorted by how much a reader needs each.
type Folded struct {
	Shown     []finding.Finding `json:"shown,omitempty"`
	Respelled []finding.Finding `json:"respelled,omitempty"` // what reads back in another spelling
	Defaulted []finding.Finding `json:"defaulted,omitempty"`
}

// Fold sets apart the defaults and the respellings, but for those that keep picks.
func Fold(findings []finding.Finding, keep func(finding.Finding) bool) (folded Folded) {
	for _, f := range findings {
		switch {
		case keep(f):
			folded.Shown = append(folded.Shown, f)
		case f.Kind == finding.Defaulted:
			folded.Defaulted = append(folded.Defaulted, f)
		case isRespelled(f):
			folded.Respelled = append(folded.Respelled, f)
		default:
			folded.Shown = append(folded.Shown, f)
		}
	}
	return folded
}

// RespelledFields names the fields that were respelled, each rule after the last of its fields in a row.
func (folded Folded) RespelledFields() string {
	var fields []string
	for i, f := range folded.Respelled {
		name := f.Field[strings.LastIndexByte(f.Field, '.')+1:]
		if i+1 == len(folded.Respelled) || folded.Respelled[i+1].Rule != f.Rule {
			name += " (" + f.Rule + ")"
		} else if strings.HasSuffix(folded.Respelled[i+1].Field, "."+name) {
			continue
		}
		if !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	return strings.Join(fields, ", ")
}

// Write prints findings as indented text, without secrets. What a rule does is said once, after the last of its findings in a row.
func (folded Folded) Write(w io.Writer, rules []rule.Info) {
	var text strings.Builder
	shown := RedactFindings(folded.Shown)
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
	if len(folded.Respelled) > 0 {
		fmt.Fprintf(&text, "  respelled %s\n", Printable(folded.RespelledFields()))
	}
	if len(folded.Defaulted) > 0 {
		fmt.Fprintf(&text, "  defaulted %s (--defaults shows them)\n", Count(len(folded.Defaulted), "field"))
	}
	_, _ = io.WriteString(w, text.String())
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
