package replay

import (
	"slices"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// compareEras lists how the outcome of each write differs between two replays of one text.
func compareEras(earlier, later *Report) *Eras {
	eras := &Eras{From: earlier.AsOf, To: later.AsOf, Changes: []Change{}}
	for i, to := range later.Exchanges {
		from := earlier.Exchanges[i]
		findings := slices.Concat(to.Findings, from.Findings)
		if was, is := from.Outcome(), to.Outcome(); was != is {
			change := Change{Line: to.Line, Field: "answer", From: jsontree.Text(was), To: jsontree.Text(is)}
			if j := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Kind == finding.Rejected }); j >= 0 {
				change.Rule = findings[j].Rule
			}
			eras.Changes = append(eras.Changes, change)
			continue
		}
		a, _ := jsontree.Parse(from.Resource)
		b, _ := jsontree.Parse(to.Resource)
		walkDifferences(nil, a, b, func(path jsontree.Path, a, b jsontree.Value) {
			eras.Changes = append(eras.Changes, Change{to.Line, path.String(), a, b, ruleAt(findings, path)})
		})
	}
	return eras
}

// ruleAt returns the rule of the finding that lies closest to a path.
func ruleAt(findings []finding.Finding, path jsontree.Path) (id string) {
	closest := 0
	for _, f := range findings {
		if at := jsontree.ParsePath(f.Field); (path.Within(at) || at.Within(path)) && min(len(at), len(path)) > closest {
			id, closest = f.Rule, min(len(at), len(path))
		}
	}
	return id
}
