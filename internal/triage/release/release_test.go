package release_test

import (
	"fmt"
	"math/bits"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/emulator/emulator/internal/triage/release"
)

func TestTheTableIsInOrderAndDated(t *testing.T) {
	known := release.Known()
	if !slices.Equal(known, release.Sorted(known)) || slices.ContainsFunc(known, func(v string) bool { return release.Date(v).IsZero() }) {
		t.Error("a row is out of order, or has no date")
	}
}

func TestWrapped(t *testing.T) {
	for pulumi, want := range map[string]string{"8.2.0": "6.3.0 true", "7.32.0": "5.38.0 true", "9.37.0": "7.47.0 false", "10.1.0": "8.1.0 false"} {
		if got := fmt.Sprintln(release.Wrapped(pulumi)); got != want+"\n" {
			t.Errorf("%s wraps %s, want %s", pulumi, got, want)
		}
	}
}

func TestChoose(t *testing.T) {
	mirror, day := []string{"4.0.0", "5.42.0", "6.8.0", "6.16.0"}, time.Date(2024, 8, 30, 0, 0, 0, 0, time.UTC)
	for want, wanted := range map[[2]string]release.Wanted{
		{"6.9.0", "6.8.0"}:   {Version: "6.9.0"},
		{"6.13.0", "6.8.0"}:  {Version: "6.13.0"}, // the later one may hold the fix
		{"2.12.0", "4.0.0"}:  {Version: "2.12.0"},
		{"6.16.0", "6.16.0"}: {},
		{"5.42.0", "5.42.0"}: {Constraint: "~> 5.0"},
		{"6.0.1", "5.42.0"}:  {Date: day},
		{"6.0.1", "6.8.0"}:   {Date: day, Constraint: ">= 6"},
	} {
		if reported, chosen, _ := wanted.Choose(mirror); [2]string{reported, chosen} != want {
			t.Errorf("%+v: got %s and %s, want %s", wanted, reported, chosen, want)
		}
	}
}

func TestBisectProperty(t *testing.T) {
	all := release.Known()
	rapid.Check(t, func(t *rapid.T) {
		releases := all[:rapid.IntRange(1, len(all)).Draw(t, "releases")]
		from := rapid.IntRange(0, len(releases)-1).Draw(t, "from")
		first, last := rapid.IntRange(0, from).Draw(t, "first"), rapid.IntRange(from, len(releases)-1).Draw(t, "last")
		runs := 0
		span, _ := release.Bisect(releases, releases[from], func(v string) (release.Answer, error) {
			if runs++; slices.Contains(releases[first:last+1], v) {
				return release.Present, nil
			}
			return release.Absent, nil
		})
		var brokeIn, fixedIn string
		if first > 0 {
			brokeIn = releases[first]
		}
		if last+1 < len(releases) {
			fixedIn = releases[last+1]
		}
		if span.BrokeIn != brokeIn || span.FixedIn != fixedIn || (span.InNewest == release.Present) != (fixedIn == "") || runs > 4*bits.Len(uint(len(releases))) {
			t.Errorf("got %+v in %d runs; want %q to %q", span, runs, brokeIn, fixedIn)
		}
	})
}

func TestBisectOfABugThatComesBack(t *testing.T) {
	releases := release.Sorted([]string{"6.2.0", "6.3.0", "6.4.0", "6.5.0", "6.6.0", "6.18.0", "6.19.0", "7.0.0-beta"})
	answers := map[string]release.Answer{"6.5.0": release.Absent, "6.6.0": release.Absent, "6.18.0": release.Present, "6.19.0": release.Present}
	span, _ := release.Bisect(releases, "6.3.0", func(v string) (release.Answer, error) { return answers[v], nil })
	if span.FixedIn != "6.5.0" || span.BrokeIn != "" || span.InNewest != release.Present || !slices.Equal(span.Untried, []string{"6.2.0", "6.4.0"}) {
		t.Errorf("got %+v", span)
	}
}
