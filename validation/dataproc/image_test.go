package dataproc

import (
	"testing"

	"github.com/emulator/emulator/internal/explain/era"
)

func TestImages(t *testing.T) {
	const byDefault, resolved = "dataproc.cluster.default-image", "dataproc.cluster.image-version"
	const vulnerable = "dataproc.cluster.vulnerable-image"
	is := func(version string) want { return want{imageField: quoted(version)} }
	create(t, cases{
		"default of 2021-10":             {Rule: byDefault, AsOf: 2021_10, Sent: withConfig(""), Want: is("2.0.22-debian10")},
		"default of 2024-06":             {Rule: byDefault, AsOf: 2024_06, Sent: withConfig(""), Want: is("2.0.107-debian10")},
		"default of 2024-10":             {Rule: byDefault, AsOf: 2024_10, Sent: withConfig(""), Want: is("2.2.38-debian12")},
		"default of 2026-08":             {Rule: byDefault, AsOf: 2026_08, Sent: withConfig(""), Want: is("2.2.84-debian12")},
		"minor":                          {Rule: resolved, AsOf: 2023_06, Sent: onImage("2.1", ""), Want: is("2.1.16-debian11")},
		"minor and system":               {Rule: resolved, Sent: onImage("2.3-ubuntu22-arm", ""), Want: is("2.3.37-ubuntu22-arm")},
		"alias":                          {Rule: resolved, Sent: onImage("2.2.prodcurrent-rocky9", ""), Want: is("2.2.88-rocky9")},
		"preview":                        {Rule: resolved, Sent: onImage("preview-debian13", ""), Want: is("3.0.3-debian13")},
		"full version kept":              {Sent: onImage("2.0.35-debian10", ""), Want: is("2.0.35-debian10")},
		"unknown version taken as given": {Sent: onImage("4.1.7-debian14", ""), Want: is("4.1.7-debian14")},
		"not a version":                  {Sent: onImage("1.x.y", ""), Want: want{imageField: `"1.x.y"`, internalIPField: "true"}},
		"below the log4j floor":          {Rule: vulnerable, Sent: onImage("2.0.26-debian10", ""), Refusal: "2.0.26-debian10 is vulnerable"},
		"at the floor":                   {Sent: onImage("1.5.53-debian10", "")},
		"a track without a fix":          {Rule: vulnerable, Sent: onImage("1.2", ""), Refusal: "CVE-2021-44228"},
		"before log4j":                   {AsOf: 2021_10, Sent: onImage("1.3.7-deb9", "")},
	})
}

func FuzzResolveImage(f *testing.F) {
	for _, seed := range []string{"2.2", "preview", "2.1.prodprevious-debian11", "2.0.0-RC22-debian10", "x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, version string) {
		once := resolveImage(era.Latest, version)
		if twice := resolveImage(era.Latest, once); twice != once {
			t.Errorf("%q resolves to %q, and that to %q", version, once, twice)
		}
	})
}
