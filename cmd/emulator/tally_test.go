package main

import (
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/server"
)

func TestEachListOfARunHoldsAThousandEntries(t *testing.T) {
	var seen tally
	for i := range 1001 {
		name := strconv.Itoa(i)
		seen.add(server.Exchange{Findings: []server.Finding{{Kind: finding.Changed, Field: "field" + name}}})
		seen.add(server.Exchange{Status: http.StatusNotImplemented, Path: "/path" + name})
	}
	var report strings.Builder
	seen.write(&report)
	for part, want := range map[string]int{
		"2002 requests; findings: 1001 changed": 1, "changed field": 1000, "/path": 1000, "Not listed: 2 requests": 1,
	} {
		if got := strings.Count(report.String(), part); got != want {
			t.Errorf("the report has %q %d times, want %d", part, got, want)
		}
	}
}
