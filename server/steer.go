package server

import (
	"io"
	"time"

	"github.com/emulator/emulator/internal/store/journal"
)

// AllProjects stands for every project where a method takes one. Any other project is an id or a number.
const AllProjects = ""

// Reset forgets a project's resources, journal, faults, clock and operation time.
func (s *Server) Reset(project string) { s.panel.Reset(project) }

// Journal returns a project's recent requests with their findings, oldest first.
func (s *Server) Journal(project string) []Exchange {
	entries, _ := s.panel.Entries(journal.Query{Project: project})
	exchanges := make([]Exchange, len(entries))
	for i, entry := range entries {
		exchanges[i] = exchangeOf(entry)
	}
	return exchanges
}

// Dropped returns how many of a project's requests the journal no longer holds.
// Unless it is zero, a Journal without findings does not show that there were none.
func (s *Server) Dropped(project string) int {
	_, dropped := s.panel.Entries(journal.Query{Project: project})
	return dropped
}

// Now returns the time on a project's clock.
func (s *Server) Now(project string) time.Time {
	now, _ := s.panel.Clock(project)
	return now
}

// Advance moves a project's clock on. Operations, jobs and lifetimes that end
// in between have ended by the next request.
func (s *Server) Advance(project string, by time.Duration) error { return s.panel.Advance(project, by) }

// SetOperationTime sets how long a project's later operations and jobs run.
func (s *Server) SetOperationTime(project string, d time.Duration) error {
	return s.panel.SetOperationTime(project, d)
}

// Drift changes a stored resource behind its client's back, with a JSON merge
// patch. No rule runs and no operation starts.
func (s *Server) Drift(resource string, patch []byte) error {
	return s.panel.Drift(AllProjects, resource, patch)
}

// Save writes a snapshot of a project: readable JSON that Load takes.
func (s *Server) Save(w io.Writer, project string) error { return s.panel.Save(w, project) }

// Load reads a snapshot, whose projects replace those with the same ids, or the
// JSON or YAML that a gcloud describe or list command printed, whose resources
// are added as they are. If it fails, nothing has changed.
func (s *Server) Load(r io.Reader) error { return s.panel.Load(r, AllProjects) }
