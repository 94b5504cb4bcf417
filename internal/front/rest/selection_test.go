package rest

import (
	"testing"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

const selectable = `{"a":1,"b":{"c":2,"d":3},"e":[{"f":4,"g":5},{"g":6}]}`

func TestSelection(t *testing.T) {
	for text, want := range map[string]string{
		"a":         `{"a":1}`,
		"b/c, a":    `{"a":1,"b":{"c":2}}`,
		"b.c,b.d":   `{"b":{"c":2,"d":3}}`,
		"b,b/c":     `{"b":{"c":2,"d":3}}`,
		"b/c,b":     `{"b":{"c":2,"d":3}}`,
		"e(f),b(*)": `{"b":{"c":2,"d":3},"e":[{"f":4},{}]}`,
		"*":         selectable,
	} {
		chosen, err := parseSelection(text)
		if got := chosen.apply(jsontree.MustParse(selectable)).String(); err != nil || got != want {
			t.Errorf("%s selects %s, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{",", "a,", "a(", "a()", "a)", "a//b"} {
		if _, err := parseSelection(text); err == nil {
			t.Errorf("%q is taken for a selection", text)
		}
	}
}

func FuzzSelection(f *testing.F) {
	f.Add("a,b/c,e(f,g)")
	f.Add("*/*")
	whole := jsontree.MustParse(selectable)
	f.Fuzz(func(t *testing.T, text string) {
		chosen, err := parseSelection(text)
		if once := chosen.apply(whole); err == nil && (!chosen.apply(once).Equal(once) || len(once.String()) > len(selectable)) {
			t.Fatalf("%q selects %s, which is not a stable part of the whole", text, once)
		}
	})
}
