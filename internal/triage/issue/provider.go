package issue

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/release"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Provider is what a report says of its provider. All of it may be empty.
type Provider struct {
	Version    string
	Constraint string
	Beta       bool
	IsPulumi   bool
	Pulumi     string // pulumi-gcp's version
}

const (
	// Terraform's own versions and Kubernetes' start with 0 or 1.
	number    = `v?((?:[2-9]|1\d)\.(?:\d{1,3}|x)(?:\.(?:\d{1,2}|x))?)(?:[^\w-]|_x|$)`
	filler    = `(?:[\s:=(\[\]"'*,@/_|` + "`" + `]|-*>|- |\b(?:version|ver|provider|release|plugin|is|was|at|to|of|on|in|terraform)s?\b)*`
	bound     = `(?:~>|>=?|<=?) *v?\d+(?:\.\d+){0,2}`
	aProvider = `(?:\bgoogle(?:[- ]beta)?|\bprovider)`
)

// A sighting of a lower rank is trusted more.
var sightings = []struct {
	rank   int
	syntax func() *regexp.Regexp
}{
	{0, lazy.Regexp(`(?i)(?:hashicorp/|provider[.-])google(?:-beta)?` + filler + number)},
	{2, lazy.Regexp(`(?i)` + aProvider + filler + number)},
	{2, lazy.Regexp(`(?i)(?:^|[^\w.])` + number + `\s*(?:of )?(?:the )?(?:google|provider)`)},
	{4, lazy.Regexp(`(?i)(?:^\W*|\bv|version` + filler + `|(?:since|in|on|with|to) )` + number)},
}

var (
	userAgent   = lazy.Regexp(`terraform-provider-google(?:-beta)?/\d`)
	span        = lazy.Regexp(`(?i)v?([2-9]\.\d+\.\d+) *(?:to|-|–|through|until|up to|\.\.) *v?([2-9]\.\d+\.\d+)`)
	constrained = lazy.Regexp(`(?i)` + aProvider + `[^\d<>~-]{0,20}(` + bound + `(?:, *` + bound + `)*)`)
	otherThing  = lazy.Regexp(`(?i)fixed|shipped|released in|work(?:s|ed)\b|downgrad|roll(?:ed|ing)? ?back|image|spark|helm|module|python|provider[./ ]\S*(?:random|null|external|kubernetes|vault|time|local|tls|template|aws)`)
	pulumiGCP   = lazy.Regexp(`(?i)\b(?:pulumi[-_/.])?gcp(?:/sdk/v\d)?[\s"':=@^~]+(?:provider |version )*v?([4-9]\.\d+\.\d+|1\d\.\d+\.\d+)`)
	providerURN = lazy.Regexp(`providers:gcp::default_(\d+_\d+_\d+)`)
	anyVersion  = lazy.Regexp(`(?:^|[\s(])v?([4-9]\.\d+\.\d+)\b`)
)

type sighting struct {
	post, rank int
	Provider
}

func findProvider(prose []line, snippets []Snippet) Provider {
	var seen []sighting
	for _, l := range prose {
		if len(l.text) < 1000 && strings.Contains(l.text, ".") {
			seen = append(seen, sightingsIn(l)...)
		}
	}
	usesBeta := false
	for _, s := range snippets {
		for path, node := range s.Config.All() {
			usesBeta = usesBeta || node.Name == "provider" && strings.Contains(node.Expr, "google-beta")
			if constraint := constraintAt(path, node); constraint != "" {
				seen = append(seen, asSighting(s.Post, constraint, strings.Contains(strings.Join(path, "."), "google-beta")))
			}
		}
	}
	isOther := func(s sighting) int {
		if s.Beta != usesBeta {
			return 1
		}
		return 0
	}
	var found Provider
	if len(seen) > 0 {
		// Of a version that worked and one that does not, the newer is the one that the report is about.
		found = slices.MinFunc(seen, func(a, b sighting) int {
			return cmp.Or(a.post-b.post, a.rank-b.rank, isOther(a)-isOther(b), release.Compare(b.Version, a.Version))
		}).Provider
	}
	found.Beta = usesBeta || len(seen) > 0 && !slices.ContainsFunc(seen, func(s sighting) bool { return !s.Beta && s.rank < 4 }) && found.Beta
	if slices.ContainsFunc(snippets, func(s Snippet) bool { return s.Form == Program }) {
		return Provider{IsPulumi: true, Pulumi: pulumiVersion(prose), Beta: true}
	}
	return found
}

func sightingsIn(l line) (seen []sighting) {
	beta := strings.Contains(l.text, "google-beta")
	if m := span().FindStringSubmatch(l.text); m != nil && !otherThing().MatchString(l.text) {
		return []sighting{{l.post, 3, Provider{Constraint: ">= " + m[1] + ", <= " + m[2], Beta: beta}}}
	}
	if m := constrained().FindStringSubmatch(l.text); m != nil {
		seen = append(seen, sighting{l.post, 3, Provider{Constraint: strings.ReplaceAll(m[1], "v", ""), Beta: beta}})
	}
	for _, form := range sightings {
		for _, place := range form.syntax().FindAllStringSubmatchIndex(l.text, -1) {
			s := asSighting(l.post, l.text[place[2]:place[3]], beta)
			if otherThing().MatchString(l.text[max(0, place[2]-60):place[2]]) && form.rank > 0 || form.rank == 4 && release.Date(s.Version).IsZero() {
				continue
			}
			if s.Version != "" {
				s.rank = form.rank
			}
			seen = append(seen, s)
		}
	}
	return seen
}

var exactVersion = lazy.Regexp(`^=? *v?(\d+\.\d+)(\.\d+)?$`)

// asSighting reads a version, a constraint, or a version with an x in it.
func asSighting(post int, written string, beta bool) sighting {
	if m := exactVersion().FindStringSubmatch(written); m != nil {
		return sighting{post, 1, Provider{Version: m[1] + cmp.Or(m[2], ".0"), Beta: beta}}
	}
	if known, _, vague := strings.Cut(written, ".x"); vague {
		written = "~> " + known + ".0"
	}
	return sighting{post, 3, Provider{Constraint: written, Beta: beta}}
}

// constraintAt returns the version that a node of a terraform or provider block asks of Google's provider.
func constraintAt(path []string, node *tfconfig.Node) string {
	source := node.Expr
	switch {
	case node.Name == "google" || node.Name == "google-beta":
		if entries, isObject := tfconfig.Entries(source); isObject {
			version := tfconfig.Block("", entries...).Get("version")
			if version == nil {
				return ""
			}
			source = version.Expr
		}
	case node.Name != "version" || !strings.HasPrefix(path[0], "provider.google"):
		return ""
	}
	constraint, _ := tfconfig.Unquote(source)
	return constraint
}

func pulumiVersion(prose []line) string {
	for _, l := range prose {
		if m := providerURN().FindStringSubmatch(l.text); m != nil {
			return strings.ReplaceAll(m[1], "_", ".")
		}
	}
	for _, syntax := range []*regexp.Regexp{pulumiGCP(), anyVersion()} {
		for _, l := range prose {
			if m := syntax.FindStringSubmatch(l.text); m != nil && (syntax == pulumiGCP() || !otherThing().MatchString(l.text) && !isTable(l.text)) {
				return m[1]
			}
		}
	}
	return ""
}

// isTable spots the rows of "pulumi about", which hold other packages' versions.
func isTable(text string) bool { return len(strings.Fields(text)) <= 4 || strings.Contains(text, "@") }
