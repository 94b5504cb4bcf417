// Package issue reads a bug report or a whole thread: its configurations, plans and programs,
// the changes that its words describe, its provider's version and its date.
package issue

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// The limits, which docs/repro.md states.
const (
	maxText  = 8 << 20 // apart from log lines
	maxProse = 3000    // lines that are searched for changes and versions
	maxCode  = 2000    // attributes and blocks
)

// Issue is what a report holds.
type Issue struct {
	Snippets []Snippet
	Edits    []Edit
	Provider Provider
	Date     time.Time // zero if the text has none

	title []string        // its words
	prose string          // in lower case, with the plans
	words map[string]bool // of prose
}

// line is a line of the report. A post is the opening text or one comment.
type line struct {
	number, post int
	text         string
}

// Read reads a report. Nothing in it is run, and no file that it names is opened.
func Read(r io.Reader) (*Issue, error) {
	var lines, logged []line
	var firstLogged time.Time
	size, post := 0, 0
	err := paste.EachLine(r, func(l paste.Line) error {
		if firstLogged.IsZero() {
			firstLogged = l.Time
		}
		if l.Logged && !l.Fence {
			if logged == nil && strings.Contains(l.Text, "terraform-provider-google") && userAgent().MatchString(l.Text) {
				logged = []line{{l.Number, post, l.Text}}
			}
			return nil
		}
		if size += len(l.Text) + 1; size > maxText {
			return fmt.Errorf("line %d: the text, less its log lines, passes the limit of %d MiB", l.Number, maxText>>20)
		}
		if len(l.Text) < 100 && postStart().MatchString(l.Text) {
			post++
		}
		for _, text := range tidy(l) {
			lines = append(lines, line{l.Number, post, text})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	i := &Issue{}
	prose := slices.DeleteFunc(i.findSnippets(lines), func(l line) bool { return strings.TrimSpace(l.text) == "" || boilerplate().MatchString(l.text) })
	if size := i.codeSize(); size > maxCode {
		return nil, fmt.Errorf("the text has %d attributes and blocks, past the limit of %d; paste a part of it", size, maxCode)
	}
	var title line
	if len(prose) > 0 && (len(i.Snippets) == 0 || prose[0].number < i.Snippets[0].Line) {
		title = prose[0]
	}
	i.title = wordSyntax().FindAllString(title.text, -1)
	prose = prose[:min(len(prose), maxProse)]
	i.keepProse(prose)
	i.Edits = slices.Concat(commentEdits(lines), proseEdits(prose, title, recurring().MatchString(i.prose)))
	i.Provider = findProvider(slices.Concat(prose, logged), i.Snippets)
	i.Date = findDate(prose, firstLogged)
	return i, nil
}

var (
	postStart   = lazy.Regexp(`^\s*(?:\[[\w-]+(?:\[bot\])?\]|(?:#+ |\*\*)?@?[\w-]+(?:\*\*)?(?: ·)? (?:commented|comment ·|wrote:|replied).*|(?:#+ )?Comment (?:by|from|\d).*)\s*$`)
	afterProse  = lazy.Regexp(`^(.*[^\s~+/-]) +((?:resource "google_\w+" "[^"]+"|terraform|locals|provider "google(?:-beta)?") \{.*)$`)
	isQuotation = lazy.Regexp(`^\s*(?:\d+:|#|//)|\{`)
	typography  = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'", "\t", "  ", `\_`, "_", "<br>", "")
)

func (i *Issue) codeSize() (size int) {
	for _, s := range i.Snippets {
		for range s.Config.All() {
			size++
		}
	}
	return size
}

// tidy puts the border of a code block, and a block that starts after prose, on lines of their own.
func tidy(l paste.Line) []string {
	text := strings.TrimRight(typography.Replace(l.Text), " ")
	trimmed := strings.TrimSpace(text)
	inner := strings.Trim(trimmed, "`")
	switch {
	case l.Fence || trimmed != "" && inner == "" || trimmed == "<pre>" || trimmed == "</pre>":
		return []string{tfconfig.Fence}
	case strings.Count(trimmed, "`") == 1 && trimmed[0] == '`' && tfconfig.IsStatement(inner):
		return []string{tfconfig.Fence, inner}
	case trimmed == "}`", strings.Count(trimmed, "`") == 2 && len(inner) == len(trimmed)-2 && tfconfig.IsStatement(inner):
		return []string{inner, tfconfig.Fence}
	case !strings.Contains(text, " {"):
		return []string{text}
	}
	if m := afterProse().FindStringSubmatch(text); m != nil && !isQuotation().MatchString(m[1]) && strings.Trim(m[1], " •*") != "" {
		return m[1:]
	}
	return []string{text}
}

var (
	wordSyntax = lazy.Regexp(`\w+`)
	// boilerplate is what an issue's template says, whatever the issue.
	boilerplate = lazy.Regexp(`(?i)^\W*(?:panic output\W*$|debug output\W*$|please (?:vote|do not leave|provide)|if (?:you are interested|an issue is assigned|terraform produced))|^\s*<!--.*-->\s*$`)
	recurring   = lazy.Regexp(`\b(?:every|each|subsequent) (?:time|run|plan|apply|terraform|later)|\balways\b|perma|perpetual`)
)
