package paste

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/yamltree"
)

var (
	yamlKey     = lazy.Regexp(`^(?:- +)?(?:[a-z][\w.-]*|['"‘“]@type['"’”]):(?:\s|$)`)
	curlyScalar = lazy.Regexp(`(?m)(^[ \t-]*|:[ \t]+)[‘’“”]([^\n]*?)[‘’“”](:|[ \t]*$)`)
	maskedValue = lazy.Regexp(`(?m)(:[ \t]+|^[ \t]*- +)((?:\*\*\*|\{\{|%\w+%|\[[A-Z_]+\])[^\n]*)$`)
)

// yamlBlock finds what gcloud prints for describe, export and logging read.
func (s *scanner) yamlBlock(first line) int {
	isPassedOver := s.dropped < s.noYAMLUntil || s.inConfiguration || first.fromProvider || first.chatter
	if isPassedOver || !yamlKey().MatchString(head(strings.TrimSpace(first.text))) {
		return 0
	}
	texts, lines, cut := s.gatherYAML(first)
	s.noYAMLUntil = s.dropped + lines.index + 1
	if len(texts) < 2 {
		return 0
	}
	value, err := parseYAML(texts)
	doc := document{value: value, line: first.number, lastLine: lines.number(), untyped: true}
	isLiteral := slices.ContainsFunc(texts, func(text string) bool { return strings.HasSuffix(text, "{") })
	if err != nil && !isLiteral {
		doc.value, doc.lastLine = readableFields(texts), first.number
		doc.damage = &damage{problem: "counting from there, " + err.Error(), open: 1}
	}
	switch {
	case lines.isFull():
		doc.damage = &damage{problem: tooLarge, open: 1}
	case cut > 0:
		doc.lastLine, doc.damage = cut, &damage{problem: elided, cut: true, open: 1}
	}
	if !s.recognise(doc) {
		return 0
	}
	return lines.index + 1
}

// parseYAML reads a block. What a tab stood for is unknown, so the first width at which it parses is taken.
func parseYAML(texts []string) (value jsontree.Value, err error) {
	hasTabs := slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, "\t") })
	for _, width := range []int{8, 4, 2} {
		var documents []yamltree.Document
		if documents, err = yamltree.Parse(yamlText(texts, width)); err == nil && len(documents) > 0 {
			return documents[0].Value, nil
		}
		if !hasTabs {
			break
		}
	}
	return value, err
}

// readableFields returns what can be read of a block that is not valid, which shows whether it was meant as a request.
func readableFields(texts []string) jsontree.Value {
	object, start := jsontree.Record(), 0
	for end := 1; end <= len(texts); end++ {
		if end < len(texts) && (!yamlKey().MatchString(head(texts[end])) || texts[end][0] == '-') {
			continue
		}
		field, err := parseYAML(texts[start:end])
		for kept := (end - start) / 2; err != nil && kept > 0; kept /= 2 {
			field, err = parseYAML(texts[start : start+kept])
		}
		object.Members, start = append(object.Members, field.Members...), end
	}
	return object
}

// gatherYAML returns a block's lines less their common indentation, and the number of the first that is an ellipsis.
func (s *scanner) gatherYAML(first line) (texts []string, lines *cursor, cut int) {
	margin := first.text[:indentOf(first.text)]
	texts, lines = []string{first.text[len(margin):]}, s.cursorAt(0)
	for ahead := *lines; ; {
		next, more := ahead.next()
		text, inside := strings.CutPrefix(next.text, margin)
		// After a blank line these are Markdown's list items and headings.
		isItemOrComment := (strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "# ")) && texts[len(texts)-1] != ""
		switch {
		case !more:
			return texts, lines, cut
		case next.isBlank():
			texts = append(texts, "")
			continue
		case strings.Trim(next.text, " \t.…[]()") == "" && elision().MatchString(head(next.text)):
			cut = cmp.Or(cut, next.number)
		case inside && (indentOf(text) > 0 || isItemOrComment || yamlKey().MatchString(head(text)) && text[0] != '-'):
			texts = append(texts, text)
		default:
			return texts, lines, cut
		}
		*lines = ahead
	}
}

func yamlText(texts []string, tabWidth int) string {
	var all strings.Builder
	for _, text := range texts {
		indent := indentOf(text)
		all.WriteString(strings.ReplaceAll(text[:indent], "\t", strings.Repeat(" ", tabWidth)) + text[indent:] + "\n")
	}
	text := all.String()
	if strings.ContainsAny(text, curlyDouble+curlySingle) {
		text = curlyScalar().ReplaceAllString(text, `$1"$2"$3`)
	}
	return maskedValue().ReplaceAllString(text, "$1'$2'")
}
