package replay

import (
	"fmt"
	"io"
	"strings"

	"github.com/emulator/emulator/internal/triage/report"
)

// WriteText prints the report for a terminal, without tokens and keys.
func (r *Report) WriteText(w io.Writer, showDefaults bool) error {
	var out strings.Builder
	say := func(indent int, format string, args ...any) {
		out.WriteString(strings.Repeat(" ", indent) + report.Printable(report.RedactText(fmt.Sprintf(format, args...))) + "\n")
	}
	compared := func(c Comparison, what string) {
		say(2, "%s", c.verdict(what))
		for _, d := range c.Differences[:min(len(c.Differences), mostDifferences)] {
			say(4, "%s", d.Field)
			say(6, "Google    %s", shown(d.Field, d.Google))
			say(6, "emulator  %s", shown(d.Field, d.Emulator))
		}
	}
	for _, run := range r.runs() {
		x := run.Exchange
		say(0, "%s (line %d%s)", x.title(), x.Line, run.repeats())
		say(2, "%s", x.Outcome())
		x.printable(showDefaults).Write(&out, r.Rules)
		if x.isUnchanged() {
			say(2, "all that was sent reads back unchanged")
		}
		if x.Google != nil {
			compared(*x.Google, "answer")
		}
		out.WriteString("\n")
	}
	for _, c := range r.Described {
		say(0, "After the last request:")
		compared(c, "description")
		out.WriteString("\n")
	}
	if e := r.Eras; e != nil {
		say(0, "%s", e.summary())
		for _, c := range e.Changes {
			say(2, "%s", strings.TrimSuffix(fmt.Sprintf("line %d: %s (%s)", c.Line, c.Field, c.Rule), " ()"))
			say(4, "%s  %s", e.From, shown(c.Field, c.From))
			say(4, "%s  %s", e.To, shown(c.Field, c.To))
		}
		out.WriteString("\n")
	}
	for _, section := range r.sections() {
		say(0, "%s:", section.title)
		for _, item := range section.items {
			say(2, "%s", report.Cut(report.RedactText(item)))
		}
	}
	if hint := r.dateHint(); hint != "" {
		say(0, "%s", hint)
	}
	_, err := io.WriteString(w, strings.TrimRight(out.String(), "\n")+"\n")
	return err
}
