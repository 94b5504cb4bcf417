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
	compared := func(c Comparison, what string) {
		say("%s.\n", c.verdict(what))
		for _, d := range c.Differences[:min(len(c.Differences), mostDifferences)] {
			say("- %s: Google %s, emulator %s", report.Code(d.Field), report.Code(shown(d.Field, d.Google)), report.Code(shown(d.Field, d.Emulator)))
		}
		if !c.Agrees {
			say("")
		}
	}
	say("Replayed against an offline emulator of Google's API, with its behaviour of %s.\n", cmp.Or(r.AsOf, "today"))
	for _, run := range r.runs() {
		x := run.Exchange
		say("### %s\n\nLine %d%s: %s\n", report.Code(x.title()), x.Line, run.repeats(), report.Code(x.Outcome()))
		folded := x.printable(showDefaults)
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
		if x.isUnchanged() {
			say("- All that was sent reads back unchanged.")
		}
		if len(x.Findings) > 0 || x.isUnchanged() {
			say("")
		}
		if x.Google != nil {
			compared(*x.Google, "answer")
		}
	}
	for _, c := range r.Described {
		compared(c, "description")
	}
	if e := r.Eras; e != nil {
		say("%s\n", e.summary())
		for _, c := range e.Changes {
			from, to := report.Code(shown(c.Field, c.From)), report.Code(shown(c.Field, c.To))
			say("- Line %d, %s: %s, then %s %s", c.Line, report.Code(c.Field), from, to, report.Code(c.Rule))
		}
		say("")
	}
	for _, section := range r.sections() {
		say("**%s**\n", section.title)
		for _, item := range section.items {
			say("- %s", report.Code(report.Cut(report.RedactText(item))))
		}
		say("")
	}
	say("%s", r.dateHint())
	_, err := io.WriteString(w, strings.TrimRight(out.String(), "\n")+"\n")
	return err
}
