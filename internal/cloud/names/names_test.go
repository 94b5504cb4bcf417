package names

import (
	"slices"
	"testing"
)

func TestParts(t *testing.T) {
	const name = "projects/p/regions/r/subnetworks/s"
	for _, c := range [][2]string{
		{Segment(ComputeURL+name, "regions"), "r"}, {Segment(name, "zones"), ""},
		{Last(name), "s"}, {Last("s"), "s"}, {Parent(name), "projects/p/regions/r"}, {Parent("s"), ""},
		{Relative(ComputeURL + name), name}, {Relative("s"), "s"},
		{Network("p", "n"), "projects/p/global/networks/n"},
		{Network("p", ComputeURL+"projects/host/global/networks/n"), "projects/host/global/networks/n"},
		{Subnetwork("p", "r", "s"), name}, {Subnetwork("p", "other", "regions/r/subnetworks/s"), name},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestMatch(t *testing.T) {
	for name, want := range map[string][]string{
		"projects/p/regions/r": {"p", "r"}, "projects/p/locations/r": {"p", "r"},
		"projects/p/zones/r": nil, "projects//regions/r": nil, "projects/p/regions/r/x": nil, "projects/p/regions|locations/r": nil,
	} {
		if got, ok := Match("projects/*/regions|locations/*", name); ok != (want != nil) || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %t", name, got, ok)
		}
	}
}
