package dataproc

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	lro "cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

var operations = collection[*lro.Operation]{
	Table: state.Protos[lro.Operation]("dataproc.operation"),
	title: "Operation", scope: "regions", word: "operations",
}

type operationService struct {
	lro.UnimplementedOperationsServer
}

func operationRoutes() (routes []api.Route) {
	for _, scope := range []string{"regions", "locations"} {
		all, shared := "/v1/{name=projects/*/"+scope+"/*/operations", scope == "locations" // GKE has the same paths
		routes = append(routes,
			api.Route{Verb: "GET", Path: all + "}", RPC: "ListOperations", NeedsHost: shared},
			api.Route{Verb: "GET", Path: all + "/*}", RPC: "GetOperation", NeedsHost: shared},
			api.Route{Verb: "DELETE", Path: all + "/*}", RPC: "DeleteOperation"},
			api.Route{Verb: "POST", Path: all + "/*}:cancel", RPC: "CancelOperation", NeedsHost: shared},
			api.Route{Verb: "POST", Path: all + "/*}:wait", Body: "*", RPC: "WaitOperation"},
		)
	}
	return routes
}

func (operationService) GetOperation(ctx context.Context, req *lro.GetOperationRequest) (*lro.Operation, error) {
	_, operation, err := operations.named(state.From(ctx), req.GetName())
	return operation, err
}

// WaitOperation answers at once, as its contract allows: operations run on the emulator's clock, not the caller's.
func (s operationService) WaitOperation(ctx context.Context, req *lro.WaitOperationRequest) (*lro.Operation, error) {
	return s.GetOperation(ctx, &lro.GetOperationRequest{Name: req.GetName()})
}

func (operationService) ListOperations(ctx context.Context, req *lro.ListOperationsRequest) (*lro.ListOperationsResponse, error) {
	tx := state.From(ctx)
	p, err := parsePlace(tx, strings.TrimSuffix(req.GetName(), "/operations"))
	if err != nil {
		return nil, err
	}
	if req.GetReturnPartialSuccess() {
		return nil, apierror.Unimplemented("returnPartialSuccess").At("returnPartialSuccess") // nor has Google
	}
	describe := rememberLast(describeOperation)
	found, next, err := operations.list(tx, p, req, listing[*lro.Operation]{
		pageSize: 100, filter: operationFilter(req.GetFilter()),
		fields: map[string]func(*lro.Operation) []string{
			"clusterName":   func(o *lro.Operation) []string { return []string{describe(o).cluster} },
			"operationType": func(o *lro.Operation) []string { return []string{describe(o).kind} },
			"status.state": func(o *lro.Operation) []string {
				if o.GetDone() {
					return []string{"DONE", "NON_ACTIVE", "INACTIVE"}
				}
				return []string{"RUNNING", "ACTIVE"}
			},
		},
		labels: func(o *lro.Operation) map[string]string { return describe(o).labels },
	})
	return &lro.ListOperationsResponse{Operations: found, NextPageToken: next}, err
}

// operationTraits are what a filter can ask of an operation's metadata.
type operationTraits struct {
	cluster, kind string
	labels        map[string]string
}

func describeOperation(o *lro.Operation) operationTraits {
	metadata, _ := o.GetMetadata().UnmarshalNew()
	switch m := metadata.(type) {
	case *pb.ClusterOperationMetadata:
		return operationTraits{m.GetClusterName(), m.GetOperationType(), m.GetLabels()}
	case *pb.WorkflowMetadata:
		return operationTraits{m.GetClusterName(), "WORKFLOW", templateLabel(m)}
	case *pb.JobMetadata:
		return operationTraits{kind: m.GetOperationType()}
	case *pb.NodeGroupOperationMetadata:
		return operationTraits{kind: field.Get(m, "operationType").Text, labels: m.GetLabels()} // the Go enum lacks REPAIR
	case *pb.BatchOperationMetadata:
		return operationTraits{kind: m.GetOperationType().String(), labels: m.GetLabels()}
	case *pb.SessionOperationMetadata:
		return operationTraits{kind: m.GetOperationType().String(), labels: m.GetLabels()}
	default:
		return operationTraits{}
	}
}

// rememberLast bounds the cost of a list: a filter may have hundreds of terms, and each would unpack every operation again.
func rememberLast(describe func(*lro.Operation) operationTraits) func(*lro.Operation) operationTraits {
	var last *lro.Operation
	var traits operationTraits
	return func(o *lro.Operation) operationTraits {
		if o != last {
			last, traits = o, describe(o)
		}
		return traits
	}
}

// operationFilter rewrites the JSON object that gcloud sends in place of a filter, even when it wants everything.
func operationFilter(text string) string {
	object, err := jsontree.Parse([]byte(text))
	if err != nil || object.Kind != jsontree.Object {
		return text
	}
	fields := map[string]string{"cluster_name": "clusterName", "operation_state_matcher": "status.state"}
	var terms []string
	for _, member := range object.Members {
		terms = append(terms, cmp.Or(fields[member.Key], member.Key)+" = "+strconv.Quote(member.Value.Text))
	}
	return strings.Join(terms, " AND ")
}

func (operationService) DeleteOperation(ctx context.Context, req *lro.DeleteOperationRequest) (*emptypb.Empty, error) {
	tx := state.From(ctx)
	name, operation, err := operations.named(tx, req.GetName())
	if err != nil {
		return nil, err
	}
	if !operation.GetDone() {
		return nil, apierror.Preconditionf("Cannot delete operation '%s' before it is done.", name)
	}
	operations.remove(tx, name)
	return &emptypb.Empty{}, nil
}

func (operationService) CancelOperation(ctx context.Context, req *lro.CancelOperationRequest) (*emptypb.Empty, error) {
	tx := state.From(ctx)
	name, err := operations.parse(tx, req.GetName())
	if err != nil {
		return nil, err
	}
	operation, found := operations.Get(tx, name)
	if !found {
		return nil, apierror.NotFoundf("Operation not found: %s", name) // the one 404 that was seen in this order of words
	}
	var job pb.JobMetadata
	switch pending := tx.Unschedule(operationEnds, name); {
	case operation.GetDone(): // Google answers OK for a batch that has succeeded
	case pending != nil:
		tx.OperationFailure = cancelled
		endOperation(tx, pending)
	case operation.GetMetadata().UnmarshalTo(&job) == nil:
		interruptJob(tx, jobs.name(placeOf(name), job.GetJobId()), cancelled)
	default:
		abortWorkflow(tx, name, cancelled)
	}
	return &emptypb.Empty{}, nil
}
