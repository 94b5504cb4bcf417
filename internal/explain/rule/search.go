package rule

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/words"
)

// Search returns the rule whose id was typed, or else those that have every word.
func Search(rules []Info, typed string) []Info {
	if i := slices.IndexFunc(rules, func(r Info) bool { return r.ID == strings.TrimSpace(typed) }); i >= 0 {
		return rules[i : i+1]
	}
	wanted := strings.Fields(typed)
	return slices.DeleteFunc(slices.Clone(rules), func(r Info) bool {
		return slices.ContainsFunc(wanted, func(word string) bool { return !r.mentions(word) })
	})
}

// subjects spells out what ids abbreviate: a rule about a policy seldom says which kind.
var subjects = map[string]string{
	"dataproc.policy":   "autoscalingPolicies autoscalingPolicy",
	"dataproc.template": "workflowTemplates",
	"gke.pool":          "nodePools",
}

var withoutMarks = strings.NewReplacer("-", "", "[0]", "", "[]", "")

func fold(text string) string { return withoutMarks.Replace(words.Fold(text)) }

// mentions takes a field in any spelling, a path that leads through one of the rule's fields, and a link to its evidence.
func (i Info) mentions(word string) bool {
	subject := subjects[i.ID[:max(0, strings.LastIndexByte(i.ID, '.'))]]
	text, folded := strings.Join(append([]string{i.ID, subject, i.Does, i.Advice, i.Source}, i.Fields...), "\n"), fold(word)
	return strings.Contains(fold(text), folded) || i.cites(word) || slices.ContainsFunc(i.Fields, func(field string) bool {
		return strings.Contains(folded, ".") && strings.Contains("."+folded+".", "."+fold(field)+".")
	})
}

func (e Evidence) cites(link string) bool {
	link, _, _ = strings.Cut(link, "#issuecomment")
	return slices.ContainsFunc(e.Claims, func(c Claim) bool {
		return slices.ContainsFunc(c.Sources, func(s Source) bool { return s.URL == link })
	})
}
