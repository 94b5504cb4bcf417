// Package words searches text for what someone typed. Case and underscores do not count, so disk_size_gb finds diskSizeGb.
package words

import (
	"slices"
	"strings"
)

// Search is the words that a text must all have.
type Search []string

// Parse splits what was typed at its spaces.
func Parse(typed string) Search { return strings.Fields(Fold(typed)) }

// Fold gives all spellings of a name the same form.
func Fold(text string) string { return strings.ReplaceAll(strings.ToLower(text), "_", "") }

// Missing returns the words that a text lacks.
func (s Search) Missing(text string) Search {
	text = Fold(text)
	return slices.DeleteFunc(slices.Clone(s), func(word string) bool { return strings.Contains(text, word) })
}

// IsIn reports whether a text has every word.
func (s Search) IsIn(text string) bool { return len(s.Missing(text)) == 0 }
