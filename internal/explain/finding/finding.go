// Package finding works out how what a client sent differs from what it will
// read back, and which rule made each difference.
package finding

import (
	"encoding/json"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Kind says what happened to a field.
type Kind string

// The kinds of finding.
const (
	Rejected  Kind = "rejected"  // the request was refused
	Changed   Kind = "changed"   // the client set it and reads back something else
	Dropped   Kind = "dropped"   // the client set it, to more than a zero, and it is gone
	Ignored   Kind = "ignored"   // an update's body differs from the stored value outside its mask
	Defaulted Kind = "defaulted" // the client left it out and the server filled it
)

// Kinds lists every kind, the gravest first.
var Kinds = []Kind{Rejected, Changed, Dropped, Ignored, Defaulted}

// Finding is one difference between a request and a later read.
type Finding struct {
	Kind    Kind            `json:"kind"`
	Field   string          `json:"field"`
	Sent    json.RawMessage `json:"sent,omitempty"`
	Stored  json.RawMessage `json:"stored,omitempty"`
	Rule    string          `json:"rule"`
	Message string          `json:"message,omitempty"` // of a refusal
}

// Write says how a request bears on a resource.
type Write struct {
	Resource string    // the name that a read takes
	Sent     []Mapping // where the request's parts land
	Owned    []string  // names of fields that the server alone sets, beyond the output-only ones

	// The rest is for updates.
	Before    proto.Message
	Mask      []string // the resource's paths that may change; nil for all that were sent
	Unapplied string   // the rule behind a value that was sent and never stored

	// Within is for a request that writes a resource and then a part of it, such as a cluster and one of
	// its pools: it is the part's path in the resource. Any other write after the first is not explained.
	Within string
}

// Mapping leads from a path in the request to one in the resource; "" is the whole.
type Mapping struct{ From, To string }

// Whole maps one field of the request onto the whole resource.
func Whole(requestField string) []Mapping { return []Mapping{{From: requestField}} }

// Notes is what a handler leaves behind so that its request can be explained
// later. Working findings out costs milliseconds, so it waits until someone
// asks. A nil *Notes takes nothing.
type Notes struct {
	write   Write
	rerun   func(rule.Watcher) (proto.Message, error)
	refusal *apierror.Error
	part    *Notes // of a later write within the resource
}

// Explain runs rules, and notes how to run them again. So run must be pure, and
// nothing that it reads may be changed afterwards.
func Explain[F any, T proto.Message, PF interface {
	*F
	Watch(rule.Watcher)
}](notes *Notes, write Write, facts F, run func(F) (T, error)) (T, error) {
	if notes != nil && notes.rerun != nil && notes.part == nil && write.Within != "" {
		notes.part = &Notes{}
		notes = notes.part
	}
	if notes != nil && notes.rerun == nil {
		notes.write = write
		notes.rerun = func(watcher rule.Watcher) (proto.Message, error) {
			watched := facts
			PF(&watched).Watch(watcher)
			return run(watched)
		}
	}
	return run(facts)
}

// Name names the resource, where the server picks its id.
func (n *Notes) Name(resource string) {
	if n != nil {
		n.write.Resource = resource
	}
}

// Resource returns the name of what the request wrote; "" if no rules ran.
func (n *Notes) Resource() string { return n.write.Resource }

// Account is what became of one request.
type Account struct {
	Stored   jsontree.Value // the resource as the rules left it
	Findings []Finding
}

// Account explains a request, given as JSON in an API version's dialect.
func (n *Notes) Account(requestType *schema.Message, request jsontree.Value, version string) Account {
	request = restjson.Canonical(requestType, request)
	if n.refusal != nil {
		return Account{Findings: n.rejections(requestType, request)}
	}
	if n.rerun == nil {
		return Account{}
	}
	t, err := newTrace(restjson.Dialect{Version: version}, n.write, n.rerun)
	if err != nil {
		return Account{}
	}
	// A field may be spelt otherwise where it lands: a request's int64 is a string, and the resource's int32 a number.
	sent := restjson.Canonical(t.typ, n.sent(request))
	account := Account{Stored: t.whole, Findings: t.compare(sent)}
	if n.part != nil {
		account.include(n.part.Account(requestType, request, version), n.part.write.Within)
	}
	return account
}

// include adds the account of the part at a path.
func (a *Account) include(part Account, path string) {
	if part.Stored.Exists() {
		a.Stored = a.Stored.Put(jsontree.ParsePath(path), part.Stored)
	}
	for _, f := range part.Findings {
		f.Field = strings.TrimSuffix(path+"."+f.Field, ".")
		a.Findings = append(a.Findings, f)
	}
}

// sent returns the request's parts, laid out as the resource is.
func (n *Notes) sent(request jsontree.Value) jsontree.Value {
	sent := jsontree.Record()
	for _, m := range n.write.Sent {
		if part := request.At(m.From); part.Exists() {
			sent = sent.Put(jsontree.ParsePath(m.To), part)
		}
	}
	return sent
}

func raw(value jsontree.Value) json.RawMessage {
	if !value.Exists() {
		return nil
	}
	return value.Append(nil)
}
