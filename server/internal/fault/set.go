package fault

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/emulator/emulator/internal/front/api"
)

// Set is safe for concurrent use. The zero value is empty.
type Set struct {
	mu     sync.Mutex
	added  int
	count  int
	faults map[string][]*armed // by project, with "" for those that pick any; each list oldest first
}

// Add checks a fault against the APIs that exist and arms it.
func (s *Set) Add(f Fault, apis []*api.API) (Fault, error) {
	a, err := arm(f, apis)
	if err != nil {
		return f, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.faults[f.Project]) >= MaxFaults || s.count >= maxFaultsInAll {
		return f, fmt.Errorf("at most %d faults can be set at once for a project, and %d in all", MaxFaults, maxFaultsInAll)
	}
	s.added++
	a.order, a.ID = s.added, strconv.Itoa(s.added)
	s.store(f.Project, append(s.faults[f.Project], a))
	return a.Fault, nil
}

func (s *Set) store(project string, faults []*armed) {
	if s.faults == nil {
		s.faults = map[string][]*armed{}
	}
	s.count += len(faults) - len(s.faults[project])
	if s.faults[project] = faults; len(faults) == 0 {
		delete(s.faults, project)
	}
}

// Take returns the effect of the oldest fault that picks a call, and uses it up once.
func (s *Set) Take(call *api.Call, project string) Effect {
	for {
		// Matching may take long, so it holds no lock.
		a, effect := oldestPick(s.candidates(project), call, project)
		if a == nil || s.use(a) {
			return effect
		}
	}
}

func (s *Set) candidates(project string) []*armed {
	s.mu.Lock()
	defer s.mu.Unlock()
	if project == "" {
		return slices.Clone(s.faults[""])
	}
	return slices.Concat(s.faults[""], s.faults[project])
}

func oldestPick(faults []*armed, call *api.Call, project string) (*armed, Effect) {
	slices.SortFunc(faults, byAge)
	for _, a := range faults {
		if effect, picked := a.pick(call, project); picked {
			return a, effect
		}
	}
	return nil, Effect{}
}

func byAge(a, b *armed) int { return cmp.Compare(a.order, b.order) }

// use reports whether a fault was still armed.
func (s *Set) use(a *armed) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.faults[a.Project], a)
	if i < 0 {
		return false
	}
	if a.left > 0 {
		a.left--
	}
	if a.left == 0 {
		s.store(a.Project, slices.Delete(s.faults[a.Project], i, i+1))
	}
	return true
}

func (s *Set) projects(project string) []string {
	if project == "" {
		return slices.Collect(maps.Keys(s.faults))
	}
	return []string{project}
}

// List returns the faults that were set for one project, or with "" all.
func (s *Set) List(project string) []Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	var listed []*armed
	for _, project := range s.projects(project) {
		listed = append(listed, s.faults[project]...)
	}
	slices.SortFunc(listed, byAge)
	faults := make([]Fault, len(listed))
	for i, a := range listed {
		faults[i] = a.Fault
		faults[i].Times = a.left
	}
	return faults
}

// Remove removes faults by project and id, where "" matches any, and counts them.
func (s *Set) Remove(project, id string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.count
	for _, project := range s.projects(project) {
		s.store(project, slices.DeleteFunc(s.faults[project], func(a *armed) bool { return id == "" || a.ID == id }))
	}
	return before - s.count
}
