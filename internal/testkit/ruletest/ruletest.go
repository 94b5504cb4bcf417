// Package ruletest runs table tests of rules, and checks that every rule has one.
package ruletest

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
)

// Now is the time of every case.
var Now = time.Date(2026, time.December, 1, 12, 0, 0, 0, time.UTC)

// Want maps JSON paths to their values as JSON; "" wants the field absent.
type Want = apitest.Want

// Case is one request, and what a rule must make of it.
type Case struct {
	Rule    string // must change the value, or give the refusal; "" where the point is that none does
	AsOf    era.Month
	Sent    string // JSON
	Want    Want
	Refusal string // a part of the message

	// A refusal must name a field that Sent has, unless one of the last three says otherwise.
	Field   string // the very field, where the case pins it
	Missing string // the field, which Sent leaves out
	Beside  string // the field, which the request holds beside Sent
	NoField bool   // the refusal is about state, or about the request as a whole
}

var proven sync.Map // the ids of the rules that a test has seen at work

// Parse reads a message from JSON.
func Parse[M any, T interface {
	*M
	proto.Message
}](t testing.TB, literal string) T {
	t.Helper()
	m := T(new(M))
	if err := (restjson.Dialect{}).Unmarshal(jsontree.MustParse(cmp.Or(literal, "{}")), m); err != nil {
		t.Fatalf("reading %s: %v", literal, err)
	}
	return m
}

// Facts returns the facts of project "p" in a month, or with zero in the latest.
func Facts(month era.Month) rule.Facts {
	return rule.Facts{Project: "p", Era: cmp.Or(month, era.Latest), Now: Now, Mint: "test"}
}

// Run gives each case to an entry point.
func Run[M any, T interface {
	*M
	proto.Message
}, R proto.Message](t *testing.T, enter func(rule.Facts, T) (R, error), cases map[string]Case,
) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			sent, facts := Parse[M, T](t, c.Sent), Facts(c.AsOf)
			original, changers := proto.CloneOf(sent), []string{}
			last := map[proto.Message][]byte{}
			facts.Watch(func(applied *rule.Info, value proto.Message) {
				now := restjson.Dialect{}.Marshal(value)
				if applied != nil && !bytes.Equal(now, last[value]) {
					changers = append(changers, applied.ID)
				}
				last[value] = now
			})
			result, err := enter(facts, sent)
			if !proto.Equal(sent, original) {
				t.Error("the rules changed the request itself")
			}
			switch {
			case c.Refusal != "":
				Refused(t, err, c.Rule, c.Refusal)
				c.checkField(t, sent, apierror.From(err).Field)
			case err != nil:
				t.Fatalf("refused: %v", err)
			case c.Rule != "" && !slices.Contains(changers, c.Rule):
				t.Errorf("%s changed nothing; these did: %v", c.Rule, changers)
			default:
				proven.Store(c.Rule, true)
				c.Want.Check(t, "result", restjson.Dialect{}.Tree(result))
			}
		})
	}
}

// Refused checks that an error is a rule's refusal, with a part of a message.
func Refused(t testing.TB, err error, ruleID, message string) {
	t.Helper()
	if err == nil {
		t.Fatalf("accepted; want %s to say %q", ruleID, message)
	}
	if refusal := apierror.From(err); refusal.Rule != ruleID || !strings.Contains(refusal.Message, message) {
		t.Fatalf("%s says %q; want %s to say %q", refusal.Rule, refusal.Message, ruleID, message)
	}
	proven.Store(ruleID, true)
}

// Main runs a package's tests. After a whole run it fails if a rule was never seen at work.
func Main(m *testing.M, rules []rule.Info) {
	status := m.Run()
	isSet := func(name string) bool { return flag.Lookup(name).Value.String() != "" }
	whole := status == 0 && !slices.ContainsFunc([]string{"test.run", "test.skip", "test.list"}, isSet)
	for _, r := range rules {
		if _, seen := proven.LoadOrStore(r.ID, true); !seen && whole {
			fmt.Fprintf(os.Stderr, "no test shows rule %s at work\n", r.ID)
			status = 1
		}
	}
	os.Exit(status)
}
