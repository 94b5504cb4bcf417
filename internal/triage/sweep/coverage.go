package sweep

import (
	"maps"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/triage/trial"
)

// Coverage is what was tried.
type Coverage struct {
	Attributes int       `json:"attributes"` // that can be set, under the paths
	Tried      int       `json:"tried"`
	Cases      int       `json:"cases"` // mutations that the provider and the emulator took, or that showed a bug
	Types      []OfType  `json:"types"`
	NotTried   []Skipped `json:"notTried"`
	// Unfinished are changes that ran out of time, or met what the emulator lacks.
	Unfinished []Skipped `json:"unfinished"`
	// Unconfirmed are symptoms that the screen saw and Terraform did not.
	Unconfirmed []Skipped `json:"unconfirmed"`
}

// OfType is the coverage of one resource type.
type OfType struct {
	Type       string `json:"type"`
	Attributes int    `json:"attributes"`
	Tried      int    `json:"tried"`
}

// Skipped is an attribute, by its type and path, with a reason.
type Skipped struct {
	Attribute string `json:"attribute"`
	Reason    string `json:"reason"`
}

func (m mutation) skipped(why *trial.Failure) Skipped {
	return Skipped{m.of.address(), report.Cut(m.String() + ": " + why.Message)}
}

func (s *sweep) coverage(probes []*probe) Coverage {
	c, byType := Coverage{NotTried: []Skipped{}, Unfinished: []Skipped{}, Unconfirmed: []Skipped{}}, map[string]OfType{}
	for _, p := range probes {
		if c.Unfinished = append(c.Unfinished, p.unfinished...); p.shape.IsBlock() {
			continue
		}
		own := byType[p.kind]
		if own.Type, own.Attributes, c.Attributes = p.kind, own.Attributes+1, c.Attributes+1; p.isTried {
			own.Tried, c.Tried = own.Tried+1, c.Tried+1
		} else {
			c.NotTried = append(c.NotTried, Skipped{p.address(), report.Cut(p.obstacle)})
		}
		byType[p.kind] = own
	}
	c.Types = slices.SortedFunc(maps.Values(byType), func(a, b OfType) int { return strings.Compare(a.Type, b.Type) })
	for range s.accepted.Range {
		c.Cases++
	}
	return c
}
