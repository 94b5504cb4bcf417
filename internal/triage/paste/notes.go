package paste

import (
	"fmt"
	"slices"
	"strings"
)

// appendNote adds a note once, and says so where it starts to leave notes out.
func appendNote(notes []Note, number int, format string, args ...any) []Note {
	switch note := (Note{number, fmt.Sprintf(format, args...)}); {
	case len(notes) > maxNotes || slices.Contains(notes, note):
		return notes
	case len(notes) == maxNotes:
		return append(notes, Note{number, "further notes like these are left out"})
	default:
		return append(notes, note)
	}
}

func (c *collection) assume(number int, format string, args ...any) {
	c.Assumptions = appendNote(c.Assumptions, number, format, args...)
}

func (c *collection) warn(number int, format string, args ...any) {
	c.Warnings = appendNote(c.Warnings, number, format, args...)
}

// problem notes a request that could not be read.
func (c *collection) problem(number int, format string, args ...any) {
	c.seen++
	c.problems = appendNote(c.problems, number, format, args...)
}

func (c *collection) damaged(doc document) {
	if doc.damage.cut {
		c.problem(doc.lastLine, "the body that starts on line %d is truncated: %s. Closing it would replay a different request; paste all of it",
			doc.line, doc.damage.problem)
	} else {
		c.problem(doc.lastLine, "the body that starts on line %d cannot be read: %s", doc.line, doc.damage.problem)
	}
}

func (c *collection) noteUnmasked(doc document) {
	if doc.unmasked {
		c.assume(doc.line, "%s stands for the braces that the CI system masked", masked)
	}
}

// noteOther remembers another API that the text calls, for the message that it calls neither of ours.
func (c *collection) noteOther(name string) {
	const most = 10
	name = strings.TrimSuffix(head(name), ".googleapis.com")
	if name != "" && len(c.others) < most && !slices.Contains(c.others, name) {
		c.others = append(c.others, strings.Clone(name))
	}
}
