package paste

import (
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

var (
	// Where data may start: a brace, a message's constructor, or the first field of proto text.
	dataStart = lazy.Regexp(`\{|\b(?:Cluster|ClusterConfig|NodePool|Job|Batch|[A-Z]\w+Request)\(|` +
		`\b(?:project_id|cluster_name|parent|region|name): ?["“]|\b(?:cluster|config|job|node_pool|update|batch):? ?[{<]`)
	assignedTo = lazy.Regexp(`(\w+)(?:: *[\w.\[\], ]+?)?\s*=\s*(?:[\w.]+\.)?$`)
)

// maxMisses is how many false starts make a line something other than data, such as minified code.
const maxMisses = 1000

// literals finds JSON, Python and JavaScript literals and proto text, wherever they start in a line.
func (s *scanner) literals(first line) int {
	text := first.text
	isMask := strings.TrimSpace(text) == masked
	if s.inConfiguration {
		return 0
	}
	if first.fromProvider && !strings.HasPrefix(text, "{") && !isMask {
		return 0 // the provider's remarks repeat what its dumps show
	}
	if fieldStart().MatchString(head(text)) || isMask {
		if used := s.bareFields(first, text); used > 0 {
			return used
		}
	}
	for misses := 0; misses < maxMisses && strings.ContainsAny(text, "{(:") && s.failure == nil; {
		at := dataStart().FindStringIndex(text)
		if at == nil {
			break
		}
		if c := text[at[0]]; 'a' <= c && c <= 'z' {
			if used := s.bareFields(first, text[at[0]:]); used > 0 {
				return used
			}
			text = text[at[1]-1:]
			continue
		}
		p := s.literalAt(0, text[at[0]:])
		value := p.value()
		if p.damage == nil && strings.Contains(text[:at[0]], "=") {
			if m := assignedTo().FindStringSubmatch(text[max(0, at[0]-prefixReach):at[0]]); m != nil {
				s.variables.set(m[1], value, first.number)
			}
		}
		switch recognised := s.recognise(documentOf(p, value, first)); {
		case recognised && p.damage != nil:
			p.skipRemains()
			return p.lines.index + 1
		case p.lines.index > 0 && p.damage == nil:
			s.lines[p.lines.index].text = p.rest
			return p.lines.index
		case p.lines.index > 0:
			return p.lines.index
		case len(p.rest) >= len(text):
			return 1
		}
		if text = p.rest; p.damage != nil {
			misses++
		}
	}
	return 0
}

func (s *scanner) literalAt(index int, text string) *literal {
	start, _ := s.at(index)
	lines := s.cursorAt(index)
	lines.fromProvider, lines.size = start.fromProvider && !start.chatter, len(text)
	return &literal{rest: text, indent: indentOf(start.text), lines: lines, start: index, variables: &s.variables}
}

// bareFields reads members that have no braces around them.
func (s *scanner) bareFields(first line, text string) int {
	if s.dropped < s.noFieldsUntil {
		return 0
	}
	p := s.literalAt(0, text)
	var value jsontree.Value
	if strings.TrimSpace(text) == masked {
		value = p.value()
	} else {
		value = p.fields()
	}
	if next, _, _ := p.lines.peek(); p.damage == nil && strings.HasPrefix(strings.TrimSpace(p.rest+next.text), "}") {
		p.depth = 1
		p.fail(true, "its beginning is missing")
	}
	if doc := documentOf(p, value, first); !hasBlock(value) || !s.recognise(doc) {
		// The last line may start something else, unless it is the only one.
		s.noFieldsUntil = s.dropped + max(p.lines.index, 1)
		return 0
	}
	p.skipRemains()
	return p.lines.index + 1
}

func hasBlock(object jsontree.Value) bool {
	for _, m := range object.Members {
		if m.Value.Kind >= jsontree.Array {
			return true
		}
	}
	return false
}

func documentOf(p *literal, value jsontree.Value, first line) document {
	p.giveBack()
	return document{value: value, line: first.number, lastLine: p.lines.number(), damage: p.damage, unmasked: p.unmasked}
}

// parseText reads a body that is all in one string, such as an argument of curl.
func (s *scanner) parseText(text string, number int) document {
	if strings.HasPrefix(strings.TrimLeft(text, "{[ \n"), `\"`) { // quoted once more than a POSIX shell needs, for Windows
		text = strings.ReplaceAll(text, `\"`, `"`)
	}
	if len(text) > maxBody {
		return document{line: number, lastLine: number, damage: &damage{problem: tooLarge}}
	}
	p := &literal{rest: text, variables: &s.variables}
	value := p.value()
	if p.skip() != 0 {
		p.unexpected("the end")
	}
	lastLine := number + s.step*strings.Count(text[:max(0, len(text)-len(p.rest))], "\n")
	return document{value: value, line: number, lastLine: lastLine, damage: p.damage, unmasked: p.unmasked}
}
