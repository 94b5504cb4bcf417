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
	compared := func(c Contrast) {
		say(2, "%s", c.Summary)
		for _, d := range c.Differences {
			say(4, "%s", d.Field)
			say(6, "Google    %s", d.Google)
			say(6, "emulator  %s", d.Emulator)
		}
	}
	v := r.verdict(showDefaults)
	for _, step := range v.Steps {
		say(0, "%s (line %s)", step.Title, step.place())
		say(2, "%s", step.Outcome)
		step.Findings.Write(&out, r.Rules)
		if step.Unchanged {
			say(2, "all that was sent reads back unchanged")
		}
		if step.Google != nil {
			compared(*step.Google)
		}
		out.WriteString("\n")
	}
	for _, c := range v.Described {
		say(0, "After the last request:")
		compared(c)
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
	for _, section := range v.Sections {
		say(0, "%s:", section.Title)
		for _, note := range section.Notes {
			say(2, "%s", note)
		}
	}
	if hint := r.dateHint(); hint != "" {
		say(0, "%s", hint)
	}
	_, err := io.WriteString(w, strings.TrimRight(out.String(), "\n")+"\n")
	return err
}
