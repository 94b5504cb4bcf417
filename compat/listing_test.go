package compat

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// listing describes what is promised, by name. Its file has one "name: description" a line.
type listing map[string]string

func readListing(t *testing.T, path ...string) listing {
	t.Helper()
	l := listing{}
	for line := range strings.Lines(readFile(t, path...)) {
		name, description, _ := strings.Cut(strings.TrimSpace(line), ": ")
		l[name] = description
	}
	if len(l) == 0 {
		t.Fatalf("%s is empty", filepath.Join(path...))
	}
	return l
}

func (l listing) write(t *testing.T, path ...string) {
	t.Helper()
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(l)) {
		text.WriteString(name + ": " + l[name] + "\n")
	}
	check(t, os.WriteFile(filepath.Join(path...), []byte(text.String()), 0o644))
}

// brokenBy says which entries another listing lacks or describes otherwise.
func (l listing) brokenBy(now listing) (breaks []string) {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if description, kept := now[name]; !kept {
			breaks = append(breaks, name+" is gone")
		} else if description != l[name] {
			breaks = append(breaks, name+" was "+l[name]+" and is now "+description)
		}
	}
	return breaks
}

// eachRelease runs a test with the folder of each release's records.
func eachRelease(t *testing.T, test func(t *testing.T, records string)) {
	folders, _ := filepath.Glob("testdata/releases/*")
	if len(folders) == 0 {
		t.Fatal("no release is on record")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, folder) })
	}
}

func fail(t *testing.T, breaks []string) {
	t.Helper()
	for _, broken := range breaks {
		t.Error(broken)
	}
}
