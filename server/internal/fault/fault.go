// Package fault picks the requests that a test wants to go wrong.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// Limits on faults.
const (
	MaxFaults      = 10_000 // for one project
	maxFaultsInAll = 10 * MaxFaults
	MaxDelay       = time.Hour
)

// Fault picks requests and says what goes wrong with them. An empty selector picks all.
type Fault struct {
	ID string `json:"id,omitempty"` // set by the emulator

	Project  string `json:"project,omitempty"`
	API      string `json:"api,omitempty"`      // such as dataproc or container
	Method   string `json:"method,omitempty"`   // an RPC's name, or an HTTP verb
	Resource string `json:"resource,omitempty"` // the end of a resource's name; * stands for any text
	Times    int    `json:"times,omitempty"`    // how many requests are left to pick: once if 0, all if -1

	Preset         string  `json:"preset,omitempty"`
	Error          *Status `json:"error,omitempty"`          // the answer, in place of the work
	Delay          string  `json:"delay,omitempty"`          // real time before the answer, such as "2s"
	DropConnection bool    `json:"dropConnection,omitempty"` // hang up after the work is done
	FailOperation  *Status `json:"failOperation,omitempty"`
	FailJob        *Status `json:"failJob,omitempty"`
}

// Status is an error in Google's terms.
type Status struct {
	Code    string `json:"code,omitempty"` // a google.rpc.Code name; INTERNAL if empty
	Message string `json:"message,omitempty"`
}

// Effect is what happens to one request. The zero value is nothing.
type Effect struct {
	Refusal                      *apierror.Error
	Delay                        time.Duration
	Drop                         bool
	OperationFailure, JobFailure *state.Failure
}

type armed struct {
	Fault
	resource *regexp.Regexp
	delay    time.Duration
	order    int
	left     int // of Times; only the Set touches it
}

func arm(f Fault, apis []*api.API) (*armed, error) {
	a := &armed{Fault: f}
	a.Times = cmp.Or(f.Times, 1)
	a.left = a.Times
	var err error
	if f.Delay != "" {
		if a.delay, err = time.ParseDuration(f.Delay); err != nil || a.delay < 0 || a.delay > MaxDelay {
			return nil, fmt.Errorf("delay %q is not a duration from 0s to %s", f.Delay, MaxDelay)
		}
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(cmp.Or(f.Resource, "*")), `\*`, ".*")
	if a.resource, err = regexp.Compile("(^|/)" + pattern + "$"); err != nil {
		return nil, fmt.Errorf("resource: %w", err)
	}
	switch {
	case f.Times < -1:
		return nil, errors.New("times must be a count, or -1 for every request")
	case f.Preset != "" && presets[f.Preset] == nil:
		return nil, fmt.Errorf("there is no preset %q; there are %s", f.Preset, strings.Join(slices.Sorted(maps.Keys(presets)), ", "))
	case f.Preset == "" && f.Delay == "" && !f.DropConnection && cmp.Or(f.Error, f.FailOperation, f.FailJob) == nil:
		return nil, errors.New("the fault does nothing: give preset, error, delay, dropConnection, failOperation or failJob")
	}
	return a, errors.Join(checkSelector(f, apis), f.Error.check(), f.FailOperation.check(), f.FailJob.check())
}

// checkSelector refuses a misspelt API or method, which would silently pick nothing.
func checkSelector(f Fault, apis []*api.API) error {
	var methods []string
	for _, a := range apis {
		if f.API != "" && f.API != a.Name {
			continue
		}
		methods = append(methods, "", "GET", "POST", "PUT", "PATCH", "DELETE")
		for _, service := range a.Services {
			for _, m := range service.Desc.Methods {
				methods = append(methods, m.MethodName)
			}
		}
		for _, route := range a.Routes {
			methods = append(methods, route.RPC)
		}
	}
	if methods == nil {
		return fmt.Errorf("there is no API %q", f.API)
	}
	if !slices.Contains(methods, f.Method) {
		return fmt.Errorf("method %q is neither an RPC, such as CreateCluster, nor an HTTP verb", f.Method)
	}
	return nil
}

func (s *Status) check() error {
	if s != nil && s.Code != "" && code.Code_value[s.Code] == 0 {
		return fmt.Errorf("code %q is not an error's google.rpc.Code name, such as UNAVAILABLE", s.Code)
	}
	return nil
}

func (s *Status) failure() *state.Failure {
	if s == nil {
		return nil
	}
	f := &state.Failure{Code: codes.Code(code.Code_value[cmp.Or(s.Code, "INTERNAL")]), Message: strings.ToValidUTF8(s.Message, "?")}
	if f.Message == "" && f.Code == codes.Unavailable {
		f.Message = "The service is currently unavailable."
	}
	f.Message = cmp.Or(f.Message, "Internal error encountered.")
	return f
}

func (a *armed) pick(call *api.Call, project string) (Effect, bool) {
	switch {
	case call.API == nil,
		a.API != "" && a.API != call.API.Name,
		a.Method != "" && a.Method != call.Method && a.Method != call.Verb,
		a.Resource != "" && !a.resource.MatchString(call.Resource()):
		return Effect{}, false
	}
	f := a.Fault
	if a.Preset != "" {
		preset, applies := presets[a.Preset](call, project)
		if !applies {
			return Effect{}, false
		}
		f.Error, f.FailOperation = cmp.Or(f.Error, preset.Error), cmp.Or(f.FailOperation, preset.FailOperation)
	}
	if (f.FailOperation != nil && !call.StartsOperation()) || (f.FailJob != nil && !startsJobs[call.Method]) {
		return Effect{}, false
	}
	effect := Effect{Delay: a.delay, Drop: a.DropConnection, OperationFailure: f.FailOperation.failure(), JobFailure: f.FailJob.failure()}
	if f.Error != nil {
		effect.Refusal = apierror.From(f.Error.failure().Err()).By(finding.InjectedFaultRule)
	}
	return effect, true
}

var startsJobs = map[string]bool{
	"SubmitJob": true, "SubmitJobAsOperation": true, "CreateBatch": true,
	"InstantiateWorkflowTemplate": true, "InstantiateInlineWorkflowTemplate": true,
}
