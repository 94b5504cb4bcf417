package paste

import "strings"

// gcloudStart begins a request of gcloud's, and looks like one more key.
const gcloudStart = "uri: http"

// opensExchange reports whether a line starts a request or an answer, and so is no part of a body before it.
func opensExchange(l line) bool {
	text := strings.TrimSpace(head(l.text))
	if isData(text) {
		return false
	}
	if mentionsMethod(text) {
		if at := requestLine().FindStringIndex(text); at != nil && isOutsideStrings(text[:at[0]]) {
			return true
		}
	}
	return opensCurl(l) || strings.HasPrefix(text, gcloudStart) || strings.Contains(text, "-- response start --") ||
		strings.Contains(text, "HTTP/") && statusLine().MatchString(text) ||
		strings.Contains(l.text, "map[") && pulumiCall().MatchString(l.text)
}

func opensCurl(l line) bool {
	text := head(l.text)
	if !strings.Contains(text, "curl") {
		return false
	}
	at := curlWord().FindStringSubmatchIndex(text)
	return at != nil && (isOutsideStrings(text[:at[2]]) || echoedInput().MatchString(text[:at[2]]))
}

func isOutsideStrings(before string) bool { return !strings.ContainsAny(before, `"'“‘`) }

// opensBody reports whether a brace has come back to the margin, where no part of the lines before it stands.
func opensBody(previous, l line, margin int) bool {
	return indentOf(l.text) <= margin && indentOf(previous.text) > margin && strings.HasPrefix(strings.TrimSpace(l.text), "{")
}

// giveBack moves a cursor that has read past the end of an unclosed body back to that end, and reports whether it had.
func (c *cursor) giveBack(start int) bool {
	first, _ := c.window.at(start)
	for i, previous := start+1, first; i <= c.index; i++ {
		l, _ := c.window.at(i)
		if opensExchange(l) || opensBody(previous, l, indentOf(first.text)) {
			c.index = i - 1
			return true
		}
		if !l.isBlank() && !l.chatter {
			previous = l
		}
	}
	return false
}

// gathering joins the lines of a block, and knows where it would have ended if it turns out never to close.
type gathering struct {
	strings.Builder
	fallback *cursor
	length   int // of the text at the fallback
}

// mayEndAt notes the first place at which something else may start.
func (g *gathering) mayEndAt(lines cursor) {
	if g.fallback == nil {
		g.fallback, g.length = &lines, g.Len()
	}
}

// unclosed returns the text of a block that never closed, and moves the cursor back to its end.
func (g *gathering) unclosed(lines *cursor) string {
	if g.fallback == nil || lines.isFull() {
		return g.String()
	}
	*lines = *g.fallback
	return g.String()[:g.length]
}

// remainMarks start the lines of a body that has lost its indentation.
const remainMarks = `"'{}[].*`

// skipRemains moves past what is left of a damaged body, whose parts are no requests of their own.
func (c *cursor) skipRemains(start int) {
	first, _ := c.window.at(start)
	for margin := indentOf(first.text); ; c.next() {
		previous, _ := c.window.at(c.index)
		next, _, more := c.peek()
		text := strings.TrimSpace(next.text)
		if !more || text == "" || indentOf(next.text) <= margin && !strings.ContainsAny(text[:1], remainMarks) {
			return
		}
		if opensExchange(next) || opensBody(previous, next, margin) || text[0] == '{' && indentOf(next.text) <= margin && !asksForValue(previous.text) {
			return
		}
	}
}

// asksForValue reports whether a line ends where an object may follow.
func asksForValue(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasSuffix(text, "[") || strings.HasSuffix(text, "(") || strings.HasSuffix(text, ":") || strings.HasSuffix(text, "},")
}

// giveBack ends a damaged literal before whatever followed it without being its part.
func (p *literal) giveBack() {
	if p.damage == nil || p.lines.index <= p.start || p.damage.problem == tooDeep {
		return
	}
	first, _ := p.lines.window.at(p.start)
	stop, _ := p.lines.window.at(p.lines.index)
	text := strings.TrimSpace(stop.text)
	// Among fields without braces, a line at the margin is one of them.
	isNextThing := !p.braceless && text != "" && indentOf(stop.text) <= indentOf(first.text) && !p.damage.cut &&
		(text[0] == '{' && text == strings.TrimSpace(p.rest) || !strings.ContainsAny(text[:1], remainMarks))
	switch {
	case p.lines.giveBack(p.start):
	case isNextThing:
		p.lines.index--
	default:
		return
	}
	if p.rest = ""; p.damage.problem != tooLarge {
		p.damage.problem, p.damage.cut = unclosed, true
	}
}

func (p *literal) skipRemains() {
	if p.damage != nil {
		p.lines.skipRemains(p.start)
	}
}
