package terraform

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

// Outcome is what a plan or an apply reported.
type Outcome struct {
	Errors []Diagnostic
	// Actions are the planned ones, such as update or replace, by the resource's address.
	Actions map[string]string
	Panic   Panic
}

// Panic is a provider's, with the innermost of its own functions. It is empty if there was none.
type Panic struct{ Message, Function, Place string }

// Diagnostic is one error.
type Diagnostic struct {
	Summary, Detail string
	Address         string   // of the resource, where the program names it
	Attribute       []string `json:"-"` // its path in the resource, which only the provider's own answer has
	Range           struct {
		Filename string
		Start    struct{ Line int }
	}
	Snippet  struct{ Context string } // the header of the block that it is in
	Severity string
}

// Text is the error on one line.
func (d Diagnostic) Text() string {
	return strings.TrimSuffix(strings.Join(strings.Fields(d.Summary+": "+d.Detail), " "), ":")
}

func readOutcome(out output) Outcome {
	o := Outcome{Actions: map[string]string{}}
	for line := range bytes.Lines(out.stdout) {
		var message struct {
			Type       string
			Diagnostic Diagnostic
			Change     struct {
				Resource struct{ Addr string }
				Action   string
			}
		}
		switch action := &message.Change.Action; {
		case json.Unmarshal(line, &message) != nil:
		case message.Diagnostic.Severity == "error":
			o.Errors = append(o.Errors, message.Diagnostic)
		case message.Type == "planned_change" && *action != "read" && *action != "noop" && *action != "move":
			o.Actions[message.Change.Resource.Addr] = *action
		}
	}
	if out.failed {
		if o.Panic = PanicIn(string(out.stderr)); len(o.Errors) == 0 {
			o.Errors = []Diagnostic{{Summary: "The program failed", Detail: string(out.stderr)}}
		}
	}
	return o
}

var (
	providerLog   = lazy.Regexp(`(?m)^\S+ \[\w+\] +provider\.\S+?(?:: |$)`)
	panicLine     = lazy.Regexp(`(?m)^(?:panic|fatal error): .*`)
	providerFrame = lazy.Regexp(`terraform-provider-google[\w./-]*/\w+\.([\w.()*]+)\([^\n]*\n\s+\S*?([\w.]+\.go:\d+)`)
)

// PanicIn reads a stack, which OpenTofu prints as the provider's log and Terraform as it is.
func PanicIn(stderr string) Panic {
	stack := providerLog().ReplaceAllString(stderr, "")
	frame := providerFrame().FindStringSubmatch(stack)
	if frame == nil {
		return Panic{}
	}
	return Panic{strings.TrimSpace(panicLine().FindString(stack)), frame[1], frame[2]}
}
