package paste_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/emulator/emulator/internal/triage/paste"
)

func TestAnswersFindTheirRequests(t *testing.T) {
	const (
		getA, getB = "GET " + clusters + "/a\n", "GET " + clusters + "/b\n"
		createC    = create + `{"clusterName": "c"}` + "\n"
		getZone    = "GET https://compute.googleapis.com/compute/v1/projects/p/zones/z\n"
		getToken   = "GET https://oauth2.googleapis.com/token\n"
	)
	answer := func(body string) string { return ok + body + "\n" }
	for name, tc := range map[string]struct {
		text    string
		lines   []int // of each request's answer; 0 for none
		guessed bool
	}{
		"by name":           {getA + getB + answer(`{"clusterName": "a"}`) + answer(`{"clusterName": "b"}`), []int{3, 6}, false},
		"by an error":       {getA + getB + answer(`{"error": {"message": "Not found: clusters/a"}}`), []int{3, 0}, false},
		"an operation":      {createC + getA + answer(`{"name": "projects/p/regions/r/operations/o"}`), []int{4, 0}, false},
		"not a write's":     {getA + createC + answer(`{"clusterName": "c"}`), []int{4, 0}, false},
		"another API's":     {getZone + getA + answer(`{"kind": "compute#zone"}`), []int{0}, false},
		"after a token":     {getToken + getA + answer("{}"), []int{3}, false},
		"the latest open":   {getA + getB + answer("{}"), []int{0, 3}, true},
		"past 100 Continue": {getA + "HTTP/1.1 100 Continue\n" + answer("{}"), []int{3}, false},
		"none is open":      {answer("{}") + getA, []int{0}, false},
		"an error quoted twice": {
			createC + "HTTP/2.0 400 Bad Request\n\n" + `{"error": {"message": "No"}}` + "\n" + createC + "googleapi: Error 400: No",
			[]int{3, 0}, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			found := mustRead(t, tc.text)
			lines := make([]int, len(found.Requests))
			for i, r := range found.Requests {
				if r.Answer != nil {
					lines[i] = r.Answer.Line
				}
			}
			if !slices.Equal(lines, tc.lines) || tc.guessed != (len(found.Assumptions) > 0) {
				t.Errorf("answers on lines %v, want %v; assumed %v", lines, tc.lines, found.Assumptions)
			}
		})
	}
}

func TestClientsQuoteRefusals(t *testing.T) {
	const bare, want = `{"clusterName": "c", "config": {}}` + "\n", "400 No, never."
	refusal := func(r *paste.Request) string {
		if r.Answer == nil {
			return ""
		}
		return fmt.Sprint(r.Answer.Status, " ", r.Answer.Message)
	}
	check(t, refusal, map[string]reading{
		"Go":           {create + bare + "│ Error: googleapi: Error 400: No, never., badRequest", want},
		"gcloud":       {create + bare + "ERROR: (gcloud.x) ResponseError: code=400, message=No, never.", want},
		"Python":       {bare + "google.api_core.exceptions.InvalidArgument: 400 No, never.", want},
		"curl":         {"curl -d {} " + clusters + "\n" + `{"error": {"code": 400, "message": "No, never."}}`, want},
		"Pulumi":       {"error: googleapi: Error 400: No, never.: " + pulumi + "map[]", want},
		"not a read's": {"GET " + clusters + "\ngoogleapi: Error 400: No, never.", ""},
	})
}
