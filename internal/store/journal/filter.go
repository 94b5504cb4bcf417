package journal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/support/words"
)

// Filter picks entries by what became of them. The zero value picks all.
type Filter struct {
	Outcome Outcome
	Kind    finding.Kind
	Search  words.Search
	RuleIDs string // of all rules
}

// IsZero reports whether the filter picks all.
func (f Filter) IsZero() bool { return f.Outcome == "" && f.Kind == "" && len(f.Search) == 0 }

// Picks reports whether an entry passes. It works out the entry's findings only if the rest leaves that open.
func (f Filter) Picks(e *Entry) bool {
	if f.Outcome != "" && e.Outcome() != f.Outcome || f.Kind != "" && !slices.Contains(e.digest().kinds, f.Kind) {
		return false
	}
	if len(f.Search) == 0 {
		return true
	}
	// The resource is in quotes, so that it can be told from a longer name.
	text := fmt.Sprintln(e.API, e.Protocol, e.Method, e.Path, e.Project, `"`+e.Resource+`"`, e.Status, e.Error, e.OperationError, string(e.Sent))
	missing := f.Search.Missing(text)
	return len(missing) == 0 || !slices.ContainsFunc(missing, f.namesNoFinding) && missing.IsIn(e.digest().names)
}

// namesNoFinding reports whether a word is neither a path nor a part of a rule's id. A field's bare name is found in the request.
func (f Filter) namesNoFinding(word string) bool {
	return !strings.Contains(word, ".") && !strings.Contains(f.RuleIDs, word)
}

// Brief is an exchange without its bodies, and with only the kinds of its findings, the gravest first.
type Brief struct {
	Exchange
	Kinds []finding.Kind `json:"kinds,omitempty"`
}

// Brief returns what a list shows of an entry.
func (e *Entry) Brief() Brief {
	brief := Brief{e.Exchange, e.digest().kinds}
	brief.Sent = nil
	return brief
}

// digest is the little that is kept of an entry's findings, so that a second search need not work them out again.
type digest struct {
	kinds []finding.Kind
	names string // of the rules and fields, but for defaults: nearly every create has them all
}

func (e *Entry) digest() *digest {
	if known := e.digested.Load(); known != nil {
		return known
	}
	findings, d := e.Explained().Findings, &digest{}
	for _, kind := range finding.Kinds {
		if slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Kind == kind }) {
			d.kinds = append(d.kinds, kind)
		}
	}
	var names []string
	for _, f := range findings {
		if f.Kind != finding.Defaulted {
			names = append(names, f.Rule, f.Field)
		}
	}
	slices.Sort(names)
	d.names = strings.Join(slices.Compact(names), " ")
	e.digested.Store(d)
	return d
}
