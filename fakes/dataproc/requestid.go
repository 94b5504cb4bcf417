package dataproc

import (
	lro "cloud.google.com/go/longrunning/autogen/longrunningpb"

	"github.com/emulator/emulator/internal/store/state"
)

// requests maps a requestId to the name of what its first request returned.
var requests = state.Records[string]("dataproc.request")

// once runs a request, unless one with the same method and id ran before: then it returns that one's result.
func once[T any](
	tx *state.Tx, p place, method, id string, results collection[T], nameOf func(T) string, run func() (T, error),
) (result T, err error) {
	if id == "" {
		return run()
	}
	if err := rules.CheckRequestID(id); err != nil {
		return result, err
	}
	key := results.prefix(p) + method + "/" + id
	if first, repeated := requests.Get(tx, key); repeated && results.Has(tx, first) {
		return results.read(tx, first)
	}
	if result, err = run(); err == nil {
		requests.Put(tx, key, nameOf(result))
		requests.Retire(tx, key)
	}
	return result, err
}

func operationOnce(tx *state.Tx, p place, method, id string, run func() (*lro.Operation, error)) (*lro.Operation, error) {
	return once(tx, p, method, id, operations, (*lro.Operation).GetName, run)
}
