package replay

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// mostDifferences is how many differences from Google's answer are listed; JSON has all.
const mostDifferences = 20

func (s Step) place() string {
	if s.Times == 1 {
		return fmt.Sprint(s.Line)
	}
	return fmt.Sprintf("%d, %d times", s.Line, s.Times)
}

// title is the request line, less the parameters that say nothing about the request.
func (x Exchange) title() string {
	var parameters []string
	for _, name := range slices.Sorted(maps.Keys(x.Request.Query)) {
		if !slices.Contains([]string{"alt", "$alt", "prettyPrint", "requestId"}, name) {
			value := x.Request.Query[name]
			if report.IsSecretName(name) {
				value = report.Redacted
			}
			parameters = append(parameters, name+"="+value)
		}
	}
	return strings.TrimSuffix(x.Request.Method+" "+x.Request.Path+"?"+strings.Join(parameters, "&"), "?")
}

// Outcome is the status of the answer, with the text of a refusal.
func (x Exchange) Outcome() string {
	if x.Response.Status < http.StatusBadRequest {
		outcome := fmt.Sprintf("%d %s", x.Response.Status, http.StatusText(x.Response.Status))
		if x.Failure != "" {
			outcome += ", then the operation fails: " + x.Failure
		}
		return outcome
	}
	body, _ := jsontree.Parse(x.Response.Body)
	status := strings.TrimSpace(fmt.Sprintf("%d %s", x.Response.Status, body.At("error.status").Text))
	return status + ": " + cmp.Or(body.At("error.message").Text, strings.TrimSpace(body.Text))
}

// printable folds the findings, and leaves out a message that the outcome has said.
func (x Exchange) printable(showDefaults bool) report.Folded {
	findings := slices.Clone(x.Findings)
	if len(findings) == 1 && strings.HasSuffix(x.Outcome(), findings[0].Message) {
		findings[0].Message = ""
	}
	return report.Fold(findings, func(f finding.Finding) bool { return showDefaults || slices.Contains(x.Planned, f.Field) })
}

func (x Exchange) isUnchanged() bool {
	isDefault := func(f finding.Finding) bool { return f.Kind == finding.Defaulted }
	return len(slices.DeleteFunc(slices.Clone(x.Findings), isDefault)) == 0 &&
		x.Resource != nil && x.Request.Body.Exists() && x.Failure == "" && x.Request.Route.RPC != ""
}

func (c Comparison) summary(what string) string {
	switch more := len(c.Differences) - mostDifferences; {
	case c.Agrees:
		return fmt.Sprintf("Google's %s on line %d agrees", what, c.Line)
	case more > 0:
		return fmt.Sprintf("Google's %s on line %d differs (--json lists %d more)", what, c.Line, more)
	default:
		return fmt.Sprintf("Google's %s on line %d differs", what, c.Line)
	}
}

func (e *Eras) summary() string {
	if len(e.Changes) == 0 {
		return fmt.Sprintf("No change between %s and %s is known for this text.", e.From, e.To)
	}
	return fmt.Sprintf("Changed between %s and %s:", e.From, e.To)
}

func shown(field string, value jsontree.Value) string {
	if !value.Exists() {
		return "(none)"
	}
	return report.Short(report.Redact(field, value))
}

func (r *Report) dateHint() string {
	if r.SuggestedAsOf == "" {
		return ""
	}
	return fmt.Sprintf("The text is dated %s: add --as-of %s for Google's behaviour then.", r.Date, r.SuggestedAsOf)
}
