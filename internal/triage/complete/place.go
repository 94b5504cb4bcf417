package complete

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// place is where resources go that do not say. It follows whatever the configuration shows elsewhere.
type place struct {
	project, region, zone string
	ranges                int
}

var (
	shownProjects = []func() *regexp.Regexp{
		lazy.Regexp(`"([a-z][-a-z0-9]+)\.svc\.id\.goog"`), lazy.Regexp(`\bproject(?:_id)? += "([a-z][-a-z0-9]+)"`), lazy.Regexp(`"projects/([a-z][-a-z0-9]+)/(?:regions|locations)/`),
	}
	shownLocation = lazy.Regexp(`["/]([a-z]+-[a-z]+\d+(?:-[a-f])?)["/]`)
)

func placeOf(steps []*tfconfig.Node) place {
	p, text := place{project: "example-project", region: "us-central1"}, steps[0].Print()+steps[len(steps)-1].Print()
	for _, syntax := range slices.Backward(shownProjects) {
		if m := syntax().FindStringSubmatch(text); m != nil {
			p.project = m[1]
		}
	}
	for _, m := range slices.Backward(shownLocation().FindAllStringSubmatch(text, -1)) {
		if slices.ContainsFunc(geography.Regions, func(r geography.Region) bool { return r.Name == geography.RegionOf(m[1]) }) {
			if p.region = geography.RegionOf(m[1]); geography.IsZone(m[1]) {
				p.zone = m[1]
			}
		}
	}
	if geography.RegionOf(p.zone) != p.region {
		p.zone = geography.Zones(p.region)[0]
	}
	return p
}

// nextRange returns a range that overlaps no earlier one of ours.
func (p *place) nextRange() string {
	p.ranges++
	return fmt.Sprintf(`"10.%d.0.0/16"`, 100+p.ranges%100)
}

func (s *step) placeOfResource(resource *tfconfig.Node) (project, location string) {
	project = s.constant(resource.Get("project"))
	location = s.constant(cmp.Or(resource.Get("location"), resource.Get("region"), resource.Get("zone")))
	if !projectID().MatchString(project) {
		project = s.place.project
	}
	if !geography.IsRegion(location) && !geography.IsZone(location) {
		location = s.place.region
	}
	return project, location
}

// constant returns an attribute's value if it is a string that needs only references to work out; else "".
func (s *step) constant(node *tfconfig.Node) string {
	steps := 100 // references may go in circles, or double at each turn
	var text func(source string) (string, bool)
	text = func(source string) (string, bool) {
		if steps--; steps < 0 {
			return "", false
		}
		if plain, isText := tfconfig.Unquote(source); isText {
			return plain, true
		}
		switch e := tfconfig.Parse(source).(type) {
		case *hclsyntax.ScopeTraversalExpr:
			if target := s.referent(namesIn(e.Traversal)); target != nil {
				return text(target.Expr)
			}
		case *hclsyntax.TemplateWrapExpr:
			return text(tfconfig.Source(source, e.Wrapped))
		case *hclsyntax.TemplateExpr:
			var whole strings.Builder
			for _, part := range e.Parts {
				piece, known := tfconfig.Source(source, part), true
				if _, isLiteral := part.(*hclsyntax.LiteralValueExpr); !isLiteral {
					piece, known = text(piece)
				}
				if whole.WriteString(piece); !known {
					return "", false
				}
			}
			return whole.String(), true
		}
		return "", false
	}
	if node == nil {
		return ""
	}
	value, _ := text(node.Expr)
	return value
}

func (s *step) referent(names []string) *tfconfig.Node {
	switch {
	case len(names) == 2 && names[0] == "var" && s.variables[names[1]] != nil:
		return s.variables[names[1]].node.Get("default")
	case len(names) == 2 && names[0] == "local" && s.locals[names[1]] != nil:
		return s.locals[names[1]].node
	case len(names) == 3:
		return s.resources.Get(names[0]+"."+names[1], names[2])
	}
	return nil
}
