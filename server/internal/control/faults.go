package control

import (
	"cmp"
	"sync"

	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/server/internal/fault"
)

// Faults is the armed faults. It remembers whose operation or job one has doomed, until the journal asks.
type Faults struct {
	fault.Set
	doomed sync.Map // from *api.Call to the failure's message
}

// Take returns what is to happen to a call.
func (f *Faults) Take(call *api.Call, project string) fault.Effect {
	effect := f.Set.Take(call, project)
	if failure := cmp.Or(effect.OperationFailure, effect.JobFailure); failure != nil {
		f.doomed.Store(call, failure.Message)
	}
	return effect
}

// Doom returns, once, the message that a fault has a call's operation or job end in; "" if none does.
func (f *Faults) Doom(call *api.Call) string {
	value, _ := f.doomed.LoadAndDelete(call)
	message, _ := value.(string)
	return message
}
