package paste

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

// HCL and proto text open their blocks alike. They differ in the first value: name = value, or name: value.

type blockKind int

const (
	notHCL     blockKind = iota
	isHCL                // by its labels or its first value
	onlyBlocks           // it has no value to go by, and does not start as a request does
)

var (
	blockOpening = lazy.Regexp(`^([^{]*?)([A-Za-z_][\w-]*)((?: +"[^"]*")*)\s*(=\s*)?\{`)
	// What a plan, a diff or a diagnostic puts before a line of HCL.
	lineMarks    = lazy.Regexp(`^[-+~/<=\s]*(?:\d+:\s*)?$`)
	noValue      = lazy.Regexp(`^(?:[-+~\s{}…]|\.\.\.+|#.*|//.*|/\*.*\*/|[\w-]+\s*\{)*`)
	hclAttribute = lazy.Regexp(`^(?:"[^"]*"|[\w.-]+)\s*=(?:[^=>]|$)|^\w+(?: +"[^"]*")+\s*\{`)
)

var (
	labelledBlocks = []string{"resource", "data", "module", "provider", "variable", "output", "dynamic"}
	codeBlocks     = []string{"try", "else", "finally", "do", "static"} // JavaScript's and Java's, which hold assignments too
	requestFields  = []string{"cluster", "config", "job", "node_pool", "update", "batch"}
)

// maxLookAhead is how many lines of a block are searched for its first value.
const maxLookAhead = 50

// judgeBlock says what kind of block the scanner's first line opens.
func (s *scanner) judgeBlock(text string) blockKind {
	if !strings.Contains(text, "{") {
		return notHCL
	}
	m := blockOpening().FindStringSubmatch(text)
	if m == nil || slices.Contains(codeBlocks, m[2]) {
		return notHCL
	}
	name, isLabelled, isAssigned, startsLine := m[2], m[3] != "", m[4] != "", lineMarks().MatchString(m[1])
	if isLabelled && slices.Contains(labelledBlocks, name) {
		return isHCL
	}
	if !startsLine && !strings.Contains(name, "_") && !slices.Contains(requestFields, name) {
		return notHCL
	}
	kind := s.firstValue(text[len(m[0]):], isAssigned)
	if kind == onlyBlocks && (isAssigned || !startsLine || slices.Contains(requestFields, name)) {
		return notHCL
	}
	return kind
}

// firstValue reads on from an opening brace, through the empty blocks that follow unless it is to stay inside.
func (s *scanner) firstValue(text string, stayInside bool) blockKind {
	lines, open := s.cursorAt(0), 1
	for range maxLookAhead {
		passed := noValue().FindString(text)
		open += strings.Count(passed, "{") - strings.Count(passed, "}")
		switch rest := text[len(passed):]; {
		case open <= 0 && (rest != "" || stayInside):
			if strings.Contains(rest, ":") {
				return notHCL
			}
			return onlyBlocks
		case hclAttribute().MatchString(rest):
			return isHCL
		case rest != "":
			return notHCL
		}
		next, more := lines.next()
		if !more || open <= 0 && next.isBlank() {
			break
		}
		text = head(next.text)
	}
	return onlyBlocks
}
