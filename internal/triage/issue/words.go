package issue

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Title returns the words of the first line.
func (i *Issue) Title() []string { return i.title }

func (i *Issue) keepProse(prose []line) {
	var all strings.Builder
	for _, l := range prose {
		all.WriteString(l.text[:min(len(l.text), 4<<10)] + "\n")
	}
	i.prose, i.words = strings.ToLower(all.String()), map[string]bool{}
	for _, word := range wordSyntax().FindAllString(i.prose, -1) {
		i.words[tfconfig.Squeezed(word)] = true
	}
	for _, s := range i.Snippets {
		for _, name := range s.changed {
			i.words[tfconfig.Squeezed(name)] = true
		}
	}
}

// commonWords are attributes that every text has among its words.
var commonWords = []string{"name", "enabled", "disabled", "project", "region", "zone", "location", "cluster", "version", "id", "mode", "state", "key", "value", "type"}

// Names reports whether the words around the code, or a plan's changes, speak of an attribute or a resource type.
func (i *Issue) Names(name string) bool {
	words := strings.Split(name, "_") // people shorten a long name
	return !slices.Contains(commonWords, name) &&
		(i.words[tfconfig.Squeezed(name)] || len(words) > 1 && strings.Contains(i.prose, strings.Join(words[:min(len(words), 3)], " ")))
}

// Quotes reports whether the words around the code hold a phrase.
func (i *Issue) Quotes(phrase string) bool { return strings.Contains(i.prose, strings.ToLower(phrase)) }

const rebuildWords = `re-?creat|replace|rebuil|destroy|forces? ?new`

var (
	failureWords = lazy.Regexp(`error|\b40\d\b|refus|reject|fail|invalid|panic|crash|not allowed|stops`)
	speaksOfIt   = lazy.Regexp(rebuildWords)
	expectation  = lazy.Regexp(`(?s)expected (?:behaviou?r|result)\W*(.*?)(?:actual (?:behaviou?r|result)|$)`)
	negation     = lazy.Regexp(`\b(?:not?|never|without|instead|rather)\b|n't`)
	planSummary  = lazy.Regexp(`\d+ to destroy`)
)

// SpeaksOfFailure reports whether the report tells of an error.
func (i *Issue) SpeaksOfFailure() bool { return failureWords().MatchString(i.prose) }

// ObjectsToRebuild reports whether the report's change is meant to be made in place.
// Where it is not, a replacement is what the change asks for.
func (i *Issue) ObjectsToRebuild() bool {
	if m := expectation().FindStringSubmatch(i.prose); m != nil && speaksOfIt().MatchString(m[1]) && !negation().MatchString(m[1]) {
		return false
	}
	return speaksOfIt().MatchString(planSummary().ReplaceAllString(i.prose, ""))
}
