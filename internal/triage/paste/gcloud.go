package paste

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"
)

// gcloudRequest finds a request of gcloud --log-http. It starts at "uri:", as the banner is often left out.
func (s *scanner) gcloudRequest(first line) int {
	address, found := strings.CutPrefix(strings.TrimSpace(first.text), "uri: ")
	if !found {
		return 0
	}
	lines := s.cursorAt(0)
	second, _ := lines.next()
	if second.isBlank() {
		second, _ = lines.next()
	}
	method, found := strings.CutPrefix(strings.TrimSpace(second.text), "method: ")
	if !found {
		return 0
	}
	headers, body := s.gcloudDump(lines, "==")
	method = cmp.Or(headers.Get(methodOverride), method)
	if r := s.newRequest(method, "", strings.TrimSpace(address), first.number); !body.exists() && needsBody(r) {
		s.awaitBody(r, "the request has no body", true)
	} else {
		s.add(r, body)
	}
	return lines.index + 1
}

func (s *scanner) gcloudResponse(first line) int {
	if !strings.Contains(head(first.text), "-- response start --") || isData(first.text) {
		return 0
	}
	lines := s.cursorAt(0)
	headers, body := s.gcloudDump(lines, "--")
	status, _ := strconv.Atoi(headers.Get("Status"))
	if status > 0 {
		s.answer(first.number, status, body, headers.Get("Date"))
	}
	return lines.index + 1
}

// gcloudDump reads up to the end of the body that a "body start" marker announces.
func (s *scanner) gcloudDump(lines *cursor, rule string) (http.Header, document) {
	headers := http.Header{}
	for range maxHeaders {
		next, _, more := lines.peek()
		text := strings.TrimSpace(next.text)
		name, value, isHeader := strings.Cut(text, ": ")
		if !more || name == "uri" || !isHeader && text != "" && !strings.HasPrefix(text, rule+" ") {
			break
		}
		lines.next()
		if strings.Contains(text, "body start") {
			return headers, s.readBody(lines, "", nil)
		}
		headers.Set(unquoteBytes(name), unquoteBytes(value))
	}
	return headers, document{}
}

func unquoteBytes(text string) string { return strings.Trim(strings.TrimPrefix(text, "b'"), "'") }
