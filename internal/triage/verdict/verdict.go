// Package verdict says what a run showed and whose doing it is, in a form that is read in ten seconds.
package verdict

import (
	"slices"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Symptom is what a user would see.
type Symptom string

// The symptoms, and the two verdicts that are none.
const (
	PermanentDiff Symptom = "permanent-diff"
	Replacement   Symptom = "replacement"
	SilentNoOp    Symptom = "silent-no-op"
	APIError      Symptom = "api-error"
	ProviderError Symptom = "provider-error"
	Crash         Symptom = "crash"
	NotReproduced Symptom = "not-reproduced"
	CannotTell    Symptom = "cannot-tell"
)

// Shows reports whether s is a symptom indeed.
func (s Symptom) Shows() bool { return s != NotReproduced && s != CannotTell }

// Verdict is the answer of repro and check. Its JSON is what --json prints.
type Verdict struct {
	Symptom     Symptom  `json:"symptom"`
	Provider    string   `json:"provider"` // its version
	Attributes  []string `json:"attributes"`
	Message     string   `json:"message"`
	Rules       []string `json:"rules"`
	Bisect      *Bisect  `json:"bisect,omitempty"`
	Assumptions []string `json:"assumptions"`

	Summary      string      `json:"summary"`
	ProviderName string      `json:"providerName,omitempty"`
	AsOf         string      `json:"asOf,omitempty"`
	Source       string      `json:"source,omitempty"` // the part of the report that was run
	Causes       []Cause     `json:"causes,omitempty"`
	Explanations []rule.Info `json:"explanations,omitempty"` // of the rules
}

// Cause is what became of one attribute. A value that was not there is left out.
type Cause struct {
	Resource   string         `json:"resource"`
	Attribute  string         `json:"attribute,omitempty"`
	Field      string         `json:"field,omitempty"` // in the API; without it, what was sent is not known
	Configured jsontree.Value `json:"configured,omitzero"`
	Sent       jsontree.Value `json:"sent,omitzero"`
	Stored     jsontree.Value `json:"stored,omitzero"`
	AreEntries bool           `json:"areEntries,omitempty"` // the values hold only those entries of a map that differ
	Provider   string         `json:"provider,omitempty"`   // what the provider did wrong
	Rule       string         `json:"rule,omitempty"`       // what Google did
}

// Address names the attribute in full, or the resource if no attribute is known.
func (c Cause) Address() string {
	if c.Attribute == "" || c.Resource == "" {
		return c.Resource + c.Attribute
	}
	return c.Resource + "." + c.Attribute
}

// Bisect is where a symptom starts and ends among the releases.
type Bisect struct {
	FixedIn string `json:"fixedIn"`
	BrokeIn string `json:"brokeIn"`
	Oldest  string `json:"oldest"` // of those that were seen to have it
	Newest  string `json:"newest"`
	// InNewest is left out if the newest release could not be tried.
	InNewest *bool `json:"inNewest,omitempty"`
	Runs     int   `json:"runs"`
}

// The most that a verdict lists. The rest are counted among its assumptions.
const (
	mostCauses = 8
	mostRules  = 3
)

// Finish derives the lists of attributes and rules from the causes, and hides secrets.
func (v *Verdict) Finish(rules []rule.Info) {
	v.Attributes, v.Rules, v.Explanations = []string{}, []string{}, nil
	var kept []Cause
	for _, c := range v.Causes {
		isNewRule := c.Rule != "" && !slices.Contains(v.Rules, c.Rule)
		if len(kept) == mostCauses || isNewRule && len(v.Rules) == mostRules {
			continue
		}
		if isNewRule {
			v.Rules, v.Explanations = append(v.Rules, c.Rule), append(v.Explanations, report.Rule(rules, c.Rule))
		}
		if c.Address() != "" && !slices.Contains(v.Attributes, c.Address()) {
			v.Attributes = append(v.Attributes, c.Address())
		}
		for _, value := range []*jsontree.Value{&c.Configured, &c.Sent, &c.Stored} {
			*value = report.Redact(c.Attribute, *value)
		}
		c.Provider = report.RedactText(c.Provider)
		kept = append(kept, c)
	}
	assumptions := []string{}
	if more := len(v.Causes) - len(kept); more > 0 {
		assumptions = append(assumptions, "not listed: "+report.Count(more, "further attribute"))
	}
	for _, text := range v.Assumptions {
		if text = report.RedactText(text); !slices.Contains(assumptions, text) {
			assumptions = append(assumptions, text)
		}
	}
	v.Causes, v.Assumptions, v.Message, v.Summary = kept, assumptions, report.RedactText(v.Message), report.RedactText(v.Summary)
}
