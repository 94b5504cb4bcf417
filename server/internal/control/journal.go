package control

import (
	"errors"
	"strings"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/support/words"
	"github.com/emulator/emulator/internal/wire/jsonstream"
)

func (p *Panel) getJournal(r *request) (any, error) {
	query, err := p.journalQuery(r)
	if err != nil {
		return nil, err
	}
	entries, dropped := p.Entries(query)
	brief := r.isOn("brief")
	r.stream(func(out *jsonstream.Writer) {
		if out.Object(""); dropped > 0 {
			out.Value("dropped", dropped)
		}
		out.List("exchanges")
		for _, entry := range entries {
			switch {
			case out.Failed() || r.Context().Err() != nil:
				return
			case brief:
				out.Value("", briefOf(entry))
			default:
				out.Value("", wholeOf(entry))
			}
		}
	})
	return nil, nil
}

func (p *Panel) journalQuery(r *request) (journal.Query, error) {
	after, badAfter := r.count("after")
	before, badBefore := r.count("before")
	last, badLast := r.count("last")
	outcome, badOutcome := oneOf(r, "outcome", journal.Outcomes)
	kind, badKind := oneOf(r, "kind", finding.Kinds)
	query := journal.Query{Project: r.project, After: uint64(after), Before: uint64(before), Last: last, WritesOnly: r.isOn("writes")}
	if filter := (journal.Filter{Outcome: outcome, Kind: kind, Search: words.Parse(r.parameter("search"))}); !filter.IsZero() {
		filter.RuleIDs = p.ruleIDs()
		// A first search can take seconds, and whoever types on has left it.
		query.Keep = func(e *journal.Entry) bool { return r.Context().Err() == nil && filter.Picks(e) }
	}
	return query, errors.Join(badAfter, badBefore, badLast, badOutcome, badKind)
}

func (p *Panel) ruleIDs() string {
	var ids strings.Builder
	for _, info := range p.Rules() {
		ids.WriteString(info.ID + " ")
	}
	return ids.String()
}
