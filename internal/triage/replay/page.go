package replay

import (
	"strings"

	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Page is the verdict for the inspector, which can also unfold what a terminal leaves out.
type Page struct {
	Verdict
	AsOf          string `json:"asOf,omitempty"`
	Date          string `json:"date,omitempty"`
	SuggestedAsOf string `json:"suggestedAsOf,omitempty"`
	Markdown      string `json:"markdown"`
}

// Page returns the report for the inspector, without tokens and keys.
func (r *Report) Page() (Page, error) {
	v := r.verdict(false)
	for i := range v.Steps {
		step := &v.Steps[i]
		stored, _ := jsontree.ParseOwn(step.exchange.Resource) // a read has none
		step.Sent, step.Stored = report.Redact("", step.exchange.Request.Body), report.Redact("", stored)
		step.Findings = report.Folded{
			Shown:     report.RedactFindings(step.Findings.Shown),
			Respelled: report.RedactFindings(step.Findings.Respelled),
			Defaulted: report.RedactFindings(step.Findings.Defaulted),
		}
	}
	var markdown strings.Builder
	err := r.WriteMarkdown(&markdown, false)
	return Page{v, r.AsOf, r.Date, r.SuggestedAsOf, markdown.String()}, err
}
