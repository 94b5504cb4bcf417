package paste

import (
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// A configuration says what a provider is to make: HCL, a plan, or a program for Pulumi's gcp provider.
// Its blocks are named after the API's fields, and are no bodies.

var (
	pulumiImport   = lazy.Regexp(`\bpulumi_gcp\b|["']@pulumi/gcp["'/]|pulumi-gcp/sdk|\bPulumi\.Gcp\b`)
	pulumiResource = lazy.Regexp(`\b[Gg]cp\.\w+\.[A-Z]\w*\(|\bnew (?:dataproc|container)\.[A-Z]\w*\(`)
	// What opens a resource or its arguments, once the provider is known to be imported.
	pulumiStatement = lazy.Regexp(`\b(?:dataproc|container)\.[A-Z]\w*\(|^\s*(?:export )?(?:const |let |var )?\w+(?:: *[\w.\[\]]+)?\s*=\s*[{\[]`)
	// The heading of a resource in Pulumi's preview, or in a plan of Terraform 0.11.
	changeHeading = lazy.Regexp(`^\s*[-+~/]*\s*gcp:\w+/\w+:\w+: \(|^\s*[-+~/]+ +(?:module\.\S+\.)?google_\w+\.\S+(?: \(.*\))?\s*$`)

	stringOrComment = lazy.Regexp(`"(?:\\.|[^"\\])*"|'[^']*'|(?:^|\s)(?:#|//).*`)
	heredocOpening  = lazy.Regexp(`<<-?(\w+)\s*$`)
	// What may stand at the margin of a block that has lost its indentation.
	innerLine = lazy.Regexp(`^\s*(?:[-+~] |[\])}"'#]|//|\.\.\.|…|[\w.-]+(?: +"[^"]*")*\s*[={])`)
)

// configurationBlock is the block that the scanner is in.
type configurationBlock struct {
	margin   int
	open     int  // brackets
	indented bool // it has no brackets of its own, so only the margin ends it
	heredoc  string
	last     string // the code of the line before
}

// observeConfiguration follows the blocks of a configuration, and notes whether the line is in one.
func (s *scanner) observeConfiguration(l line) {
	s.inConfiguration = false
	switch {
	case l.fence:
		s.block, s.inProgram = nil, false
	case l.fromProvider || l.chatter || l.isBlank():
	default:
		if s.block == nil || !s.block.holds(l.text) {
			s.block = s.blockOpenedBy(l)
		}
		if s.inConfiguration = s.block != nil; s.inConfiguration && !s.block.goesOnAfter(l.text) {
			s.block = nil
		}
	}
}

func (s *scanner) blockOpenedBy(l line) *configurationBlock {
	text, block := head(l.text), &configurationBlock{margin: indentOf(l.text)}
	if isData(text) {
		return nil
	}
	if strings.Contains(text, "ulumi") && pulumiImport().MatchString(text) {
		s.inProgram, s.hasConfiguration = true, true
	}
	switch {
	case (strings.Contains(text, "gcp:") || strings.Contains(text, " google_")) && changeHeading().MatchString(text):
		block.indented = true
	case strings.Contains(text, "(") && startsOutsideData(pulumiResource().FindStringIndex(text), text):
	case s.inProgram && pulumiStatement().MatchString(text):
	default:
		switch s.judgeBlock(text) {
		case notHCL:
			return nil
		case onlyBlocks:
			return block
		}
	}
	s.hasConfiguration = true
	return block
}

func startsOutsideData(at []int, text string) bool {
	return at != nil && !strings.Contains(text[:at[0]], "{")
}

// holds reports whether a line is still in the block, whose closing brackets may have been left out.
func (b *configurationBlock) holds(text string) bool {
	switch {
	case b.heredoc != "" || indentOf(text) > b.margin:
		return true
	case strings.HasPrefix(strings.TrimSpace(text), "{"):
		return asksForValue(b.last) || strings.HasSuffix(b.last, ",")
	default:
		return innerLine().MatchString(head(text)) || b.last != "" && strings.ContainsAny(b.last[len(b.last)-1:], "{[(,")
	}
}

// goesOnAfter takes a line of the block, and reports whether more must follow.
func (b *configurationBlock) goesOnAfter(text string) bool {
	if b.heredoc != "" {
		if strings.TrimSpace(text) == b.heredoc {
			b.heredoc = ""
		}
		return true
	}
	b.last = strings.TrimSpace(stringOrComment().ReplaceAllString(text, ""))
	for _, c := range []byte(b.last) {
		switch c {
		case '{', '[', '(':
			b.open++
		case '}', ']', ')':
			b.open--
		}
	}
	if m := heredocOpening().FindStringSubmatch(b.last); m != nil {
		b.heredoc = m[1]
	}
	return b.open > 0 || b.indented
}

// isConfiguration spots a provider's resource in JSON or YAML: a plan, a state, a .tf.json or a Pulumi program.
func isConfiguration(value jsontree.Value) bool {
	kind := value.Get("type").Text
	for _, m := range value.Members {
		if strings.HasPrefix(m.Key, "google_dataproc_") || strings.HasPrefix(m.Key, "google_container_") {
			return true
		}
	}
	return strings.HasPrefix(kind, "google_") || strings.HasPrefix(kind, "gcp:")
}
