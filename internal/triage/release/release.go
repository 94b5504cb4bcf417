// Package release knows the provider's releases, and picks the one that a report is about.
package release

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-version"
)

var (
	//go:embed google.txt
	googleTable string
	//go:embed pulumi-gcp.txt
	pulumiTable string

	dates   = sync.OnceValue(func() []row { return rows(googleTable) })
	wrapped = sync.OnceValue(func() []row { return rows(pulumiTable) })
)

type row struct{ version, value string }

func rows(table string) (list []row) {
	for line := range strings.Lines(table) {
		if fields := strings.Fields(line); fields[0] != "#" {
			list = append(list, row{fields[0], fields[1]})
		}
	}
	return list
}

// upTo returns the place of the last row that is not newer than a version; the first if all are.
func upTo(table []row, v string) (place int, exact bool) {
	place, exact = slices.BinarySearchFunc(table, v, func(r row, v string) int { return Compare(r.version, v) })
	if !exact {
		place = max(0, place-1)
	}
	return place, exact
}

func segments(v string) []int {
	parsed, err := version.NewVersion(v)
	if err != nil || parsed.Prerelease() != "" {
		return nil
	}
	return parsed.Segments()
}

// IsVersion reports whether a text is a release's number in full.
func IsVersion(text string) bool { return segments(text) != nil && strings.Count(text, ".") == 2 }

// Compare orders versions, the oldest first.
func Compare(a, b string) int { return slices.Compare(segments(a), segments(b)) }

// Sorted returns versions from the oldest, without repeats, pre-releases and what is no version.
func Sorted(versions []string) []string {
	valid := slices.DeleteFunc(slices.Clone(versions), func(v string) bool { return segments(v) == nil })
	slices.SortFunc(valid, Compare)
	return slices.Compact(valid)
}

// Known lists the releases whose dates are known, the oldest first.
func Known() (versions []string) {
	for _, r := range dates() {
		versions = append(versions, r.version)
	}
	return versions
}

// Date returns the day of a release; zero if it is not known.
func Date(v string) time.Time {
	place, exact := upTo(dates(), v)
	if !exact {
		return time.Time{}
	}
	day, _ := time.Parse(time.DateOnly, dates()[place].value)
	return day
}

// Wrapped returns the provider's release inside one of pulumi-gcp, and whether that is known rather than estimated.
func Wrapped(pulumi string) (v string, known bool) {
	table := wrapped()
	place, exact := upTo(table, pulumi)
	if exact || place < len(table)-1 {
		return table[place].value, Compare(pulumi, table[0].version) >= 0
	}
	// Past the table: pulumi-gcp is two major versions ahead, and its minor versions keep step.
	wanted, last, inside := segments(pulumi), segments(table[place].version), segments(table[place].value)
	if wanted[0] > last[0] {
		return fmt.Sprintf("%d.%d.0", wanted[0]-2, wanted[1]), false
	}
	return fmt.Sprintf("%d.%d.0", inside[0], inside[1]+wanted[1]-last[1]), false
}

// Wanted is what a report says of its provider.
type Wanted struct {
	Version    string // exact
	Constraint string // as Terraform writes one
	Date       time.Time
}

// Choose returns the release that a report most likely ran, and the available one that stands for it.
// The note says why the former, unless the report names it.
func (w Wanted) Choose(available []string) (reported, chosen, note string) {
	if w.Version != "" {
		return w.Version, Nearest(w.Version, available), ""
	}
	all := w.allowed(Sorted(slices.Concat(Known(), available)))
	released := slices.DeleteFunc(slices.Clone(all), func(v string) bool {
		return !w.Date.IsZero() && cmp.Or(Date(v), time.Now()).After(w.Date)
	})
	if reported = all[0]; len(released) > 0 {
		reported = released[len(released)-1]
	}
	if chosen = Nearest(reported, w.allowed(available)); w.Date.IsZero() {
		reported = chosen
	}
	return reported, chosen, w.why(reported)
}

// allowed returns the versions that meet the constraint; all if none does.
func (w Wanted) allowed(versions []string) []string {
	constraint, _ := version.NewConstraint(w.Constraint) // one that cannot be read allows all
	fitting := slices.DeleteFunc(slices.Clone(versions), func(v string) bool { return !constraint.Check(version.Must(version.NewVersion(v))) })
	if len(fitting) == 0 {
		return versions
	}
	return fitting
}

func (w Wanted) why(v string) string {
	note := "the report names no release; " + v + " is the newest"
	if w.Constraint != "" {
		note = fmt.Sprintf("the report allows %s; %s is the newest such release", w.Constraint, v)
	}
	if !w.Date.IsZero() {
		note += " at its date"
	}
	return note
}

// Nearest picks the available release to stand for another. A later one may hold the fix, so it counts as further away.
func Nearest(v string, available []string) string {
	all := Sorted(slices.Concat(Known(), available, []string{v}))
	distance := func(other string) int {
		steps := slices.Index(all, other) - slices.Index(all, v)
		return max(-steps, 4*steps)
	}
	return slices.MinFunc(available, func(a, b string) int { return distance(a) - distance(b) })
}
