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
			say("- %s: Google %s, emulator %s", code(d.Field), code(shown(d.Field, d.Google)), code(shown(d.Field, d.Emulator)))
		}
		if !c.Agrees {
			say("")
		}
	}
	say("Replayed against an offline emulator of Google's API, with its behaviour of %s.\n", cmp.Or(r.AsOf, "today"))
	for _, run := range r.runs() {
		x := run.Exchange
		say("### %s\n\nLine %d%s: %s\n", code(x.title()), x.Line, run.repeats(), code(x.outcome()))
		findings, folded := x.printable(showDefaults)
		for _, f := range findings {
			say("- **%s** %s", f.Kind, strings.TrimSpace(code(f.Field)+" by rule "+code(f.Rule)))
			for _, d := range report.Details(f) {
				say("  - %s %s", cmp.Or(d.Label, "and"), code(d.Text))
			}
			if info := report.Rule(r.Rules, f.Rule); info.Does != "" {
				say("  - why: %s\n  - advice: %s", prose(info.Does), prose(info.Advice))
			}
		}
		if len(folded) > 0 {
			say("- **defaulted** %s", report.Count(len(folded), "field"))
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
			from, to := code(shown(c.Field, c.From)), code(shown(c.Field, c.To))
			say("- Line %d, %s: %s, then %s %s", c.Line, code(c.Field), from, to, code(c.Rule))
		}
		say("")
	}
	for _, section := range r.sections() {
		say("**%s**\n", section.title)
		for _, item := range section.items {
			say("- %s", code(report.Cut(redactText(item))))
		}
		say("")
	}
	say("%s", r.dateHint())
	_, err := io.WriteString(w, strings.TrimRight(out.String(), "\n")+"\n")
	return err
}

// code writes text as a code span, with more backticks around it than stand in a row within.
func code(text string) string {
	if text = report.Printable(redactText(text)); text == "" {
		return ""
	}
	longest, current := 0, 0
	for _, r := range text {
		if current++; r != '`' {
			current = 0
		}
		longest = max(longest, current)
	}
	if longest > 0 {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}

// prose escapes a rule's own words, such as goog-dataproc-*.
func prose(text string) string {
	return strings.NewReplacer("*", `\*`, "_", `\_`, "<", "&lt;", "[", `\[`, "`", "\\`").Replace(text)
}
