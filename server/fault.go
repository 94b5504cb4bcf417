package server

import "github.com/emulator/emulator/server/internal/fault"

// Fault picks requests and says what goes wrong with them. A selector that is left empty picks all.
type Fault struct {
	ID string `json:"id,omitempty"` // set by the emulator

	Project  string `json:"project,omitempty"`
	API      string `json:"api,omitempty"`      // such as dataproc or container
	Method   string `json:"method,omitempty"`   // an RPC's name, or an HTTP verb
	Resource string `json:"resource,omitempty"` // the end of a resource's name; * stands for any text
	Times    int    `json:"times,omitempty"`    // how many requests are left to pick: once if 0, all if -1

	Preset         string  `json:"preset,omitempty"`         // unavailable, quota, zone-out-of-capacity or failed-init-action
	Error          *Status `json:"error,omitempty"`          // the answer, in place of the work
	Delay          string  `json:"delay,omitempty"`          // real time before the answer, such as "2s"
	DropConnection bool    `json:"dropConnection,omitempty"` // hang up after the work is done
	FailOperation  *Status `json:"failOperation,omitempty"`  // how the operation that the request starts ends
	FailJob        *Status `json:"failJob,omitempty"`        // how its job, batch or workflow step ends
}

// Status is an error that a Fault gives.
type Status struct {
	Code    string `json:"code,omitempty"` // a google.rpc.Code name; INTERNAL if empty
	Message string `json:"message,omitempty"`
}

// AddFault arms a fault and returns it with its id.
func (s *Server) AddFault(f Fault) (Fault, error) {
	armed, err := s.panel.AddFault(fault.Fault{
		ID: f.ID, Project: f.Project, API: f.API, Method: f.Method, Resource: f.Resource, Times: f.Times,
		Preset: f.Preset, Delay: f.Delay, DropConnection: f.DropConnection,
		Error: (*fault.Status)(f.Error), FailOperation: (*fault.Status)(f.FailOperation), FailJob: (*fault.Status)(f.FailJob),
	})
	f.ID, f.Times = armed.ID, armed.Times
	return f, err
}

// RemoveFault disarms a fault, and reports whether it was still armed.
func (s *Server) RemoveFault(id string) bool { return id != "" && s.faults.Remove(AllProjects, id) > 0 }
