package repro

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/replay"
	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

// byReplay gives the verdict on a text's requests. No provider runs, so a diff is one that a client would have to hide.
func byReplay(ctx context.Context, text []byte, parsed *issue.Issue, options Options) (*verdict.Verdict, error) {
	asOf := options.AsOf
	if asOf == "" && !parsed.Date.IsZero() {
		asOf = era.Of(parsed.Date).String()
	}
	result, err := replay.Run(ctx, bytes.NewReader(text), server.ReplayOptions(inside.Key{}, asOf, false))
	if err != nil {
		return nil, err
	}
	x := result.Gravest()
	v := ofExchange(x)
	if v.AsOf, v.Source = asOf, fmt.Sprintf("the request on line %d", x.Line); v.Symptom == verdict.NotReproduced {
		v.Source = "the text's requests"
		if fields := report.Fold(result.Findings(), func(finding.Finding) bool { return false }).RespelledFields(); fields != "" {
			v.Assumptions = append(v.Assumptions, "the client takes Google's other spelling as equal: "+fields)
		}
		if len(result.Warnings) > 0 {
			v.Symptom, v.Summary, v.Message = verdict.CannotTell, "a part of the text could not be replayed, and the rest shows nothing", result.Warnings[0].String()
		}
	}
	if x.Google != nil && (x.Google.Status < http.StatusBadRequest) != (x.Response.Status < http.StatusBadRequest) {
		v.Assumptions = append(v.Assumptions, fmt.Sprintf("Google's own answer on line %d was another: %d", x.Google.Line, x.Google.Status))
	}
	if options.Bisect || options.Keep != "" {
		v.Assumptions = append(v.Assumptions, "no provider ran, so there is no release to bisect and no folder to keep")
	}
	for _, note := range result.Assumptions {
		if note.Line == x.Line && !strings.Contains(note.Text, "is a placeholder;") { // a name for a name changes nothing
			v.Assumptions = append(v.Assumptions, note.Text)
		}
	}
	return v, nil
}

func ofExchange(x replay.Exchange) *verdict.Verdict {
	v, causes, call := &verdict.Verdict{}, x.Causes(), x.Request.Route.RPC
	if call == "" {
		call = x.Request.Method + " " + x.Request.Path
	}
	switch {
	case x.Response.Status == http.StatusNotImplemented:
		return cannotTell("the emulator lacks a call that the text makes", x.Outcome())
	case x.Fails():
		v.Symptom, v.Summary, v.Message = verdict.APIError, "Google refuses "+call, x.Outcome()
	case len(causes) == 0:
		v.Symptom, v.Summary = verdict.NotReproduced, "every request succeeds, and what was sent reads back"
	case causes[0].Kind == finding.Dropped || causes[0].Kind == finding.Ignored:
		v.Symptom, v.Summary = verdict.SilentNoOp, call+" succeeds, and does not store all that was sent"
	default:
		v.Symptom, v.Summary = verdict.PermanentDiff, call+" stores something other than what was sent"
	}
	for _, f := range causes {
		cause := verdict.Cause{Attribute: f.Field, Field: f.Field, Rule: f.Rule}
		cause.Sent, _ = jsontree.Parse(f.Sent)
		cause.Stored, _ = jsontree.Parse(f.Stored)
		v.Causes = append(v.Causes, cause)
	}
	return v
}
