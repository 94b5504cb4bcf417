package tfconfig

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

var (
	heredocStart  = lazy.Regexp(`^<<-?(\w+)\n`)
	angled        = lazy.Regexp(`^(?:<+[\w ./-]+>+|\*{3,}|\$\{[\w.]+\}|\$\w+|\{\{[\w .]+\}\})`)
	nextStatement = lazy.Regexp(`^[ \t]+(?:[a-z_][\w-]*[ \t]*(?:=[^=>]|\{)|(?:resource|dynamic|data|variable|provider|module) ")`)
	singleQuoted  = lazy.Regexp(`'([^'"\n]*)'`)
)

// valueScanner finds the end of a value, and copies it without comments and elisions.
type valueScanner struct {
	text  string
	at    int
	out   []byte
	isCut bool   // it ends inside a string, whose rest cannot be guessed
	open  []byte // what closes each open bracket, string and interpolation
}

// scanValue returns the value at the start of a text, with its brackets closed, and how much of the text it took.
func scanValue(text string) (source string, used int) {
	s := &valueScanner{text: text}
	for s.at < len(text) && s.step() {
		if len(s.open) > maxDepth || s.at > maxValue || s.isCut {
			return NotShown, s.at
		}
	}
	if slices.Contains(s.open, '"') {
		return NotShown, s.at
	}
	for i := len(s.open) - 1; i >= 0; i-- {
		s.out = append(s.out, s.open[i])
	}
	return strings.TrimSpace(string(s.out)), s.at
}

func (s *valueScanner) copy(n int) {
	n = min(n, len(s.text)-s.at)
	s.out, s.at = append(s.out, s.text[s.at:s.at+n]...), s.at+n
}

func (s *valueScanner) closes(c byte) bool {
	if len(s.open) == 0 || s.open[len(s.open)-1] != c {
		return false
	}
	s.open = s.open[:len(s.open)-1]
	s.copy(1)
	return true
}

func (s *valueScanner) opens(n int, closer byte) {
	s.open = append(s.open, closer)
	s.copy(n)
}

// follows reports whether the last thing copied ends a term.
func (s *valueScanner) follows() bool {
	return len(s.out) > 0 && !strings.ContainsRune(" \t\n,([{=?:", rune(s.out[len(s.out)-1]))
}

func (s *valueScanner) step() (more bool) {
	rest := s.text[s.at:]
	if len(s.open) > 0 && s.open[len(s.open)-1] == '"' {
		s.stepInString(rest)
		return true
	}
	switch c := rest[0]; {
	case c == '\n' && (len(s.open) == 0 || strings.HasPrefix(rest[1:], Fence) || topLevel().MatchString(head(rest[1:]))):
		return false
	case c == ' ' && len(s.open) == 0 && s.follows() && nextStatement().MatchString(head(rest)), c == ',' && len(s.open) == 0:
		return false
	case c == ' ' && len(s.open) > 0 && s.open[len(s.open)-1] == '}' && s.follows() && attributeStart().MatchString(head(rest[1:])):
		s.out, s.at = append(s.out, '\n'), s.at+1 // entries whose line ends were lost
	case c == '#' || strings.HasPrefix(rest, "//"):
		line, _, _ := strings.Cut(rest, "\n")
		s.at += len(line)
	case c == '"':
		s.opens(1, '"')
	case c == '<' && heredocStart().MatchString(head(rest)):
		s.heredoc(rest)
	case !s.follows() && strings.IndexByte(".<\xe2", c) >= 0 && elision().MatchString(head(rest)) && len(s.open) > 0:
		after := rest[len(elision().FindString(head(rest))):]
		s.at = len(s.text) - len(strings.TrimPrefix(after, ","))
	case !s.follows() && strings.IndexByte("<*${", c) >= 0 && angled().MatchString(head(rest)):
		s.out, s.at = append(s.out, NotShown...), s.at+len(angled().FindString(head(rest)))
	case strings.IndexByte("([{", c) >= 0:
		s.opens(1, ")]}"[strings.IndexByte("([{", c)])
	case strings.IndexByte(")]}", c) >= 0:
		return s.closes(c)
	default:
		s.copy(1)
	}
	return true
}

func (s *valueScanner) stepInString(rest string) {
	switch {
	case rest[0] == '\n':
		s.open, s.out, s.isCut = s.open[:len(s.open)-1], append(s.out, '"'), true
	case rest[0] == '\\', strings.HasPrefix(rest, "$$"), strings.HasPrefix(rest, "%%"):
		s.copy(2)
	case strings.HasPrefix(rest, "${"), strings.HasPrefix(rest, "%{"):
		s.opens(2, '}')
	case !s.closes(rest[0]):
		s.copy(1)
	}
}

func (s *valueScanner) heredoc(rest string) {
	word, length := heredocStart().FindStringSubmatch(head(rest))[1], 0
	for line := range strings.Lines(rest) {
		if strings.TrimSpace(line) == word || strings.HasPrefix(line, Fence) {
			length += len(strings.TrimRight(line, " \t\n"))
			break
		}
		length += len(line)
	}
	s.copy(length)
}

// mended returns a value that parses: the source itself, what it evidently means, or NotShown.
func mended(source string) string {
	if source == "True" || source == "False" {
		return strings.ToLower(source)
	}
	for _, text := range []string{source, singleQuoted().ReplaceAllString(source, `"$1"`), strings.TrimRight(source, ". `…")} {
		if Parse(text) != nil {
			return text
		}
	}
	return NotShown
}
