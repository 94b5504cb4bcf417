package docs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/validation"
)

var ranks = []struct {
	rank    rule.Rank
	meaning string
}{
	{"recorded", "Real traffic, or a dump of a live resource"},
	{"reported", "Output quoted in a bug report"},
	{"documented", "Google's documentation, or a test that runs against Google"},
	{"inferred", "Our reasoning; nobody has been seen to observe it"},
}

var prose = strings.NewReplacer("*", `\*`, "<", "&lt;", "[", `\[`, "$", `\$`, " _", ` \_`)

func TestRulesPage(t *testing.T) {
	rules, counts := validation.Rules(inside.Key{}), map[rule.Rank]int{}
	for _, r := range rules {
		counts[r.Evidence.Rank]++
	}
	var p page
	p.paragraphs("# Rules", fmt.Sprintf("Each of these %d rules is one thing that Google does to a request. Findings name them by id, "+
		"and `emulator rules` searches the same list. A rule's rank is that of its main claim; its source says which parts rest on less.", len(rules)))
	p.table("Evidence", "Meaning", "Rules")
	for _, r := range ranks {
		p.row(string(r.rank), r.meaning, fmt.Sprint(counts[r.rank]))
	}
	section := ""
	for _, r := range rules {
		if first, _, _ := strings.Cut(r.ID, "."); first != section {
			section = first
			p.paragraphs("## " + section)
		}
		p.paragraphs("### "+r.ID, prose.Replace(r.Does), strings.Join(details(r), "\n"))
	}
	p.keep(t, "rules.md")
}

func details(r rule.Info) []string {
	lines := []string{"- Advice: " + prose.Replace(r.Advice)}
	if len(r.Fields) > 0 {
		lines = append(lines, "- Fields: "+code(r.Fields...))
	}
	if r.Since != 0 {
		lines = append(lines, "- Holds from: "+r.Since.String())
	}
	if r.Until != 0 {
		lines = append(lines, "- No longer from: "+r.Until.String())
	}
	source := strings.ReplaceAll(prose.Replace(r.Evidence.Source), `/\$`, "/$") // a URL keeps its dollar sign
	return append(lines, "- Evidence, "+string(r.Evidence.Rank)+": "+source)
}
