package paste

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// maxUnanswered is how many requests may be in flight. Terraform runs ten at a time.
const maxUnanswered = 32

func (c *collection) expectAnswer(r *Request) {
	if c.unanswered = append(c.unanswered, r); len(c.unanswered) > maxUnanswered {
		c.unanswered = slices.Delete(c.unanswered, 0, 1)
	}
}

func (c *collection) newAnswer(number, status int, body document) *Answer {
	answer := &Answer{Line: number, Status: status, Message: body.value.At("error.message").Text}
	if body.damage == nil && body.value.Kind == jsontree.Object && c.answerBytes < maxAnswers {
		answer.Body = body.value.Append(nil)
		c.answerBytes += len(answer.Body)
	}
	return answer
}

// answer gives a response to its request. Logs do not link the two and mix
// concurrent calls, so the response goes to the open request that it resembles most.
func (c *collection) answer(number, status int, body document, date string) {
	best, highest, rivals := -1, -1, 0
	for i, r := range c.unanswered {
		switch points := resemblance(r, body.value); {
		case points > highest:
			best, highest, rivals = i, points, 0
		case points == highest && points == 0:
			if !strings.HasSuffix(c.unanswered[best].Path, "/token") { // the call that the token is for comes after its answer
				rivals++
			}
			best = i
		}
	}
	if best < 0 {
		return
	}
	r := c.unanswered[best]
	c.unanswered = slices.Delete(c.unanswered, best, best+1)
	if !isOurs(r) || r.folded {
		return
	}
	if r.Answer = c.newAnswer(number, status, body); rivals > 0 {
		c.assume(number, "this answer is to the request on line %d, the latest of %d that were open", r.Line, rivals+1)
	}
	if sent, err := http.ParseTime(date); err == nil && r.Time.IsZero() {
		r.Time = sent
	}
}

// How strongly a body points to a request.
const (
	impossible   = -1
	sameAPI      = 1
	namesSubject = 2
	isSubject    = 3
)

// resemblance is positive if a body looks like the answer to a request, negative if it cannot be, and else 0.
func resemblance(r *Request, body jsontree.Value) (points int) {
	name, api := body.Get("name").Text, answeringAPI(body)
	isOperation := api != "" && (strings.Contains(name, "/operations/") || strings.HasPrefix(name, "operation-"))
	switch {
	case api != "" && api != r.API && (isOurs(r) || api == dataproc || api == container):
		return impossible
	case isOperation && r.IsRead() && !strings.Contains(r.Path, "/operations/"):
		return impossible
	case !isOperation && !r.IsRead() && (api == container || body.Get("clusterName").Exists()):
		return impossible // a write to a cluster is answered with an operation
	case api == r.API && api != "":
		points = sameAPI
	}
	about := []string{body.Get("clusterName").Text, body.At("metadata.clusterName").Text, names.Last(body.Get("targetLink").Text)}
	switch subject, message := subjectOf(r), body.At("error.message").Text; {
	case subject == "":
	case subject == names.Last(name):
		points += isSubject
	case slices.Contains(about, subject), strings.Contains(message, "/"+subject), strings.Contains(message, "'"+subject+"'"):
		points += namesSubject
	}
	return points
}

// answeringAPI returns the API that a body comes from; "" if it does not show.
func answeringAPI(body jsontree.Value) string {
	name := body.Get("name").Text
	switch kind, _, _ := strings.Cut(body.Get("kind").Text, "#"); {
	case kind != "":
		return kind
	case strings.Contains(body.Get("selfLink").Text, "container.googleapis.com"), strings.HasPrefix(name, "operation-"):
		return container
	case strings.Contains(name, "/regions/"), body.Get("clusterName").Exists(), strings.Contains(body.At("metadata.@type").Text, dataproc):
		return dataproc
	case body.Get("access_token").Exists():
		return "oauth2"
	default:
		return ""
	}
}

// subjectOf returns the id of the resource that a request is about.
func subjectOf(r *Request) string {
	inPath, _, _ := strings.Cut(names.Last(r.Path), ":")
	if r.IsRead() {
		return inPath
	}
	return cmp.Or(r.Body.Get("clusterName").Text, r.Body.At("cluster.name").Text, r.Body.At("nodePool.name").Text,
		names.Last(r.Body.Get("name").Text), inPath)
}
