package dataproc

import (
	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	lro "cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/fakes/internal/iampolicy"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/schema"
)

// operationEnds is the event that finishes an operation. Its "work" argument says how.
const operationEnds = "dataproc.operation-ends"

// The kinds of work behind an operation.
const (
	clusterWork   = "cluster"
	nodeGroupWork = "node-group"
	batchWork     = "batch"
	sessionWork   = "session"
)

func newOperation(tx *state.Tx, p place, metadata proto.Message) *lro.Operation {
	operation := draftOperation(tx, p, metadata)
	operations.Put(tx, operation.GetName(), operation)
	return operation
}

// draftOperation returns an operation that is not stored yet.
func draftOperation(tx *state.Tx, p place, metadata proto.Message) *lro.Operation {
	name := operations.name(p, tx.Mint().UUID("operation"))
	tx.NoteStart(name)
	return &lro.Operation{Name: name, Metadata: schema.Pack(metadata)}
}

// scheduleEnd has an operation end when the request's operation time has passed.
func scheduleEnd(tx *state.Tx, operation *lro.Operation, args map[string]string) {
	tx.Schedule(state.Event{Kind: operationEnds, Name: operation.GetName(), Due: tx.Finish(), Args: args})
}

func endOperation(tx *state.Tx, e *state.Event) {
	switch e.Args["work"] {
	case clusterWork:
		endClusterWork(tx, e)
	case nodeGroupWork:
		endNodeGroupWork(tx, e)
	case batchWork:
		endBatch(tx, e)
	case sessionWork:
		endSessionWork(tx, e)
	}
	wakeWorkflow(tx, e)
}

var cancelled = &state.Failure{Code: codes.Canceled, Message: "Operation was cancelled."}

// message is a pointer to a generated struct.
type message[M any] interface {
	*M
	proto.Message
}

// finish is conclude for a stored operation. A deleted one stays deleted.
func finish[M any, PM message[M]](tx *state.Tx, name string, failure *state.Failure, response proto.Message, edit func(PM)) {
	if operation, found := operations.Get(tx, name); found {
		conclude(tx, operation, failure, response, edit)
	}
}

// conclude ends an operation with a failure, or else a response, after edit has brought its metadata up to date.
func conclude[M any, PM message[M]](tx *state.Tx, operation *lro.Operation, failure *state.Failure, response proto.Message, edit func(PM)) {
	name, metadata := operation.GetName(), PM(new(M))
	if operation.GetMetadata().UnmarshalTo(metadata) == nil {
		edit(metadata)
		operation.Metadata = schema.Pack(metadata)
	}
	operation.Done = true
	if failure != nil {
		operation.Result = &lro.Operation_Error{Error: failure.Err().Proto()}
		tx.NoteFailure(name, failure.Message)
	} else {
		operation.Result = &lro.Operation_Response{Response: pack(response)}
	}
	operations.Put(tx, name, operation)
	operations.Retire(tx, name)
	iampolicy.Policies.Retire(tx, name)
}

func operationStatus(tx *state.Tx, s pb.ClusterOperationStatus_State) *pb.ClusterOperationStatus {
	return &pb.ClusterOperationStatus{State: s, StateStartTime: timestamppb.New(tx.Now)}
}

func doneStatus(tx *state.Tx) *pb.ClusterOperationStatus {
	done := operationStatus(tx, pb.ClusterOperationStatus_DONE)
	done.InnerState = "DONE"
	return done
}
