package paste

import (
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

var windowsPrompt = lazy.Regexp(`^\s*[A-Z]:\\[^>]*>`)

// windowsWords splits a command as cmd.exe and the C runtime do, reading on after a closing caret.
func (s *scanner) windowsWords(text string, lines *cursor) (words []string) {
	var command strings.Builder
	for more := true; more; {
		text, more = strings.CutSuffix(strings.TrimRight(text, " \t"), "^")
		command.WriteString(text)
		next, _, _ := lines.peek()
		if more = more && !opensCurl(next); more {
			next, more = lines.next()
			text = next.text
		}
	}
	text = command.String()
	if curlyArgument().MatchString(text) {
		text = strings.NewReplacer("“", `"`, "”", `"`).Replace(text)
	}
	if strings.Contains(text, `^"`) { // as a browser's "copy as cURL" escapes it
		text = strings.NewReplacer("^^", "^", "^", "").Replace(text)
	}
	var word []byte
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c, pair := text[i], text[i:min(i+2, len(text))]; {
		case pair == `\"`, pair == `""` && quoted:
			word, i = append(word, '"'), i+1
		case c == '"':
			quoted = !quoted
		case (c == ' ' || c == '\t') && !quoted:
			words, word = appendWord(words, s.variables.interpolate(string(word))), word[:0]
		default:
			word = append(word, c)
		}
	}
	return appendWord(words, s.variables.interpolate(string(word)))
}

func appendWord(words []string, word string) []string {
	if word == "" {
		return words
	}
	return append(words, word)
}
