package paste

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const methodOverride = "X-Http-Method-Override"

// urlTail is the rest of a URL, whose placeholders may hold spaces.
const urlTail = "(?:<[\\w .-]+>|\\{\\{[^{}]*\\}\\}|\\$\\([^()]*\\)|[^\\s\"'`“”])+"

var (
	requestLine = lazy.Regexp(`(?:^|[^\w-])(GET|POST|PUT|PATCH|DELETE):?(?: +(?:request +)?to)?[ \t]+["'` + "`" + `]?` +
		`((?:https?://|/|[\w-]+\.googleapis\.com/|v1\w*/)` + urlTail + `)( HTTP/[\d.]+)?`)
	statusLine = lazy.Regexp(`^\s*(?:<-* *)?HTTP/[\d.]+ (\d{3})\b`)
	headerLine = lazy.Regexp(`^\s*([A-Za-z][\w-]*):(?:\s+(.*))?$`)
)

func mentionsMethod(text string) bool {
	return strings.Contains(text, "GET") || strings.Contains(text, "POST") || strings.Contains(text, "PUT") ||
		strings.Contains(text, "PATCH") || strings.Contains(text, "DELETE")
}

// httpRequest finds a request line with its headers and body: a Terraform dump
// of any age, with or without its banners, or the console's REST text.
func (s *scanner) httpRequest(first line) int {
	if !mentionsMethod(first.text) || isData(first.text) {
		return 0
	}
	at := requestLine().FindStringSubmatchIndex(first.text)
	if at == nil {
		return 0
	}
	method, address, hasProtocol := first.text[at[2]:at[3]], first.text[at[4]:at[5]], at[6] >= 0
	following := strings.TrimLeft(first.text[at[1]:], "\"'`: \t")
	lines := s.cursorAt(0)
	headers := readHeaders(lines)
	if !hasProtocol {
		address = strings.TrimRight(address, ".,;:")
	}
	r := s.newRequest(cmp.Or(headers.Get(methodOverride), method), headers.Get("Host"), address, first.number)
	body := s.readBody(lines, following, headers)
	standsAlone := hasProtocol && following == "" || strings.Trim(first.text[:at[2]]+following, " \t`*-$") == ""
	switch {
	case body.exists():
		length, _ := strconv.Atoi(headers.Get("Content-Length"))
		if isOurs(r) && body.damage == nil && len(body.value.String()) < length/2 {
			s.warn(first.number, "the body is far shorter than its Content-Length of %d; it is replayed as it stands", length)
		}
		s.add(r, body)
	case s.echoes(r):
	case needsBody(r):
		s.awaitBody(r, "the request has no body", standsAlone)
	case standsAlone:
		s.add(r, body)
	default:
		return 0 // prose that mentions a URL
	}
	return lines.index + 1
}

// maxHeaders is how many lines may stand between the start of a dump and its body.
const maxHeaders = 80

// readHeaders passes over single blank lines, as the CR after each header may have become a line of its own.
func readHeaders(lines *cursor) http.Header {
	headers := http.Header{}
	for range maxHeaders {
		ahead := *lines
		next, more := ahead.next()
		afterBlank := more && next.isBlank()
		if afterBlank {
			next, _ = ahead.next()
		}
		name, value, _ := strings.Cut(strings.TrimSpace(next.text), ":")
		if !isHeaderName(name) || !headerLine().MatchString(head(next.text)) || afterBlank && !strings.Contains(name, "-") && name != "Host" {
			break
		}
		headers.Set(name, strings.TrimSpace(value))
		*lines = ahead
	}
	return headers
}

// isHeaderName tells a header from the first key of YAML.
func isHeaderName(name string) bool {
	inLowerCase := []string{"host", "authorization", "accept", "date", "server", "vary"}
	return name != "" && (name[0] <= 'Z' || strings.Contains(name, "-") || slices.Contains(inLowerCase, name))
}

// maxGap is how many blank lines and chunk sizes may stand before a body.
const maxGap = 4

// readBody reads the body that starts in the rest of a line or after blank lines, and moves the cursor past it.
func (s *scanner) readBody(lines *cursor, text string, headers http.Header) document {
	ahead := *lines
	chunked := strings.Contains(headers.Get("Transfer-Encoding"), "chunked")
	for tries := 0; !startsBody(text); tries++ {
		text = strings.TrimSpace(text)
		isSize := chunkSize().MatchString(text)
		if chunked = chunked || isSize; tries > maxGap || text != "" && !isSize {
			return document{}
		}
		next, more := ahead.next()
		if !more {
			return document{}
		}
		text = next.text
	}
	start, _ := s.at(ahead.index)
	p := s.literalAt(ahead.index, text)
	p.lines.chunked = chunked
	if chunked && ahead.index > 0 { // read the first line again, as a chunk may end in it
		p.lines.index, p.rest = ahead.index-1, ""
	}
	body := documentOf(p, p.value(), start)
	if body.value.Kind == jsontree.String && p.damage == nil && body.value.Text != masked { // Python's b'…'
		body = s.parseText(body.value.Text, start.number)
	}
	p.skipRemains()
	lines.index = p.lines.index
	return body
}

func startsBody(text string) bool {
	text = strings.TrimSpace(text)
	isMask := strings.HasPrefix(text, masked) && !strings.HasPrefix(text, masked+"*")
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "b'{") || isMask
}

func (s *scanner) httpResponse(first line) int {
	if !strings.Contains(head(first.text), "HTTP/") {
		return 0
	}
	m := statusLine().FindStringSubmatch(head(first.text))
	if m == nil {
		return 0
	}
	lines := s.cursorAt(0)
	headers := readHeaders(lines)
	status, _ := strconv.Atoi(m[1])
	if body := s.readBody(lines, "", headers); status >= http.StatusOK {
		s.answer(first.number, status, body, headers.Get("Date"))
	}
	return lines.index + 1
}
