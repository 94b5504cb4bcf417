package control

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/triage/report"
)

func fold(findings []finding.Finding) report.Folded {
	return report.Fold(findings, func(finding.Finding) bool { return false })
}

type wholeExchange struct {
	journal.Exchange
	Respelled []string `json:"respelled,omitempty"` // the changed fields that mean what was sent
}

func wholeOf(entry *journal.Entry) wholeExchange {
	whole := wholeExchange{Exchange: entry.Explained()}
	for _, f := range fold(whole.Findings).Respelled {
		whole.Respelled = append(whole.Respelled, f.Field)
	}
	return whole
}

type briefExchange struct {
	journal.Brief
	OnlyRespelled bool `json:"onlyRespelled,omitempty"` // every changed field means what was sent
}

func briefOf(entry *journal.Entry) briefExchange {
	brief := entry.Brief()
	return briefExchange{brief, slices.Contains(brief.Kinds, finding.Changed) && isOnlyRespelled(entry)}
}

// onlyRespelled keeps each entry's answer for as long as the entry lives, since a list is polled and findings take long.
var onlyRespelled sync.Map // from weak.Pointer[journal.Entry] to bool

func isOnlyRespelled(entry *journal.Entry) bool {
	key := weak.Make(entry)
	if known, found := onlyRespelled.Load(key); found {
		return known == true
	}
	only := !slices.ContainsFunc(fold(entry.Explained().Findings).Shown, func(f finding.Finding) bool { return f.Kind == finding.Changed })
	onlyRespelled.Store(key, only)
	runtime.AddCleanup(entry, onlyRespelled.Delete, any(key))
	return only
}
