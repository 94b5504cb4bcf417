package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/scenario"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Types returns the resource types that can be swept.
func Types() []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(complete.Types)), func(kind string) bool { return !scenario.IsSubject(kind) })
}

func checkTypes(types []string) error {
	for _, kind := range types {
		if !slices.Contains(Types(), kind) {
			return fmt.Errorf("the emulator does not serve %q; it serves %s", kind, strings.Join(Types(), ", "))
		}
	}
	return nil
}

// place is an attribute or a block of a resource type; without a path, the resource itself.
type place struct {
	kind string
	path []string
}

func (p place) attribute() string { return strings.Join(p.path, ".") }

func (p place) address() string { return strings.TrimSuffix(p.kind+"."+p.attribute(), ".") }

// probes lists what can be set under the paths. A path may start anywhere in an attribute's own.
func (s *sweep) probes() (probes []*probe, err error) {
	used := map[string]bool{}
	var walk func(at place, block *tfconfig.Shape)
	walk = func(at place, block *tfconfig.Shape) {
		for _, name := range block.Names() {
			inner, shape := place{at.kind, append(slices.Clip(at.path), name)}, block.Field(name)
			if shape.ReadOnly || inner.attribute() == "timeouts" {
				continue
			}
			isWanted := len(s.Paths) == 0
			for _, path := range s.Paths {
				if strings.Contains("."+inner.address()+".", "."+tfconfig.ListIndex().ReplaceAllString(path, "")+".") {
					isWanted, used[path] = true, true
				}
			}
			if isWanted {
				probes = append(probes, &probe{sweep: s, place: inner, shape: shape})
			}
			walk(inner, shape)
		}
	}
	for _, kind := range slices.Compact(slices.Sorted(slices.Values(s.Types))) {
		if s.bench.Shapes[kind] == nil {
			return nil, fmt.Errorf("%s %s has no %s", s.bench.Name, s.bench.Version, kind)
		}
		walk(place{kind: kind}, s.bench.Shapes[kind])
	}
	for _, path := range s.Paths {
		if !used[path] {
			return nil, fmt.Errorf("--path: in %s %s nothing can be set under %q of %s", s.bench.Name, s.bench.Version, path, strings.Join(s.Types, " or "))
		}
	}
	return probes, nil
}
