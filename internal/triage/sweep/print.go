package sweep

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/report"
)

// section is the bugs of one degree of certainty.
type section struct {
	title string
	bugs  []*Bug
}

func (r *Report) sections() []section {
	sections := []section{{title: "Bugs whatever Google does"}, {title: "Bugs if Google behaves as the emulator does"}}
	for _, b := range r.Bugs {
		switch {
		case b.IsKnown:
		case b.IsSure:
			sections[0].bugs = append(sections[0].bugs, b)
		default:
			sections[1].bugs = append(sections[1].bugs, b)
		}
	}
	return sections
}

func (r *Report) headline() string {
	sections, noun := r.sections(), "bug"
	sure, others := len(sections[0].bugs), len(sections[1].bugs)
	if r.hasBaseline {
		noun = "new bug"
	}
	text := fmt.Sprintf("%s in %s %s", report.Count(sure+others, noun), r.ProviderName, r.Provider)
	if sure+others > 0 {
		text += fmt.Sprintf(", %d of them whatever Google does", sure)
	}
	if r.hasBaseline {
		text += fmt.Sprintf("; %d known", len(r.Bugs)-sure-others)
	}
	return fmt.Sprintf("%s. Tried %d of %s, in %s.", text, r.Coverage.Tried, report.Count(r.Coverage.Attributes, "attribute"), report.Count(r.Coverage.Cases, "case"))
}

// others lists the further attributes of a bug, from where they part with the first.
func (b *Bug) others() (names []string) {
	first := strings.Split(b.Attributes[0], ".")
	for _, address := range b.Attributes[1:] {
		path := strings.Split(address, ".")
		shared := 0
		for shared < min(len(first), len(path))-1 && first[shared] == path[shared] {
			shared++
		}
		names = append(names, strings.Replace(strings.Join(path[shared:], "."), "."+label+".", ".", 1))
	}
	return names
}

// shortMutation names the attribute in a mutation only by its end, where the title has its path.
func (b *Bug) shortMutation() string {
	if path := b.lead.path; len(path) > 1 {
		return strings.Replace(b.Mutation, " "+strings.Join(path[:len(path)-1], ".")+".", " ", 1)
	}
	return b.Mutation
}

func (b *Bug) details() []report.Detail {
	details := slices.Concat([]report.Detail{{Label: "case", Text: b.shortMutation()}, {Label: "error", Text: report.Cut(b.Message)}}, b.Brief())
	for _, info := range b.Explanations {
		details = append(details, report.Detail{Label: "evidence", Text: report.Cut(info.Source)})
	}
	details = append(details, report.Detail{Label: "assumed", Text: strings.Join(b.Assumptions, "; ")}, report.Detail{Label: "also in", Text: strings.Join(b.others(), ", ")}, report.Detail{Label: "kept in", Text: b.Folder})
	if len(b.New) < len(slices.Compact(slices.Sorted(slices.Values(b.lines)))) {
		details = append(details, report.Detail{Label: "new", Text: strings.Join(b.New, ", ")})
	}
	return slices.DeleteFunc(details, func(d report.Detail) bool { return d.Text == "" })
}

// lists returns what follows the bugs: what is fixed, and the coverage with its gaps.
func (r *Report) lists() (lists [][]string) {
	add := func(title string, lines []string) {
		if len(lines) > 0 {
			lists = append(lists, append([]string{title}, lines...))
		}
	}
	add("Fixed since the baseline", r.Fixed)
	var types []string
	for _, own := range r.Coverage.Types {
		types = append(types, fmt.Sprintf("%s: %d of %d", own.Type, own.Tried, own.Attributes))
	}
	if len(types) > 1 {
		add("Attributes tried", types)
	}
	addGaps := func(title string, gaps []Skipped) {
		var lines []string
		for _, gap := range gaps {
			lines = append(lines, gap.Attribute+": "+gap.Reason)
		}
		add(title, lines)
	}
	addGaps("Not tried, for want of a valid value (--hints takes more)", r.Coverage.NotTried)
	addGaps("Changes that could not be run to their end", r.Coverage.Unfinished)
	return lists
}

// WriteText prints the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	lines := []string{r.headline()}
	for _, s := range r.sections() {
		if len(s.bugs) > 0 {
			lines = append(lines, "", s.title)
		}
		for _, b := range s.bugs {
			lines = append(lines, "", fmt.Sprintf("%s: %s", b.Symptom, b.lead.address()))
			for _, d := range b.details() {
				lines = append(lines, fmt.Sprintf("  %-8s  %s", d.Label, d.Text))
			}
		}
	}
	for _, list := range r.lists() {
		lines = append(lines, "", list[0])
		for _, line := range list[1:] {
			lines = append(lines, "  "+line)
		}
	}
	for i, line := range lines {
		lines[i] = report.Printable(line)
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}

// WriteMarkdown prints each bug as an issue that is ready to file.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	out.WriteString(r.headline() + "\n")
	for _, s := range r.sections() {
		if len(s.bugs) > 0 {
			fmt.Fprintf(&out, "\n# %s\n", s.title)
		}
		for _, b := range s.bugs {
			b.writeIssue(&out)
		}
	}
	for _, list := range r.lists() {
		fmt.Fprintf(&out, "\n# %s\n\n", list[0])
		for _, line := range list[1:] {
			fmt.Fprintf(&out, "- %s\n", report.Code(line))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (b *Bug) writeIssue(out *strings.Builder) {
	fmt.Fprintf(out, "\n## %s in %s\n\nTo reproduce it, %s.\n\n", b.Symptom, report.Code(b.lead.address()), report.Code(b.shortMutation()))
	for i, text := range b.Configurations {
		fmt.Fprintf(out, "%s\n\n```hcl\n%s```\n\n", []string{"Apply this:", "Then change it to this, and apply again:"}[i], text)
	}
	_ = b.WriteMarkdown(out) // a builder does not fail
	for _, info := range b.Explanations {
		fmt.Fprintf(out, "\nEvidence for %s: %s\n", report.Code(info.ID), report.Prose(info.Source))
	}
	if others := b.others(); len(others) > 0 {
		fmt.Fprintf(out, "\nThe same happens in %s.\n", report.Code(strings.Join(others, ", ")))
	}
}
