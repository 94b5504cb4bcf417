package replay

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/emulator/emulator/internal/triage/report"
)

// WriteMarkdown prints a comment that is ready to post. Tokens and keys are redacted, and whatever
// comes from the paste stands in code spans, where it can be no link, mention or markup.
func (r *Report) WriteMarkdown(w io.Writer, showDefaults bool) error {
	var out strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	compared := func(c Contrast) {
		say("%s.\n", c.Summary)
		for _, d := range c.Differences {
			say("- %s: Google %s, emulator %s", report.Code(d.Field), report.Code(d.Google), report.Code(d.Emulator))
		}
		if !c.Agrees {
			say("")
		}
	}
	say("Replayed against an offline emulator of Google's API, with its behaviour of %s.\n", cmp.Or(r.AsOf, "today"))
	v := r.verdict(showDefaults)
	for _, step := range v.Steps {
		say("### %s\n\nLine %s: %s\n", report.Code(step.Title), step.place(), report.Code(step.Outcome))
		folded := step.Findings
		for _, f := range report.RedactFindings(folded.Shown) {
			say("- **%s** %s", f.Kind, strings.TrimSpace(report.Code(f.Field)+" by rule "+report.Code(f.Rule)))
			for _, d := range report.Details(f) {
				say("  - %s %s", cmp.Or(d.Label, "and"), report.Code(d.Text))
			}
			if info := report.Rule(r.Rules, f.Rule); info.Does != "" {
				say("  - why: %s\n  - advice: %s", report.Prose(info.Does), report.Prose(info.Advice))
			}
		}
		if len(folded.Respelled) > 0 {
			say("- **respelled** %s", report.Code(folded.RespelledFields()))
		}
		if len(folded.Defaulted) > 0 {
			say("- **defaulted** %s", report.Count(len(folded.Defaulted), "field"))
		}
		if step.Unchanged {
			say("- All that was sent reads back unchanged.")
		}
		if len(step.exchange.Findings) > 0 || step.Unchanged {
			say("")
		}
		if step.Google != nil {
			compared(*step.Google)
		}
	}
	for _, c := range v.Described {
		compared(c)
	}
	if e := r.Eras; e != nil {
		say("%s\n", e.summary())
		for _, c := range e.Changes {
			from, to := report.Code(shown(c.Field, c.From)), report.Code(shown(c.Field, c.To))
			say("- Line %d, %s: %s, then %s %s", c.Line, report.Code(c.Field), from, to, report.Code(c.Rule))
		}
		say("")
	}
	for _, section := range v.Sections {
		say("**%s**\n", section.Title)
		for _, note := range section.Notes {
			say("- %s", report.Code(note.String()))
		}
		say("")
	}
	say("%s", r.dateHint())
	_, err := io.WriteString(w, strings.TrimRight(out.String(), "\n")+"\n")
	return err
}
