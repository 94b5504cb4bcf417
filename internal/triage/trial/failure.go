package trial

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

// Failure is a command that did not succeed.
type Failure struct {
	Symptom          verdict.Symptom // CannotTell where the configuration or the emulator is at fault
	Summary, Message string
	Signs            []Sign
	Errors           []terraform.Diagnostic
	Panic            terraform.Panic
	WasPlanned       bool             // the configuration got past its plan
	FollowsWrite     bool             // the provider failed after Google took the resource's write
	Refusal          *server.Exchange // of an api-error, unless it was an operation that failed
}

var (
	// notRunnable matches what Terraform says of a configuration that it cannot evaluate, or of a provider that it cannot start.
	notRunnable = lazy.Regexp(`^(?:Reference to |Invalid (?:reference|index|function|for_each|count|dynamic|operand|template|value for (?:input )?variable|` +
		`default value|expression|depends_on|'for'|condition|provider)|Error in function call|Call to unknown|Unsupported attribute|Attempt to |Iteration over|` +
		`Incorrect (?:attribute value|condition) type|Inconsistent (?:conditional|dependency)|Missing (?:resource instance|map element|required provider)|` +
		`No value for required|Duplicate |Cycle|Self-referential|Unexpected resource instance|Failed to (?:load|read)|The program failed|Null value|` +
		`Too many function|Not enough function|Variables not allowed|Function calls not allowed|Extraneous |Unsupported operator|Invalid resource type)`)
	googleError = lazy.Regexp(`googleapi: Error (\d+): (.*)|Error waiting (?:for|to) [^:]*: (.*)`)
	pluginGone  = lazy.Regexp(`^(?:Plugin did not respond|Request cancelled|Plugin error)`)
	listedPath  = lazy.Regexp(`[\w\[\]]*[._][\w.\[\]]+|"[a-z]+"`)
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (t *Trial) failure(doing string, outcome terraform.Outcome) *Failure {
	_, recent := t.recorded()
	first := outcome.Errors[0]
	if i := slices.IndexFunc(outcome.Errors, func(d terraform.Diagnostic) bool { return notRunnable().MatchString(d.Summary) }); i >= 0 {
		first = outcome.Errors[i]
	}
	f := &Failure{Symptom: verdict.ProviderError, Message: first.Text(), Errors: outcome.Errors, Panic: outcome.Panic}
	for i, x := range slices.Backward(recent) {
		if x.Error != "" && f.Refusal == nil && strings.Contains(f.Message, oneLine(x.Error)) {
			f.Refusal = &recent[i]
		}
	}
	f.WasPlanned = len(outcome.Actions) > 0 && strings.HasSuffix(doing, "apply")
	resources, _ := t.resources(f.WasPlanned) // without them the failure is told in less detail
	r := cmp.Or(resources[first.Address], culprit(resources, first, outcome), &resource{address: first.Address})
	where := strings.TrimSuffix(doing+" fails on "+r.address, " on ")
	blame := ""
	switch m := googleError().FindStringSubmatch(f.Message); {
	case outcome.Panic.Message != "":
		f.Symptom, f.Summary, f.Message, f.Signs = verdict.Crash, where+": the provider panics", outcome.Panic.Message, r.handledBy(outcome.Panic.Function)
		blame = "it panics in " + outcome.Panic.Function + ", at " + outcome.Panic.Place
	case pluginGone().MatchString(first.Summary):
		f.Symptom, f.Summary, blame = verdict.Crash, where+": the provider stops", "it ends without an answer"
	case f.Refusal != nil && f.Refusal.Status == http.StatusNotImplemented:
		f.Symptom, f.Summary, f.Message = verdict.CannotTell, "the emulator lacks a call that "+doing+" needs", f.Refusal.Error
	case strings.Contains(f.Message, "never dials out"):
		f.Symptom, f.Summary = verdict.CannotTell, doing+" needs a host that the emulator does not stand in for"
	case strings.Contains(f.Message, ": "+controlplane.OwnRefusal):
		f.Symptom, f.Summary = verdict.CannotTell, "the cluster's Kubernetes API does not answer"
	case f.Refusal != nil:
		f.Symptom, f.Summary = verdict.APIError, where+": Google refuses "+f.Refusal.Method
		f.Message, f.Signs = fmt.Sprintf("%d: %s", f.Refusal.Status, oneLine(f.Refusal.Error)), r.refused(*f.Refusal)
	case m != nil:
		f.Symptom, f.Summary = verdict.APIError, where+": Google fails the operation"
	case r.failedOperation() != nil: // the provider may say no more than that the resource is broken
		x := r.failedOperation()
		f.Symptom, f.Summary, f.Message, f.Signs = verdict.APIError, where+": Google fails the operation", oneLine(x.Findings[0].Message), r.refused(*x)
	case notRunnable().MatchString(first.Summary):
		f.Symptom, f.Summary = verdict.CannotTell, "the configuration does not run"
	default:
		f.Summary, f.Signs, blame = where, r.namedIn(f.Message), "the error is its own or Terraform's; Google refused nothing"
		f.FollowsWrite = r.recent > 0
	}
	if len(f.Signs) == 0 && f.Symptom.Shows() && r.address != "" {
		f.Signs = []Sign{{Block: blockOf(r.address), Cause: verdict.Cause{Resource: r.address}}}
	}
	for i := range f.Signs {
		f.Signs[i].Provider = cmp.Or(f.Signs[i].Provider, blame)
	}
	return f
}

// failedOperation returns this step's last write if its operation failed. The cause is then its only finding.
func (r *resource) failedOperation() *server.Exchange {
	if r.recent > 0 && len(r.writes[0].Findings) == 1 && r.writes[0].Findings[0].Kind == finding.Rejected {
		return &r.writes[0]
	}
	return nil
}

// handledBy returns the configured block that a function such as expandLinuxNodeConfig is named after.
func (r *resource) handledBy(function string) (signs []Sign) {
	longest := 0
	var visit func(path jsontree.Path, block jsontree.Value)
	visit = func(path jsontree.Path, block jsontree.Value) {
		for _, m := range block.Members {
			if inner := path.Then(jsontree.Step{Key: m.Key}); isBlocks(m.Value) {
				if len(m.Key) > longest && strings.HasSuffix(strings.ToLower(function), tfconfig.Squeezed(m.Key)) {
					signs, longest = []Sign{r.signAt(inner, m.Value.Items[0])}, len(m.Key)
				}
				visit(inner.Then(jsontree.Step{IsItem: true}), m.Value.Items[0])
			}
		}
	}
	visit(nil, r.Value)
	return signs
}

// culprit finds the resource of an error that gives no address: the one that it names, or else the only one that was to change.
func culprit(resources map[string]*resource, d terraform.Diagnostic, outcome terraform.Outcome) *resource {
	addresses := slices.Sorted(maps.Keys(resources))
	for _, address := range addresses {
		if strings.Contains(d.Text(), address+" ") || strings.Contains(d.Text(), address+",") || d.Snippet.Context != "" && d.Snippet.Context == blockHeader(address) {
			return resources[address]
		}
	}
	unmade := slices.DeleteFunc(addresses, func(address string) bool {
		return len(outcome.Actions) > 0 && outcome.Actions[address] == "" || outcome.Actions[address] == "create" && resources[address].state.Exists()
	})
	if len(unmade) == 1 {
		return resources[unmade[0]]
	}
	return nil
}

func blockHeader(address string) string {
	kind, name, _ := strings.Cut(blockOf(address), ".")
	return fmt.Sprintf("resource %q %q", kind, name)
}

func (r *resource) signAt(path jsontree.Path, configured jsontree.Value) Sign {
	s := Sign{Block: blockOf(r.address), Path: keysOf(path), Cause: verdict.Cause{Resource: r.address, Attribute: spell(path), Configured: configured}}
	s.Changed = r.earlier != nil && !r.earlier.Value.Follow(path).Equal(configured)
	return s
}

// refused names the attributes behind a refusal: those of the offending field, else those that the step changed.
func (r *resource) refused(x server.Exchange) (signs []Sign) {
	request, _ := jsontree.Parse(x.Sent)
	var changes []Sign
	for _, f := range x.Findings {
		rule, before := f.Rule, len(signs)
		if strings.HasPrefix(rule, "api.") { // these say no more than the message does
			rule = ""
		}
		offending := jsontree.ParsePath(f.Field)
		visit := func(path jsontree.Path, _ jsontree.Value) {
			s, field := r.signAt(path, r.Value.Follow(path)), fieldOf(r.message(), path)
			if s.Rule = rule; field != nil {
				s.Field, s.Sent = field.String(), sentIn(request, field, isCreate(x))
			}
			isMasked := request.Get("updateMask").Exists() && s.Configured.Kind == jsontree.Number // a 0 that is left out is a 0 then
			if s.Configured.Exists() && field != nil && !s.Sent.Exists() && s.Changed && !isMasked {
				s.Provider = describe(s.Configured) + " was left out of the request"
			}
			if s.Changed && asksNothing(request) {
				s.Fault, s.Provider = LeftOutOfUpdate, cmp.Or(s.Provider, "it sends an update that holds nothing")
			}
			isKnown := func(other Sign) bool { return other.Attribute == s.Attribute }
			switch {
			case slices.ContainsFunc(slices.Concat(signs, changes), isKnown):
			case (field != nil && isAt(field, offending) || s.Configured.Kind == jsontree.String && s.Configured.String() == string(f.Sent)) && (s.Changed || r.earlier == nil):
				signs = append(signs, s)
			case s.Changed:
				if rule == "" {
					s.Provider = cmp.Or(s.Provider, "it sends this change as an update, which Google does not take")
				}
				changes = append(changes, s)
			}
		}
		if eachAttribute(nil, r.Value, visit); r.earlier != nil {
			eachAttribute(nil, r.earlier.Value, visit)
		}
		if len(signs) == before && len(changes) == 0 {
			s := Sign{Block: blockOf(r.address), Cause: verdict.Cause{Resource: r.address, Rule: rule}}
			if s.Sent, _ = jsontree.Parse(f.Sent); s.Sent.Exists() {
				if s.Field = f.Field; r.Value.Exists() && !strings.Contains(r.Value.String(), "null") {
					s.Provider = "it sends this, though no attribute asks for it"
				}
			}
			signs = append(signs, s)
		}
	}
	if len(signs) == 0 {
		return changes
	}
	return signs
}

// asksNothing reports whether one of GKE's updates holds no more than the name of what it is for.
func asksNothing(request jsontree.Value) bool {
	rest := request.Without("name", "nodePoolId", "update")
	return request.Exists() && len(rest.Members)+len(request.Get("update").Members) == 0
}

// isAt reports whether a field lies in the one that a refusal names, which may be written as the request has it.
func isAt(field, offending jsontree.Path) bool {
	named := keysOf(offending)
	if len(named) > 2 && named[0] == "nodePools" && named[1] == "config" && field[0].Key == "nodeConfig" {
		named = append([]string{"nodeConfig"}, named[2:]...)
	}
	for i := range min(2, len(named)) {
		if keys := keysOf(field); len(named) > i && slices.EqualFunc(keys[:min(len(keys), len(named)-i)], named[i:min(len(named), i+len(keys))], func(a, b string) bool {
			return tfconfig.Squeezed(a) == tfconfig.Squeezed(b)
		}) {
			return true
		}
	}
	return false
}

// namedIn returns the configured attributes that one of the provider's messages names.
func (r *resource) namedIn(message string) (signs []Sign) {
	mentions := listedPath().FindAllString(message, -1)
	eachAttribute(nil, r.Value, func(path jsontree.Path, value jsontree.Value) {
		if slices.ContainsFunc(mentions, func(mention string) bool {
			return slices.Equal(keysOf(path), strings.FieldsFunc(tfconfig.ListIndex().ReplaceAllString(mention, ""), func(c rune) bool { return strings.ContainsRune(`. "`, c) }))
		}) {
			signs = append(signs, r.signAt(path, value))
		}
	})
	return signs
}
