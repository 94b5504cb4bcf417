package replay

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Why a recorded answer is not compared.
const (
	midway     paste.Omission = "that met work in progress"
	unanswered paste.Omission = "whose answer is missing or not JSON"
	turnedAway paste.Omission = "answered 401, 403, 429 or 5xx"
	foreign    paste.Omission = "about what the recording did not create"
	laterPage  paste.Omission = "for a later page"
)

// recorded is what a session keeps to follow a recording. Resources go by idKey.
type recorded struct {
	made       map[string]bool // what Google created within the recording
	cancelled  map[string]bool // the jobs, batches and operations that it cancelled
	tooEarly   map[*paste.Request]bool
	operations []operation
	polled     operation // the one that the current request is about

	chosen   map[string]bool              // the texts in its creates, which are compared exactly
	findings map[string][]finding.Finding // the latest first
	astray   map[string]Field             // the write that left the emulator's resource unlike Google's
	counted  map[[4]string]bool           // API, field and both values
}

// operation is one of Google's, and ours for the same write.
type operation struct {
	theirs, ours string   // ids
	about        string   // tells two apart whose ids were masked alike
	subjects     []string // of the write
}

func newRecorded(text *paste.Paste) *recorded {
	r := &recorded{
		made: map[string]bool{}, cancelled: map[string]bool{}, chosen: map[string]bool{}, tooEarly: tooEarly(text.Requests),
		findings: map[string][]finding.Finding{}, astray: map[string]Field{}, counted: map[[4]string]bool{},
	}
	for _, request := range text.Requests {
		if strings.HasPrefix(request.Route.RPC, "Cancel") && isAccepted(request) {
			r.cancelled[idKey(request.API, request.Route.Target)] = true
		}
	}
	return r
}

func isAccepted(r *paste.Request) bool {
	return r.Answer != nil && r.Answer.Status < http.StatusMultipleChoices
}

func answerTo(r *paste.Request) (body jsontree.Value) {
	if r.Answer != nil {
		body, _ = jsontree.Parse(r.Answer.Body)
	}
	return body
}

// lineUp readies the emulator for a recorded request, and reports whether that is to be sent.
func (s *session) lineUp(r *paste.Request) bool {
	for _, before := range r.Before {
		if !strings.Contains(before.Path, "/operations/") {
			sent := s.withStandIns(before)
			s.mapTokens(sent)
			s.learn(before.Answer, s.send(sent))
		}
	}
	why := s.recorded.unplayable(r)
	if why != "" {
		s.report.Omitted[why]++
		return false
	}
	if polled := s.recorded.polled; polled.theirs != "" {
		s.ours[polled.theirs] = cmp.Or(polled.ours, polled.theirs)
	}
	if id := createdID(r); id != "" && isAccepted(r) {
		// If the emulator refuses it, no stand-in must hide that.
		s.recorded.made[idKey(r.API, id)], s.touched[resourceKey(r.API, r.Route.Target+"/"+id)] = true, true
		s.recorded.noteChosen(r.Body)
	}
	return true
}

// unplayable says why a request would only lead the emulator astray; "" if it would not.
func (rec *recorded) unplayable(r *paste.Request) paste.Omission {
	rec.polled = rec.operationOf(r)
	switch a := r.Answer; {
	case a != nil && (a.Status >= http.StatusInternalServerError && a.Status != http.StatusNotImplemented ||
		slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests}, a.Status)):
		return turnedAway
	case rec.tooEarly[r], a != nil && isMidway(r):
		return midway
	case r.Values.Get("pageToken") != "":
		return laterPage
	case strings.Contains(r.Route.Target+"/", "/operations/") && rec.polled.theirs == "" && (a == nil || a.Status != http.StatusNotFound):
		return foreign
	}
	return ""
}

// operationOf finds the operation that a request names among those that the recording started.
func (rec *recorded) operationOf(r *paste.Request) (latest operation) {
	id := names.Segment(r.Route.Target, "operations")
	if id == "" {
		return latest
	}
	about := aboutOperation(answerTo(r))
	for _, o := range slices.Backward(rec.operations) {
		if o.theirs == id && o.about == about {
			return o
		}
		if o.theirs == id && latest.theirs == "" {
			latest = o
		}
	}
	return latest
}

func aboutOperation(o jsontree.Value) string {
	return names.Last(o.Get("targetLink").Text) + o.Get("operationType").Text + o.At("metadata.clusterName").Text + o.At("metadata.batch").Text
}

// sendInTime sends a request. Work that the recording goes on to cancel is made to last until then.
func (s *session) sendInTime(r *paste.Request) reply {
	if s.recorded != nil && !r.IsRead() &&
		(s.recorded.cancelled[idKey(r.API, createdID(r))] || s.recorded.cancelled[idKey(r.API, operationName(r, answerTo(r)))]) {
		s.control("clock", object("operationTime", "24h"))
		defer s.control("clock", object("operationTime", "0s"))
	}
	return s.send(r)
}

// createdID returns the id of what a request creates, which Google may have picked; "" if it is no create.
func createdID(r *paste.Request) string {
	if !isCreate(r) {
		return ""
	}
	answer := answerTo(r)
	return names.Last(cmp.Or(created(r), answer.At("reference.jobId").Text, answer.At("metadata.jobId").Text, answer.At("metadata.batch").Text))
}

// subjects returns the resources that a request is about, the outermost first.
func (rec *recorded) subjects(r *paste.Request) (keys []string) {
	if rec.polled.theirs != "" {
		return rec.polled.subjects
	}
	for _, name := range resourcesOn(r.Route.Target) {
		keys = append(keys, idKey(r.API, name))
	}
	if id := createdID(r); id != "" {
		keys = append(keys, idKey(r.API, id))
	}
	return keys
}

func (rec *recorded) noteChosen(value jsontree.Value) {
	walk(nil, value, jsontree.Value{}, func(_ jsontree.Path, part, _ jsontree.Value) bool {
		if part.Kind == jsontree.String {
			rec.chosen[part.Text] = true
		}
		return true
	})
}
