package validation

import (
	"regexp"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/support/inside"
)

func TestRulesAreWellFormed(t *testing.T) {
	idSyntax, seen := regexp.MustCompile(`^[a-z]+(\.[a-z0-9]+(-[a-z0-9]+)*){1,2}$`), map[string]bool{}
	for _, r := range Rules(inside.Key{}) {
		for problem, found := range map[string]bool{
			"shares its id with another rule":               seen[r.ID],
			"has an id that is not like api.resource.topic": !idSyntax.MatchString(r.ID),
			"does not say in a sentence what it does":       !strings.HasSuffix(r.Does, "."),
			"has no sentence of advice":                     !strings.HasSuffix(r.Advice, "."),
			"has no evidence":                               r.Evidence.Rank == "" || r.Evidence.Source == "",
			"ends before it starts":                         r.Until != 0 && r.Until <= r.Since,
		} {
			if found {
				t.Errorf("%s %s", r.ID, problem)
			}
		}
		seen[r.ID] = true
	}
}
