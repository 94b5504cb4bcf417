package report

import (
	"fmt"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// mostEntries is how many added or removed entries are listed.
const mostEntries = 8

// Detail is one labelled line about a finding. A line that continues a list has no label.
type Detail struct{ Label, Text string }

// Details shows what was sent and what was stored. Of a list or a map that
// changed it shows what was added and removed, which is what a reader looks for.
func Details(f finding.Finding) []Detail {
	sent, _ := jsontree.Parse(f.Sent)
	stored, _ := jsontree.Parse(f.Stored)
	var details []Detail
	if f.Message != "" {
		details = append(details, Detail{"error", f.Message})
	}
	if sent.Exists() {
		details = append(details, Detail{"sent", Short(sent)})
	}
	if changes := Changes(sent, stored); f.Kind == finding.Changed && changes != nil {
		return append(details, changes...)
	}
	if stored.Exists() {
		details = append(details, Detail{"stored", Short(stored)})
	}
	return details
}

// Changes lists what was added to a list or a map that was sent, and what was removed; nil for any other value.
func Changes(sent, stored jsontree.Value) []Detail {
	before, after := entries(sent), entries(stored)
	if sent.Kind != stored.Kind || len(before) == 0 {
		return nil
	}
	return append(listed("added", missing(after, before)), listed("removed", missing(before, after))...)
}

// entries prints each item of a list, or each member of an object.
func entries(value jsontree.Value) []string {
	var texts []string
	for _, item := range value.Items {
		texts = append(texts, oneLine(item))
	}
	for _, m := range value.Members {
		texts = append(texts, oneLine(jsontree.Text(m.Key))+": "+oneLine(m.Value))
	}
	return texts
}

// missing returns the entries of one list that the other lacks, counting repeats.
func missing(list, other []string) (absent []string) {
	held := map[string]int{}
	for _, entry := range other {
		held[entry]++
	}
	for _, entry := range list {
		if held[entry]--; held[entry] < 0 {
			absent = append(absent, entry)
		}
	}
	return absent
}

func listed(label string, texts []string) (details []Detail) {
	for i, text := range texts {
		if i == mostEntries {
			return append(details, Detail{"", fmt.Sprintf("and %d more", len(texts)-i)})
		}
		details, label = append(details, Detail{label, Cut(text)}), ""
	}
	return details
}
