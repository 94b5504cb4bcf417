package paste

import (
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

var (
	curlWord = lazy.Regexp(`(?:^|[\s>$%#|;&(` + "`" + `])(curl(?:\.exe)?)(?:\s+(?:[-–—"'“‘\\^$` + "`" + `]|https?:)|\s*$)`)
	// An assignment or a file that a later command may use, after a prompt or none.
	preparation   = lazy.Regexp(`^\s*(?:\S*[$%>] +)?((?:export +|set +)?[A-Za-z_]\w*=\S|(?:cat|tee)\b.*<<)`)
	echoedInput   = lazy.Regexp(`\b(?:echo|cat) .*\|\s*$`)
	heredocMarker = lazy.Regexp(`<<-?\s*['"]?(\w+)`)
	unquotedURL   = lazy.Regexp(`(\s)(https?://(?:<[\w .-]+>|\$\([^()]*\)|[^\s"'\\])+)(\s|$)`)
	curlyArgument = lazy.Regexp(`(?:\s-[\w-]+\s*|curl\s+)[“”‘’]|[“‘]https?:`)
	wordDash      = lazy.Regexp(`(\s)[–—](\w{2})`)
	letterDash    = lazy.Regexp(`(\s)[–—](\w)`)
)

// shellCommand finds curl commands and the assignments before them. It parses; it never runs anything.
func (s *scanner) shellCommand(first line) int {
	text := first.text
	if first.fromProvider || s.dropped < s.noShellUntil || isData(text) {
		return 0
	}
	start := shellStart(text)
	if start < 0 {
		return 0
	}
	if assignment, isWindows := strings.CutPrefix(text[start:], "set "); isWindows {
		name, value, _ := strings.Cut(strings.TrimSpace(assignment), "=")
		s.variables.set(name, jsontree.Text(strings.Clone(value)), first.number)
		return 1
	}
	if start > 0 && text[start-1] == '`' { // inline code
		text = text[:start+strings.IndexByte(text[start:]+"`", '`')]
	}
	lines := s.cursorAt(0)
	if strings.HasSuffix(strings.TrimSpace(text), "^") || windowsPrompt().MatchString(head(text)) {
		s.curl(s.windowsWords(text[start:], lines), "", first.number)
		return lines.index + 1
	}
	command, complete := gatherCommand(text[start:], lines)
	command = straightened(command)
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err == nil && s.walk(file, command, first.number) {
		return lines.index + 1
	}
	s.noShellUntil = s.dropped + lines.index + 1
	if err == nil || !strings.Contains(command, "curl") || !mentionsOurs().MatchString(command) {
		return 0
	}
	switch {
	case lines.isFull():
		s.problem(first.number, "the curl command cannot be read: %s", tooLarge)
	case complete:
		s.problem(first.number, "the curl command cannot be read: %v", err)
	default:
		s.problem(lines.number(), "the curl command of line %d is truncated: a quotation mark is not closed", first.number)
	}
	return lines.index + 1
}

// shellStart returns where a command of interest starts in a line, or -1.
func shellStart(text string) int {
	if strings.Contains(head(text), "=") || strings.Contains(head(text), "<<") {
		if at := preparation().FindStringSubmatchIndex(head(text)); at != nil {
			return at[2]
		}
	}
	if !strings.Contains(text, "curl") {
		return -1
	}
	at := curlWord().FindStringSubmatchIndex(text)
	if at == nil {
		return -1
	}
	if piped := echoedInput().FindStringIndex(text[:at[2]]); piped != nil {
		return piped[0]
	}
	return at[2]
}

// gatherCommand joins lines while a quote or a here-document is open, or a line asks for more.
func gatherCommand(text string, lines *cursor) (command string, complete bool) {
	var all gathering
	var quote rune
	var marker string
	first, _ := lines.window.at(lines.index)
	for previous, hasCurl, inBody := first, false, false; ; {
		trimmed := strings.TrimRight(text, " \t")
		continues := false
		if marker != "" {
			if strings.TrimSpace(text) == marker {
				text, marker = marker, ""
			}
		} else if quote = quoteAfter(quote, text); quote == 0 {
			if continues = strings.HasSuffix(trimmed, `\`) || strings.HasSuffix(trimmed, " `"); continues {
				text = trimmed[:len(trimmed)-1] + `\`
			}
			continues = continues || strings.HasSuffix(trimmed, "|")
		}
		if m := heredocMarker().FindStringSubmatch(trimmed); m != nil && marker == "" && quote != '\'' {
			marker = m[1]
		}
		all.WriteString(text + "\n")
		if quote == 0 && marker == "" && !continues {
			return all.String(), true
		}
		ahead := *lines
		next, more := ahead.next()
		for more && continues && next.isBlank() {
			next, more = ahead.next()
		}
		hasCurl = hasCurl || strings.Contains(text, "curl")
		if !more || !continues && opensExchange(next) || hasCurl && opensCurl(next) {
			if continues {
				return all.String(), true
			}
			return all.unclosed(lines), false
		}
		// Only curl reads lines twice: the next curl ends it, which keeps the time linear.
		if inBody && opensBody(previous, next, indentOf(first.text)) && opensCurl(first) {
			all.mayEndAt(*lines)
		}
		if !next.isBlank() {
			previous = next
		}
		*lines, text, inBody = ahead, next.text, !continues
	}
}

// quoteAfter returns the quotation mark that is open at the end of a line.
func quoteAfter(open rune, text string) rune {
	escaped := false
	for i, r := range text {
		switch {
		case escaped:
			escaped = false
		case r == '\\' && open != '\'':
			escaped = true
		case open == 0 && r == '#' && i > 0 && text[i-1] == ' ':
			return 0
		case open == 0 && strings.ContainsRune(`"'‘“`, r):
			open = r
		case open == r && r < utf8.RuneSelf, open == '‘' && (r == '’' || r == '\''), open == '“' && (r == '”' || r == '"'):
			open = 0
		}
	}
	return open
}

// straightened undoes a word processor's quotes and dashes, and quotes URLs, whose <placeholders> are no redirections.
func straightened(command string) string {
	if curlyArgument().MatchString(command) {
		command = strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(command)
	}
	var out strings.Builder
	var quote rune
	for text := range strings.Lines(command) {
		open := quote
		quote = quoteAfter(quote, text)
		if at := unquotedURL().FindStringSubmatchIndex(text); at != nil && quoteAfter(open, text[:at[4]]) == 0 {
			text = text[:at[4]] + `"` + text[at[4]:at[5]] + `"` + text[at[5]:]
		}
		if open == 0 && strings.ContainsAny(text, "–—") {
			end := strings.IndexByte(text+"{", '{')
			text = letterDash().ReplaceAllString(wordDash().ReplaceAllString(text[:end], "$1--$2"), "$1-$2") + text[end:]
		}
		out.WriteString(text)
	}
	return out.String()
}

// walk takes note of a command's assignments, files and curl calls, and reports whether that is all it holds.
func (s *scanner) walk(file *syntax.File, source string, number int) (used bool) {
	words := shellWords{source, &s.variables}
	var input string // what the command before in a pipe printed
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil {
				// In Python, name=value, is a keyword argument.
				if value := words.text(node.Value); !strings.HasSuffix(value, ",") && !strings.Contains(value, "$(") {
					s.variables.set(node.Name.Value, jsontree.Text(value), number)
					used = used || strings.Contains(value, "\n")
				}
			}
		case *syntax.Stmt:
			call, _ := node.Cmd.(*syntax.CallExpr)
			if call == nil || len(call.Args) == 0 {
				break
			}
			args := words.texts(call.Args)
			heredoc, target := words.redirections(node)
			switch name := strings.TrimSuffix(args[0], ".exe"); {
			case name == "curl":
				s.curl(args, heredoc+input, number)
				used = true
			case name == "echo":
				input = args[len(args)-1]
			case name == "tee" && len(args) > 1:
				target = args[len(args)-1]
				fallthrough
			case name == "cat" && target != "":
				s.variables.set("@"+target, jsontree.Text(heredoc), number)
			case name == "cat" && len(args) > 1:
				input = "@" + args[len(args)-1]
			case name == "cat":
				input = heredoc
			}
		}
		return true
	})
	return used
}
