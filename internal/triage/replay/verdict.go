package replay

import (
	"slices"

	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Verdict is a report as people are told it: what comes first, what is folded away, and in which
// words. The terminal, Markdown and the inspector only lay it out.
type Verdict struct {
	Steps     []Step     `json:"steps"` // those that hold a cause first, and each part in the text's order
	Described []Contrast `json:"described,omitempty"`
	Sections  []Section  `json:"sections,omitempty"`
}

// Step is one request, or the same poll several times in a row.
type Step struct {
	Title     string        `json:"title"`
	Line      int           `json:"line"`
	Times     int           `json:"times"`
	Outcome   string        `json:"outcome"`
	Fails     bool          `json:"fails"`
	Findings  report.Folded `json:"findings"`
	Unchanged bool          `json:"unchanged"` // all that was sent reads back
	Google    *Contrast     `json:"google,omitempty"`

	// These are for the inspector alone.
	Sent   jsontree.Value `json:"sent,omitzero"`
	Stored jsontree.Value `json:"stored,omitzero"`

	exchange Exchange
}

// Contrast is a Comparison in words.
type Contrast struct {
	Summary     string      `json:"summary"`
	Agrees      bool        `json:"agrees"`
	Differences []BothSides `json:"differences,omitempty"`
}

// BothSides is a Difference in words.
type BothSides struct {
	Field    string `json:"field"`
	Google   string `json:"google"`
	Emulator string `json:"emulator"`
}

// Section is the notes of one kind.
type Section struct {
	Title string       `json:"title"`
	Notes []paste.Note `json:"notes"`
}

func (r *Report) verdict(showDefaults bool) Verdict {
	v := Verdict{Sections: r.sections()}
	for _, x := range r.Exchanges {
		if last := len(v.Steps) - 1; last >= 0 && x.pollsLike(v.Steps[last].exchange) {
			v.Steps[last].Times++
		} else {
			v.Steps = append(v.Steps, x.step(showDefaults))
		}
	}
	slices.SortStableFunc(v.Steps, func(a, b Step) int { return b.exchange.weight() - a.exchange.weight() })
	for _, c := range r.Described {
		v.Described = append(v.Described, c.contrast("description"))
	}
	return v
}

func (x Exchange) step(showDefaults bool) Step {
	step := Step{
		Title: report.RedactText(x.title()), Line: x.Line, Times: 1, Outcome: report.RedactText(x.Outcome()), Fails: x.Fails(),
		Findings: x.printable(showDefaults), Unchanged: x.isUnchanged(), exchange: x,
	}
	if x.Google != nil {
		step.Google = new(x.Google.contrast("answer"))
	}
	return step
}

func (x Exchange) pollsLike(before Exchange) bool {
	differs := func(x Exchange) bool { return x.Google != nil && !x.Google.Agrees }
	return x.Request.IsRead() && x.title() == before.title() && x.Outcome() == before.Outcome() && !differs(x) && !differs(before)
}

func (c Comparison) contrast(what string) Contrast {
	contrast := Contrast{Summary: c.summary(what), Agrees: c.Agrees}
	for _, d := range c.Differences[:min(len(c.Differences), mostDifferences)] {
		contrast.Differences = append(contrast.Differences, BothSides{d.Field, shown(d.Field, d.Google), shown(d.Field, d.Emulator)})
	}
	return contrast
}

func (r *Report) sections() (sections []Section) {
	var made []paste.Note
	for _, p := range r.Prerequisites {
		made = append(made, paste.Note{Text: p.Resource + ": " + p.Summary})
	}
	for _, s := range []Section{{"Warnings", slices.Clone(r.Warnings)}, {"Set up first", made}, {"Assumed", slices.Clone(r.Assumptions)}} {
		for i, note := range s.Notes {
			s.Notes[i].Text = report.Cut(report.RedactText(note.Text))
		}
		if len(s.Notes) > 0 {
			sections = append(sections, s)
		}
	}
	return sections
}
