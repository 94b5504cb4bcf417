package verdict

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const nothing = "nothing"

// group is the attributes of one block to which the same happened.
type group struct {
	Cause
	block string
	names []string
}

func (v *Verdict) groups() (groups []group) {
	for _, c := range v.Causes {
		if !c.Configured.Exists() && !c.Sent.Exists() && !c.Stored.Exists() {
			continue
		}
		if c.Attribute == "" {
			c.Attribute, c.Resource = c.Field, ""
		}
		dot := strings.LastIndexByte(c.Attribute, '.') + 1
		if strings.Contains(c.Attribute, `["`) {
			dot = 0
		}
		g := group{c, c.Attribute[:dot], []string{c.Attribute[dot:]}}
		i := slices.IndexFunc(groups, func(other group) bool {
			return other.Resource == c.Resource && other.block == g.block && slices.Equal(other.values(), g.values())
		})
		if i < 0 {
			groups = append(groups, g)
		} else {
			groups[i].names = append(groups[i].names, g.names...)
		}
	}
	return groups
}

func (g group) title(withResource bool) string {
	title := g.block + g.names[0]
	if len(g.names) > 1 {
		title = g.block + "{" + strings.Join(g.names, ", ") + "}"
	}
	if withResource {
		return g.Resource + "." + title
	}
	return title
}

func (g group) values() (details []report.Detail) {
	show := func(label string, value jsontree.Value) {
		text := nothing
		if value.Exists() {
			text = report.Short(value)
		} else if g.AreEntries {
			text = "none of these entries"
		}
		details = append(details, report.Detail{Label: label, Text: text})
	}
	if g.Resource != "" {
		show("configured", g.Configured)
	}
	if g.Field != "" {
		show("sent", g.Sent)
	}
	if changes := report.Changes(g.Sent, g.Stored); len(g.Sent.Items) > 0 && changes != nil {
		return append(details, changes...)
	}
	show("stored", g.Stored)
	return details
}

func (v *Verdict) spansResources() bool {
	return slices.ContainsFunc(v.Causes, func(c Cause) bool { return c.Resource != "" && !strings.Contains(v.Summary, c.Resource) })
}

// detailsOf leaves out what was stored of a request that was refused.
func (v *Verdict) detailsOf(g group) []report.Detail {
	return slices.DeleteFunc(g.values(), func(d report.Detail) bool {
		return d.Text == nothing && d.Label == "stored" && slices.Contains([]Symptom{APIError, ProviderError, Crash}, v.Symptom)
	})
}

// blame says whose doing it is.
func (v *Verdict) blame() (details []report.Detail) {
	for _, c := range v.Causes {
		if d := (report.Detail{Label: "provider", Text: c.Provider}); c.Provider != "" && !slices.Contains(details, d) {
			details = append(details, d)
		}
	}
	for _, info := range v.Explanations {
		details = append(details, report.Detail{Label: "Google", Text: info.Does}, report.Detail{Label: "advice", Text: info.Advice},
			report.Detail{Label: "rule", Text: fmt.Sprintf("%s (%s)", info.ID, info.Rank)})
	}
	return details
}

func (v *Verdict) setting() string {
	parts := []string{v.Source}
	if v.Provider != "" {
		parts = append(parts, "with "+cmp.Or(v.ProviderName, "google")+" "+v.Provider)
	}
	if v.AsOf != "" {
		parts = append(parts, "as Google behaved in "+v.AsOf)
	}
	return strings.Trim(strings.Join(parts, ", "), ", ")
}

func (b *Bisect) String() string {
	text := "already in " + b.Oldest + ", the oldest that could be tried"
	if b.BrokeIn != "" {
		text = "broke in " + b.BrokeIn
	}
	if b.FixedIn != "" {
		text += "; fixed in " + b.FixedIn
	}
	switch {
	case b.InNewest == nil:
		return text + "; the newest, " + b.Newest + ", could not be tried"
	case !*b.InNewest:
		return text + "; not in the newest, " + b.Newest
	case b.FixedIn != "":
		return text + "; back in the newest, " + b.Newest
	}
	return text + "; still in the newest, " + b.Newest
}

// WriteText prints the verdict for a terminal.
func (v *Verdict) WriteText(w io.Writer) error {
	var out strings.Builder
	say := func(format string, args ...any) {
		out.WriteString(report.Printable(fmt.Sprintf(format, args...)) + "\n")
	}
	list := func(title string, details []report.Detail) {
		out.WriteString("\n")
		say("%s", title)
		for _, d := range details {
			say("  %-10s  %s", d.Label, d.Text)
		}
	}
	say("%s: %s", v.Symptom, v.Summary)
	if v.Message != "" {
		say("  %s", v.Message)
	}
	for _, g := range v.groups() {
		list(g.title(v.spansResources()), v.detailsOf(g))
	}
	if blame := v.blame(); blame != nil {
		list("Cause", blame)
	}
	if v.Bisect != nil || v.setting() != "" {
		out.WriteString("\n")
	}
	if v.Bisect != nil {
		say("Releases: %s.", v.Bisect)
	}
	if v.setting() != "" {
		say("Ran %s.", v.setting())
	}
	if len(v.Assumptions) > 0 {
		say("Assumed:")
	}
	for _, text := range v.Assumptions {
		say("  %s", text)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteMarkdown prints a comment that is ready to post. Whatever comes from the report stands in code spans.
func (v *Verdict) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	say("**%s**: %s\n", v.Symptom, report.Code(v.Summary))
	if v.Message != "" {
		say("%s\n", report.Code(v.Message))
	}
	for _, g := range v.groups() {
		say("%s", report.Code(g.title(v.spansResources())))
		for _, d := range v.detailsOf(g) {
			say("- %s %s", cmp.Or(d.Label, "and"), report.Code(d.Text))
		}
		say("")
	}
	if blame := v.blame(); blame != nil {
		say("**Cause**")
		for _, d := range blame {
			if d.Label == "provider" || d.Label == "rule" {
				say("- %s: %s", d.Label, report.Code(d.Text))
			} else {
				say("- %s: %s", d.Label, report.Prose(d.Text))
			}
		}
		say("")
	}
	if v.Bisect != nil {
		say("**Releases**: %s.\n", report.Prose(v.Bisect.String()))
	}
	if v.setting() != "" {
		say("Ran %s, against an offline emulator of Google's API.\n", report.Prose(v.setting()))
	}
	if len(v.Assumptions) > 0 {
		say("<details><summary>Assumed</summary>\n")
		for _, text := range v.Assumptions {
			say("- %s", report.Code(text))
		}
		say("\n</details>")
	}
	_, err := io.WriteString(w, strings.TrimRight(out.String(), "\n")+"\n")
	return err
}

// Brief returns the values and the cause in few lines, for a list of verdicts.
func (v *Verdict) Brief() (details []report.Detail) {
	for _, g := range v.groups() {
		var values []string
		for _, d := range v.detailsOf(g) {
			values = append(values, strings.TrimSpace(d.Label+" "+d.Text))
		}
		details = append(details, report.Detail{Label: "values", Text: strings.Join(values, "; ")})
	}
	return append(details, slices.DeleteFunc(v.blame(), func(d report.Detail) bool { return d.Label == "advice" })...)
}
