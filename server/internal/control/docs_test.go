package control

import (
	"os"
	"strings"
	"testing"
)

func TestEveryControlRouteIsInTheReference(t *testing.T) {
	page, err := os.ReadFile("../../../docs/control.md")
	if err != nil {
		t.Fatal(err)
	}
	for pattern := range new(Panel).routes() {
		if !strings.Contains(string(page), "| `"+pattern+"`") {
			t.Errorf("docs/control.md has no row for %s", pattern)
		}
	}
}
