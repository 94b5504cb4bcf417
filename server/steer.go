package server

import (
	"errors"
	"fmt"
	"time"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server/internal/fault"
	"github.com/emulator/emulator/validation"
)

type (
	// Exchange is one request and what became of it.
	Exchange = journal.Exchange
	// Finding is one difference between a request and a later read. Its Kind is
	// "rejected", "changed", "dropped", "ignored" or "defaulted".
	Finding = finding.Finding
	// Fault picks requests and says what goes wrong with them.
	Fault = fault.Fault
	// Status is an error that a Fault gives.
	Status = fault.Status
	// Rule describes one thing that Google does to requests.
	Rule = rule.Info
)

// AllProjects stands for every project where a method takes one.
const AllProjects = ""

// Rules returns every rule, sorted by id.
func Rules() []Rule { return validation.Rules(inside.Key{}) }

// Reset forgets a project's resources, journal, faults, clock and operation time.
func (s *Server) Reset(project string) {
	s.world.Reset(project)
	s.journal.Reset(project)
	s.faults.Remove(project, "")
}

// Journal returns a project's recent requests with their findings, oldest first.
func (s *Server) Journal(project string) []Exchange {
	return s.journal.List(journal.Query{Project: project})
}

// Now returns the time on a project's clock.
func (s *Server) Now(project string) time.Time {
	now, _ := s.world.Clock(project)
	return now
}

// Advance moves a project's clock on. Operations, jobs and lifetimes that end
// in between have ended by the next request.
func (s *Server) Advance(project string, by time.Duration) error { return s.world.Advance(project, by) }

// SetOperationTime sets how long a project's later operations and jobs run.
func (s *Server) SetOperationTime(project string, d time.Duration) error {
	return s.world.SetOperationTime(project, d)
}

// AddFault arms a fault and returns it with its id.
func (s *Server) AddFault(f Fault) (Fault, error) { return s.faults.Add(f, apis()) }

// RemoveFault disarms a fault, and reports whether it was still armed.
func (s *Server) RemoveFault(id string) bool { return id != "" && s.faults.Remove(AllProjects, id) > 0 }

// Drift changes a stored resource behind its client's back, with a JSON merge
// patch. No rule runs and no operation starts.
func (s *Server) Drift(resource string, patch []byte) error {
	changes, err := jsontree.ParseRequest(patch)
	if len(patch) > 0 && err != nil {
		return fmt.Errorf("the patch cannot be read: %w", err)
	}
	if changes.Kind != jsontree.Object {
		return errors.New("the patch must be a JSON object")
	}
	resource = names.Relative(resource)
	return s.world.Do(names.Segment(resource, "projects"), state.Settings{Era: s.era}, func(tx *state.Tx) error {
		for _, a := range apis() {
			if found, err := a.Patch(tx, resource, changes); err != nil {
				return fmt.Errorf("the patch does not fit %s: %s", resource, err.Error())
			} else if found {
				return nil
			}
		}
		return apierror.NotFoundf("There is no resource %q. GET %s/resources lists them.", resource, controlPrefix)
	})
}
