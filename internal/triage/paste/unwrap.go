package paste

import (
	"cmp"
	"html"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	stampSyntax  = `\d{4}[-/]\d\d[-/]\d\d(?:T|,? )\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d| UTC)?`
	prefixReach  = 300 // how far into a line a wrapper may go
	maxWrappers  = 12
	maxEmbedding = 2 // of a text in a JSON string in a text
)

var (
	escapeCode = lazy.Regexp(`(?:\x1b|\^\[|␛|←|\x{FFFD}|\\x1b|\\033)\[[0-9;?]*[A-Za-z]`)
	bareColour = lazy.Regexp(`\[\d\d?(?:;\d+)*m`)
	// The time that a CI system or a logger puts first, with the columns before and the level after it.
	timePrefix = lazy.Regexp(`^(?:(?:[^\t]*\t){2}(` + stampSyntax + `)|[^"{]{0,120}?(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{7}Z)|` +
		`\[?(` + stampSyntax + `)\]?)(?: \{[\w.]+:\d+\} [A-Z]+ -| [A-Z]{4,7} -)?(?:[ \t]|$)`)
	otherPrefix = lazy.Regexp(`^(?:Step #\d+(?: - "[^"]*")?:|\[?\d\d:\d\d:\d\d(?:\.\d+)?\]?(?: STD(?:OUT|ERR) +(?:\[\S+\] )?\w+:)?|` +
		`\w[\w.-]*[-_]\d+ +\||\[(?:DEBUG|INFO)\] plugin: terraform(?:\.exe)?:)(?: |$)|^##\[\w+\]`)
	logLevel  = lazy.Regexp(`^(?:\d{4}/\d\d/\d\d [\d:]{8} )?\[(?:TRACE|DEBUG|INFO|WARN|ERROR)\]`)
	progress  = lazy.Regexp(`^[\w.\[\]"-]+: (?:Still \w+ing|Creating|Modifying|Destroying|Reading|Refreshing state|\w+ complete after)`)
	glogHead  = lazy.Regexp(`^[IWEF]\d{4} [\d:.]+ +\d+ \S+:\d+\] `)
	colourTag = lazy.Regexp(`<\{%[^%]*%\}>`)
)

// appendUnwrapped strips a line's wrappers, outermost first. A JSON log entry may hold several lines.
func appendUnwrapped(lines []line, l line, depth int) []line {
	l.text = withoutMarkup(l.text)
	for range maxWrappers {
		if message, isEntry := jsonLogEntry(&l); isEntry && depth < maxEmbedding {
			for text := range strings.SplitSeq(message, "\n") {
				l.text = strings.TrimRight(text, "\r")
				lines = appendUnwrapped(lines, l, depth+1)
			}
			return lines
		}
		// After the provider's prefix comes nothing but its own text.
		if l.fromProvider || isData(l.text) || (!providerPrefix(&l) && !quoteMark(&l) && !pulumiEvent(&l) && !logPrefix(&l)) {
			break
		}
	}
	if i := strings.LastIndex(l.text, ": timestamp="); i >= 0 && !isData(l.text) {
		l.text = l.text[:i]
	}
	l.text = withoutEnding(withoutEnding(l.text, "^M"), "<{%reset%}>)")
	stripFence(&l)
	l.chatter = l.chatter || isChatter(head(l.text))
	return append(lines, l)
}

// withoutEnding cuts a wrapper's last mark, and any spaces that a logger put after it.
func withoutEnding(text, mark string) string {
	if rest, found := strings.CutSuffix(strings.TrimRight(text, " \t"), mark); found {
		return rest
	}
	return text
}

// isData reports whether a line is JSON, in which whatever looks like a wrapper is inside a string.
func isData(text string) bool {
	text = strings.TrimLeft(text, " \t[{")
	return strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, `"http`)
}

func head(text string) string { return text[:min(len(text), prefixReach)] }

func withoutMarkup(text string) string {
	if strings.Contains(text, "\x1b") || strings.Contains(text, "[0m") || strings.Contains(text, "[[") || strings.Contains(text, "␛") {
		if text = escapeCode().ReplaceAllString(text, ""); strings.Contains(text, "[0m") && !strings.Contains(text, `\u001b`) {
			text = bareColour().ReplaceAllString(text, "")
		}
	}
	if strings.Contains(text, "&quot;") || strings.Contains(text, "&#3") || strings.HasPrefix(text, "&gt;") {
		text = html.UnescapeString(text)
	}
	return text
}

// jsonLogEntry opens a line of TF_LOG=JSON.
func jsonLogEntry(l *line) (message string, isEntry bool) {
	if !strings.HasPrefix(strings.TrimSpace(l.text), `{"@`) || !strings.Contains(l.text, `"@message"`) {
		return "", false
	}
	entry, err := jsontree.Parse([]byte(l.text))
	if err != nil {
		return "", false
	}
	l.stamp = cmp.Or(entry.Get("@timestamp").Text, l.stamp)
	l.fromProvider = strings.Contains(entry.Get("@module").Text, "provider-google")
	l.chatter = !l.fromProvider
	return entry.Get("@message").Text, true
}

// providerPrefix cuts all up to "provider.terraform-provider-NAME: ", whatever
// stands before it. It is written out because a log has millions of these.
func providerPrefix(l *line) bool {
	before, name, found := strings.Cut(head(l.text), "terraform-provider-")
	end := strings.IndexAny(name, ": ")
	if !found || end < 0 || name[end] != ':' || strings.Contains(before, `{"`) ||
		(!strings.HasSuffix(before, "provider.") && !strings.HasSuffix(before, "plugin.") && !strings.HasSuffix(before, "plugin: ")) {
		return false
	}
	if level := strings.LastIndex(before, " ["); level > 0 {
		l.stamp = before[strings.LastIndexAny(before[:level], " \t")+1 : level]
		if len(l.stamp) < len("2006-01-02T15:04:05") {
			l.stamp = before[max(0, level-len("2006/01/02 15:04:05")):level]
		}
	}
	l.text = strings.TrimPrefix(l.text[len(before)+len("terraform-provider-")+end+1:], " ")
	l.fromProvider = strings.HasPrefix(name, "google")
	l.chatter = !l.fromProvider
	return true
}

// quoteMark cuts the mark of a reply, of a Terraform diagnostic, or of curl -v.
func quoteMark(l *line) bool {
	text := strings.TrimLeft(l.text, " ")
	for _, mark := range []string{">", "│", "More?", "| ", "< "} {
		if rest, marked := strings.CutPrefix(text, mark); marked {
			if l.text = rest; !strings.HasSuffix(mark, " ") {
				l.text = strings.TrimPrefix(rest, " ")
			}
			return true
		}
	}
	return false
}

// pulumiEvent opens the engine's wrapper around a provider's line. Its other lines are chatter.
func pulumiEvent(l *line) bool {
	if _, event, found := strings.Cut(l.text, "eventSink::"); found {
		if _, inside, opens := strings.Cut(event, "("); opens {
			if inside = withoutEnding(inside, "^M"); strings.Contains(inside, "%}>)") || !strings.Contains(inside, "<{%") {
				inside = withoutEnding(inside, ")")
			}
			l.text, l.chatter = colourTag().ReplaceAllString(inside, ""), false
			return true
		}
	}
	rest, found := strings.CutPrefix(strings.TrimLeft(l.text, " "), "debug:")
	if found && (rest == "" || rest[0] == ' ') && !isYAMLValue(rest) {
		l.text = strings.TrimPrefix(rest, " ")
		return true
	}
	return false
}

// isYAMLValue tells a key named debug from Pulumi's prefix.
func isYAMLValue(text string) bool {
	text = strings.TrimRight(text, " \t")
	return strings.HasPrefix(text, " '") || text == " true" || text == " false" || text == " enabled"
}

func logPrefix(l *line) bool {
	start := head(l.text)
	if !strings.ContainsAny(start, ":|#") {
		return false
	}
	if strings.Count(start, ":") >= 2 {
		if m := timePrefix().FindStringSubmatch(start); m != nil {
			l.text, l.stamp = l.text[len(m[0]):], cmp.Or(m[1], m[2], m[3])
			return true
		}
	}
	prefix := otherPrefix().FindString(start)
	l.text = l.text[len(prefix):]
	return prefix != ""
}

// stripFence keeps what shares a line with a fence, as in ```{ and }```.
func stripFence(l *line) {
	text := strings.TrimSpace(l.text)
	if !strings.HasPrefix(text, "```") && !strings.HasSuffix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return
	}
	if l.text = strings.Trim(text, "`~"); !strings.ContainsAny(strings.TrimSpace(l.text), " {}[]:'\"") {
		l.text, l.fence = "", true
	}
}

func isChatter(text string) bool {
	switch {
	case text == "" || text[0] == ' ' || text[0] == '"':
		return false
	case text[0] == '[' || text[0] == '2':
		return logLevel().MatchString(text)
	default:
		return strings.Contains(text, ": ") && strings.Contains(text, ".") && progress().MatchString(text) ||
			strings.Contains(text, ".go:") && glogHead().MatchString(text)
	}
}
