package mint

import (
	"regexp"
	"testing"
)

func TestShapesAndPurity(t *testing.T) {
	for shape, derive := range map[string]func(Source, string) string{
		`^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`: Source.UUID,
		`^[0-9a-f]{64}$`: func(s Source, purpose string) string { return s.Hex(purpose, 64) },
		`^[a-z0-9]{13}$`: func(s Source, purpose string) string { return s.Letters(purpose, 13) },
		`^[1-8]\d{18}$`:  func(s Source, purpose string) string { return s.Digits(purpose, 19) },
	} {
		id := derive("source", "purpose")
		if !regexp.MustCompile(shape).MatchString(id) {
			t.Errorf("%s does not match %s", id, shape)
		}
		if id != derive("source", "purpose") || id == derive("source", "other") || id == derive("other", "purpose") {
			t.Errorf("%s does not follow from its source and purpose alone", id)
		}
	}
}
