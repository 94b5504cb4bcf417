package fault

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/emulator/emulator/internal/front/api"
)

// Set is safe for concurrent use. The zero value is empty.
type Set struct {
	mu     sync.Mutex
	added  int
	faults []*armed
}

// Add checks a fault against the APIs that exist and arms it.
func (s *Set) Add(f Fault, apis []*api.API) (Fault, error) {
	a, err := arm(f, apis)
	if err != nil {
		return f, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.faults) >= MaxFaults {
		return f, fmt.Errorf("at most %d faults can be set at once", MaxFaults)
	}
	s.added++
	a.ID = strconv.Itoa(s.added)
	s.faults = append(s.faults, a)
	return a.Fault, nil
}

// Take returns the effect of the oldest fault that picks a call, and uses it up once.
func (s *Set) Take(call *api.Call, project string) Effect {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, a := range s.faults {
		if effect, picked := a.pick(call, project); picked {
			if a.Times > 0 {
				a.Times--
			}
			if a.Times == 0 {
				s.faults = slices.Delete(s.faults, i, i+1)
			}
			return effect
		}
	}
	return Effect{}
}

// List returns the faults that were set for one project, or with "" all.
func (s *Set) List(project string) []Fault {
	s.mu.Lock()
	defer s.mu.Unlock()
	faults := []Fault{}
	for _, a := range s.faults {
		if project == "" || a.Project == project {
			faults = append(faults, a.Fault)
		}
	}
	return faults
}

// Remove removes faults by project and id, where "" matches any, and counts them.
func (s *Set) Remove(project, id string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.faults)
	s.faults = slices.DeleteFunc(s.faults, func(a *armed) bool {
		return (project == "" || a.Project == project) && (id == "" || a.ID == id)
	})
	return before - len(s.faults)
}
