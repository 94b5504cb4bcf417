package paste

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

var pulumiCall = lazy.Regexp(`["“']?(https://[^\s"”']+)["”']?\s+map\[`)

// pulumiError finds the URL and Go map that Pulumi's native provider appends to a refusal.
func (s *scanner) pulumiError(first line) int {
	lines, text := s.cursorAt(0), first.text
	if strings.HasSuffix(strings.TrimSpace(text), `"`) && strings.Contains(text, `"https://`) {
		if next, _, _ := lines.peek(); strings.HasPrefix(strings.TrimSpace(next.text), "map[") {
			lines.next()
			text += " " + next.text
		}
	}
	if !strings.Contains(text, "map[") || isData(text) {
		return 0
	}
	at := pulumiCall().FindStringSubmatchIndex(text)
	if at == nil {
		return 0
	}
	address := text[at[2]:at[3]]
	r, reason := s.impliedRequest(address, first.number)
	if !isOurs(r) {
		return 0
	}
	s.assume(first.number, "the method is %s, as %s", r.Method, reason)
	dump := gatherBrackets(text[at[1]-len("map["):], lines)
	p := goMap{rest: dump}
	body := document{value: p.object(r.Route.BodyType(), nil), line: first.number, lastLine: lines.number(), untyped: true}
	if body.damage = p.damage; lines.isFull() {
		body.damage = &damage{problem: tooLarge}
	}
	for _, key := range p.spaced {
		s.assume(first.number, "the spaces after %s are part of its value; Go prints maps without quotes", key)
	}
	s.add(r, body)
	if m := goRefusal().FindStringSubmatch(text[:at[0]]); m != nil {
		status, _ := strconv.Atoi(m[1])
		r.Answer = &Answer{Line: first.number, Status: status, Message: m[2]}
	}
	return lines.index + 1
}

// impliedRequest works out the method of a URL that a body was sent to.
func (s *scanner) impliedRequest(address string, number int) (r *Request, reason string) {
	methods := []string{http.MethodPost, http.MethodPut, http.MethodPatch}
	if reason = "the API takes no other at this URL"; strings.Contains(address, "updateMask=") {
		methods, reason = []string{http.MethodPatch, http.MethodPut}, "the URL has an updateMask"
	}
	for _, method := range methods {
		if r = s.newRequest(method, "", address, number); r.Route.RPC != "" {
			return r, reason
		}
	}
	return s.newRequest(methods[0], "", address, number), "the text does not say"
}

// gatherBrackets reads on until the brackets balance. A line break stands for the space that a terminal wrapped at.
func gatherBrackets(text string, lines *cursor) string {
	var all gathering
	for open := 0; ; {
		all.WriteString(text)
		if open += strings.Count(text, "[") - strings.Count(text, "]"); open <= 0 {
			return all.String()
		}
		next, _, more := lines.peek()
		if !more || next.isBlank() || opensExchange(next) {
			return all.unclosed(lines)
		}
		if strings.HasPrefix(strings.TrimSpace(next.text), "{") {
			all.mayEndAt(*lines)
		}
		lines.next()
		text = " " + strings.TrimSpace(next.text)
	}
}
