package control

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/store/journal"
)

// overview is what a watcher polls, to learn whether anything else is worth asking for.
type overview struct {
	// Run tells this emulator from an earlier one at its address, whose sequences and even times may be the same.
	Run       string        `json:"run"`
	Now       time.Time     `json:"now"`
	Requests  journal.Tally `json:"requests"`
	Projects  []string      `json:"projects"`
	Truncated bool          `json:"truncated"`
}

func (p *Panel) getOverview(r *request) (any, error) {
	p.runOnce.Do(func() { p.run = strings.ToLower(rand.Text()[:8]) })
	projects := append(append([]string{}, p.World.Projects()...), p.Journal.Projects()...)
	slices.Sort(projects)
	projects = slices.DeleteFunc(slices.Compact(projects), func(id string) bool { return id == "" })
	p.World.CatchUp(r.project)
	now, _ := p.Clock(r.project)
	return overview{
		Run: p.run, Now: now, Requests: p.Journal.Tally(r.project),
		Projects: projects[:min(len(projects), maxListed)], Truncated: len(projects) > maxListed,
	}, nil
}
