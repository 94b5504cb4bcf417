package paste

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

// How Go's, gcloud's and Python's clients quote a refusal.
var (
	goRefusal     = lazy.Regexp(`googleapi: Error (\d{3}): (.*?)(?:, [a-z]\w+)?:?\s*$`)
	gcloudRefusal = lazy.Regexp(`ResponseError: code=(\d{3}), message=(.*)`)
	pythonRefusal = lazy.Regexp(`google\.api_core\.exceptions\.\w+: (\d{3}) (.*)`)
)

// quotedError takes a client's error message as Google's answer to the write before it.
func (s *scanner) quotedError(first line) int {
	if isData(first.text) || !strings.Contains(first.text, "Error") && !strings.Contains(first.text, "exceptions.") {
		return 0
	}
	for _, refusal := range [...]func() *regexp.Regexp{goRefusal, gcloudRefusal, pythonRefusal} {
		if m := refusal().FindStringSubmatch(first.text); m != nil {
			status, _ := strconv.Atoi(m[1])
			s.refusal(&Answer{Line: first.number, Status: status, Message: strings.Clone(m[2])})
			return 1
		}
	}
	return 0
}

// errorObject takes Google's error envelope, as curl prints it, for the answer to the request before it.
func (s *scanner) errorObject(doc document) bool {
	refusal := doc.value.Get("error")
	if refusal.Get("code").Int64() < http.StatusBadRequest || !refusal.Get("message").Exists() {
		return false
	}
	s.refusal(s.newAnswer(doc.line, int(refusal.Get("code").Int64()), doc))
	return true
}

// refusal gives an error that stands alone to the request before it, unless that has its answer.
func (c *collection) refusal(answer *Answer) {
	if len(c.entries) == 0 {
		return
	}
	switch last := c.entries[len(c.entries)-1]; {
	case last.isLoose() && last.bare.answer == nil:
		last.bare.answer = answer
	case last.request != nil && last.request.Answer == nil && (!last.request.IsRead() || answer.Body != nil) && !c.isQuoted(answer):
		last.request.Answer = answer
	}
}

// isQuoted reports whether a message repeats the answer to an earlier request.
func (c *collection) isQuoted(answer *Answer) bool {
	return answer.Body == nil && slices.ContainsFunc(c.entries[max(0, len(c.entries)-maxUnanswered):], func(e entry) bool {
		return e.request != nil && e.request.Answer != nil && e.request.Answer.Message == answer.Message
	})
}
