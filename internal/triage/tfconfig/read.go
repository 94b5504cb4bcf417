package tfconfig

import (
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

// The limits of what is read.
const (
	maxDepth = 50       // of blocks, and of brackets in a value
	maxValue = 64 << 10 // bytes of one value
	reach    = 400      // how far into a line a statement's start is looked for
)

// Fence is the line that stands for any border of a Markdown code block. Reading never passes it.
const Fence = "```"

var (
	blockStart     = lazy.Regexp(`^([a-zA-Z_][\w-]*)((?:[ \t]*"[^"\n]*"|[ \t]+[\w-]+){0,2})[ \t]*\{`)
	attributeStart = lazy.Regexp(`^(?:([a-zA-Z_][\w.-]*)|"([^"\n]+)")[ \t]*=(?:[^=>]|$)`)
	label          = lazy.Regexp(`"[^"]*"|[\w-]+`)
	elision        = lazy.Regexp(`^(?i:[\[(<]? ?(?:\.{2,}|…+) ?[\])>]?|[\[(<](?:snip|redacted|omitted|truncated|removed|other|more|rest)[^\n\])>]*[\])>]|@@[^\n]*)`)
	saysElided     = lazy.Regexp(`(?i)\.\.\.|…|omitted|snip|hidden|rest of|other (?:config|setting|attr|field)|same as`)
	topLevel       = lazy.Regexp(`^(?:(?:resource|data)[ \t]+"?\w+"?[ \t]*"?[^\s"]+"?|(?:variable|module|output|provider)[ \t]+"[^"]+"|locals|terraform)[ \t]*\{`)
)

func head(text string) string { return text[:min(len(text), reach)] }

// IsStatement reports whether a line starts as an attribute or a block does.
func IsStatement(line string) bool {
	line = head(strings.TrimSpace(line))
	return attributeStart().MatchString(line) || openedBlock(line) != nil
}

// openedBlock returns the header of a block. Two plain words before a brace are prose, or another language.
func openedBlock(text string) []string {
	m := blockStart().FindStringSubmatch(head(text))
	if m == nil || m[2] != "" && m[1] != "dynamic" && m[1] != "provisioner" && m[1] != "backend" && !topLevel().MatchString(m[0]) {
		return nil
	}
	return m
}

// Read reads HCL as people paste it, from the start of a text up to where prose begins. Parts may be left out,
// braces need not match, and line ends may be lost. It returns how many lines it used.
func Read(text string) (config *Node, lines int) {
	r := &reader{text: text, open: []*Node{{}}}
	config = r.open[0]
	for r.statement() {
	}
	r.closeAll()
	return config, strings.Count(text[:r.end], "\n") + 1
}

type reader struct {
	text     string
	at       int
	end      int     // of the last statement
	open     []*Node // the root, and the blocks that are not closed yet
	oddLines int     // since the last statement
}

func (r *reader) current() *Node { return r.open[len(r.open)-1] }

func (r *reader) closeAll() {
	for _, block := range r.open[1:] {
		block.Partial = true
	}
	r.open = r.open[:1]
}

func (r *reader) restOfLine() string {
	line, _, _ := strings.Cut(r.text[r.at:], "\n")
	r.at += len(line)
	return line
}

// statement reads one, or passes over what stands between two. It reports whether more may follow.
func (r *reader) statement() bool {
	rest := strings.TrimLeft(r.text[r.at:], " \t\n,;")
	r.at = len(r.text) - len(rest)
	switch header := openedBlock(rest); {
	case rest == "", strings.HasPrefix(rest, Fence), strings.HasPrefix(rest, "## "), strings.HasPrefix(rest, "### "):
		return false
	case rest[0] == '#' || strings.HasPrefix(rest, "//"):
		r.current().Partial = saysElided().MatchString(r.restOfLine()) || r.current().Partial
		return true
	case strings.HasPrefix(rest, "/*"):
		_, after, _ := strings.Cut(rest, "*/")
		r.at = len(r.text) - len(after)
		return true
	case rest[0] == '}':
		r.at, r.open = r.at+1, r.open[:max(1, len(r.open)-1)]
	case elision().MatchString(head(rest)):
		r.at, r.current().Partial = r.at+len(elision().FindString(head(rest))), true
	case header != nil && len(r.open) <= maxDepth:
		r.block(header)
	case attributeStart().MatchString(head(rest)):
		r.attribute(attributeStart().FindStringSubmatch(head(rest)))
	default: // a remark in a block is passed over; more of them are the prose after a block that was never closed
		r.restOfLine()
		r.oddLines++
		r.current().Partial = r.current().Partial || len(r.open) > 1
		return len(r.open) > 1 && r.oddLines < 2
	}
	r.end, r.oddLines = r.at, 0
	return true
}

func (r *reader) block(header []string) {
	if topLevel().MatchString(header[0]) {
		r.closeAll()
	}
	block := &Node{Name: header[1]}
	for _, word := range label().FindAllString(header[2], -1) {
		block.Labels = append(block.Labels, strings.Trim(word, `"`))
	}
	r.current().Body = append(r.current().Body, block)
	r.at, r.open = r.at+len(header[0]), append(r.open, block)
}

func (r *reader) attribute(start []string) {
	r.at += strings.LastIndexByte(start[0], '=') + 1
	source, used := scanValue(r.text[r.at:])
	r.at += used
	r.current().Body = append(r.current().Body, Attribute(start[1]+start[2], mended(source)))
}
