package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/verdict"
)

// Baseline is the bugs that are known: a line for each attribute and symptom, so that a known cause in a new attribute is new.
type Baseline struct{ lines []string } // as the file has them, with its comments

const baselineHeader = "# Known bugs, for emulator sweep --baseline: an attribute and its symptom on each line."

// entryIn returns a line without its comment, and its attribute.
func entryIn(line string) (entry, attribute string) {
	line, _, _ = strings.Cut(line, "#")
	entry = strings.Join(strings.Fields(line), " ")
	attribute, _, _ = strings.Cut(entry, " ")
	return entry, attribute
}

// ParseBaseline reads a baseline's file.
func ParseBaseline(name, text string) (*Baseline, error) {
	b := &Baseline{}
	for line := range strings.Lines(text) {
		b.lines = append(b.lines, strings.TrimRight(line, "\r\n"))
		entry, attribute := entryIn(line)
		if _, isSymptom := harms[verdict.Symptom(strings.TrimSpace(entry[len(attribute):]))]; entry != "" && !isSymptom {
			return nil, fmt.Errorf("%s:%d: want an attribute and a symptom, such as: google_dataproc_cluster.labels permanent-diff", name, len(b.lines))
		}
	}
	return b, nil
}

// Compare marks the bugs that the baseline knows, lists what is fixed, and returns how many bugs are new.
func (b *Baseline) Compare(r *Report) (fresh int) {
	known := map[string]bool{}
	for _, line := range b.lines {
		if entry, _ := entryIn(line); r.isFixed(line) {
			r.Fixed = append(r.Fixed, entry)
		} else {
			known[entry] = true
		}
	}
	for _, bug := range r.Bugs {
		bug.New = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(bug.lines))), func(line string) bool { return known[line] })
		if bug.IsKnown = len(bug.New) == 0; !bug.IsKnown {
			fresh++
		}
	}
	r.hasBaseline = true
	return fresh
}

func (r *Report) isFixed(line string) bool {
	entry, attribute := entryIn(line)
	return r.swept[attribute] && !slices.ContainsFunc(r.Bugs, func(bug *Bug) bool { return slices.Contains(bug.lines, entry) })
}

// Updated returns the file of a baseline that knows a compared report's bugs. Comments, and lines of what was not swept, stay.
func (b *Baseline) Updated(r *Report) string {
	lines := slices.DeleteFunc(slices.Clone(b.lines), r.isFixed)
	if len(b.lines) == 0 {
		lines = []string{baselineHeader}
	}
	var added []string
	for _, bug := range r.Bugs {
		added = append(added, bug.New...)
	}
	slices.Sort(added)
	return strings.Join(append(lines, slices.Compact(added)...), "\n") + "\n"
}
