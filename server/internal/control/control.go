// Package control steers an emulator, for the Go API and for the routes under /_emulator/.
// Wherever it takes a project, that is an id or a number, or "" for all.
package control

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server/internal/fault"
)

// Panel is the parts of one emulator that can be steered.
type Panel struct {
	APIs    []*api.API
	Era     era.Month
	World   *state.World
	Journal *journal.Journal
	Faults  *fault.Set

	// The rest is for the routes alone.
	AllowHosts    []string
	Rules         func() []rule.Info
	CACertificate func() ([]byte, error)
	Replay        func(*http.Request) (any, error)

	runOnce sync.Once
	run     string
}

// Reset forgets a project's resources, journal, faults, clock and operation time.
func (p *Panel) Reset(project string) {
	project = p.World.ProjectID(project)
	p.World.Reset(project)
	p.Journal.Reset(project)
	p.Faults.Remove(project, "")
}

// Entries is Journal.List.
func (p *Panel) Entries(query journal.Query) (entries []*journal.Entry, dropped int) {
	query.Project = p.World.ProjectID(query.Project)
	p.World.CatchUp(query.Project) // work may have failed since the last request
	return p.Journal.List(query)
}

// Clock returns a project's time and operation time.
func (p *Panel) Clock(project string) (now time.Time, operationTime time.Duration) {
	return p.World.Clock(p.World.ProjectID(project))
}

// Advance moves a project's clock on.
func (p *Panel) Advance(project string, by time.Duration) error {
	return p.World.Advance(p.World.ProjectID(project), by)
}

// SetOperationTime sets how long a project's later operations run.
func (p *Panel) SetOperationTime(project string, d time.Duration) error {
	return p.World.SetOperationTime(p.World.ProjectID(project), d)
}

// AddFault arms a fault and returns it with its id.
func (p *Panel) AddFault(f fault.Fault) (fault.Fault, error) {
	f.Project = p.World.ProjectID(f.Project)
	if err := p.World.Meet(f.Project); err != nil {
		return f, err
	}
	return p.Faults.Add(f, p.APIs)
}

// Drift applies a JSON merge patch to a stored resource, which must be the project's.
func (p *Panel) Drift(project, resource string, patch []byte) error {
	changes, err := jsontree.ParseRequest(patch)
	if len(patch) > 0 && err != nil {
		return fmt.Errorf("the patch cannot be read: %w", err)
	}
	if changes.Kind != jsontree.Object {
		return errors.New("the patch must be a JSON object")
	}
	resource, project = names.Relative(resource), p.World.ProjectID(project)
	if project == "" {
		project = p.holderOf(resource)
	}
	return p.World.Do(project, state.Settings{Era: p.Era}, func(tx *state.Tx) error {
		for _, a := range p.APIs {
			if found, err := a.Patch(tx, resource, changes); err != nil {
				return fmt.Errorf("the patch does not fit %s: %s", resource, err.Error())
			} else if found {
				return nil
			}
		}
		return apierror.NotFoundf("There is no resource %q. GET %s/resources lists them.", resource, Prefix)
	})
}

// holderOf returns the project of a resource, whose name need not say it.
func (p *Panel) holderOf(resource string) string {
	if project := names.Segment(resource, "projects"); project != "" {
		return project
	}
	onlooker := p.World.Onlooker()
	for _, kind := range p.resourceKinds() {
		if project, found := kind.Holder(onlooker, resource); found {
			return project
		}
	}
	return ""
}

func (p *Panel) resourceKinds() (kinds []*state.Kind) {
	for _, a := range p.APIs {
		kinds = append(kinds, a.Resources...)
	}
	return kinds
}
