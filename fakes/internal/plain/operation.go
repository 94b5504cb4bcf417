package plain

import (
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// operations is shared, since some names say no project.
var operations = state.Records[Doc]("neighbour.operation").Shared()

// Operations is the table of every neighbour's operations.
func Operations() *state.Kind { return operations.Kind() }

// LongRunning makes a service answer writes with an operation that is already done.
func (s *Service) LongRunning() *Service {
	s.Answer = func(tx *state.Tx, _, name string, result Doc) Doc {
		parent, metadata := "", Doc{}
		if location := names.Segment(name, "locations"); location != "" {
			parent = "projects/" + tx.Project() + "/locations/" + location + "/"
			metadata = Texts("createTime", Now(tx).Text, "endTime", Now(tx).Text, "target", name) // gcloud crashes without it
		}
		operation := parent + "operations/operation-" + tx.Mint().UUID("operation")
		return KeepOperation(tx, operation,
			Texts("name", operation).With("metadata", metadata).With("done", jsontree.Flag(true)).With("response", result))
	}
	return s
}

// KeepOperation stores a finished operation, so that clients can poll it.
func KeepOperation(tx *state.Tx, name string, operation Doc) Doc {
	operations.Put(tx, name, operation)
	operations.Retire(tx, name)
	return operation
}

// Once gives a write that repeats a requestId the answer of the first, and does nothing.
func Once(write func(*state.Tx, *Request) (Doc, error)) func(*state.Tx, *Request) (Doc, error) {
	return func(tx *state.Tx, r *Request) (Doc, error) {
		id := r.Query.Get("requestId")
		if id == "" {
			return write(tx, r)
		}
		key := "projects/" + tx.Project() + "/requests/" + id + "/" + r.Name
		if answer, repeated := operations.Get(tx, key); repeated {
			return answer, nil
		}
		answer, err := write(tx, r)
		if err != nil {
			return answer, err
		}
		return KeepOperation(tx, key, answer), nil
	}
}

// ReadOperation returns the endpoint that reads operations under a path.
func (s *Service) ReadOperation(verb, path string) api.Endpoint {
	endpoint := JSON(verb, s.Root+path, func(tx *state.Tx, r *Request) (Doc, error) {
		if operation, found := operations.Get(tx, r.Name); found {
			return operation, nil
		}
		return Doc{}, s.Missing(&Collection{Kind: "Operation"}, r.Name)
	})
	if strings.Contains(path, "projects/") {
		return endpoint
	}
	return endpoint.OwnedBy(func(tx *state.Tx, r *api.Request) string {
		project, _ := operations.Kind().Holder(tx, r.Params["name"])
		return project
	})
}
