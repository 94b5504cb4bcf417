package complete

import (
	"fmt"
	"slices"
	"strings"
)

// topic is the start of one line of assumptions.
type topic int

const (
	madeUp topic = iota
	notGiven
	standsIn
	added
	dropped
	notRun
	neverRun
	topics
)

var headings = [topics]string{
	madeUp:   "made up, as the report does not give them",
	notGiven: "left unset, as the report does not give their values",
	standsIn: "stand-ins for what the report only names",
	added:    "added, so that it runs",
	dropped:  "left out, so that it runs",
	notRun:   "not run",
	neverRun: "never run from a report",
}

// mostListed is how many items a line has.
const mostListed = 8

type notes [topics][]string

func (n *notes) add(t topic, item string) {
	if item = strings.Join(strings.Fields(item), " "); !slices.Contains(n[t], item) {
		n[t] = append(n[t], item)
	}
}

func (n *notes) lines() (lines []string) {
	for t, items := range n {
		if topic(t) == notRun {
			items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(n[standsIn], item) })
		}
		if len(items) > mostListed && topic(t) != neverRun {
			items = append(slices.Clone(items[:mostListed]), fmt.Sprintf("and %d more", len(items)-mostListed))
		}
		if len(items) > 0 {
			lines = append(lines, headings[t]+": "+strings.Join(items, ", "))
		}
	}
	return lines
}
