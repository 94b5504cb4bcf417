package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/explain/finding"
)

// ParseFailOn reads the value of --fail-on: kinds of finding, separated by commas.
func ParseFailOn(text string) ([]finding.Kind, error) {
	var kinds []finding.Kind
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' }) {
		kind := finding.Kind(word)
		if !slices.Contains(finding.Kinds, kind) {
			return nil, fmt.Errorf("--fail-on: %q is not a kind of finding; choose from %s", word, joinKinds(finding.Kinds))
		}
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}

// Failing counts the findings that are of one of the given kinds.
func Failing(findings []finding.Finding, kinds []finding.Kind) (count int) {
	for _, f := range findings {
		if slices.Contains(kinds, f.Kind) {
			count++
		}
	}
	return count
}

func joinKinds(kinds []finding.Kind) string {
	words := make([]string, len(kinds))
	for i, kind := range kinds {
		words[i] = string(kind)
	}
	return strings.Join(words, ", ")
}
