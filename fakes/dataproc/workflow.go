package dataproc

import (
	"cmp"
	"maps"
	"strings"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	lro "cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/fakes/internal/inventory"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/schema"
)

// The events of a workflow, which is named by its operation.
const (
	workflowMoves    = "dataproc.workflow-moves"
	workflowTimesOut = "dataproc.workflow-times-out"
)

// workflows holds the template of each running workflow, with its parameters filled in.
var workflows = state.Protos[pb.WorkflowTemplate]("dataproc.workflow")

// workflow is a running workflow. Its operation holds its progress, shaped and worded as in
// https://docs.cloud.google.com/managed-spark/docs/concepts/workflows/debugging.
type workflow struct {
	*pb.WorkflowMetadata
	tx        *state.Tx
	operation *lro.Operation
	template  *pb.WorkflowTemplate
	place     place
}

// aborts holds why a workflow is ending early, until its cluster is gone.
var aborts = state.Records[*state.Failure]("dataproc.workflow-failure")

func startWorkflow(tx *state.Tx, p place, sent *pb.WorkflowTemplate, metadata *pb.WorkflowMetadata) (*lro.Operation, error) {
	f := p.facts(tx)
	template, err := rules.Instantiate(f, sent, metadata.GetParameters())
	if err != nil {
		return nil, err
	}
	operation := newOperation(tx, p, metadata)
	if managed := template.GetPlacement().GetManagedCluster(); managed != nil {
		metadata.ClusterName = managed.GetClusterName() + suffixOf(operation)
		cluster := &pb.Cluster{ClusterName: metadata.GetClusterName(), Config: managed.GetConfig(), Labels: managed.GetLabels()}
		err = rules.CheckManagedCluster(clusterFacts(tx, p, cluster), cluster)
	} else {
		var cluster *pb.Cluster
		cluster, err = selectCluster(tx, p, template.GetPlacement().GetClusterSelector().GetClusterLabels()) // its zone selects nothing
		metadata.ClusterName, metadata.ClusterUuid = cluster.GetClusterName(), cluster.GetClusterUuid()
	}
	if err = cmp.Or(err, checkWorkflow(tx, f, template)); err != nil {
		return nil, err
	}
	metadata.State, metadata.StartTime, metadata.DagTimeout = pb.WorkflowMetadata_PENDING, timestamppb.New(tx.Now), template.GetDagTimeout()
	metadata.Graph = &pb.WorkflowGraph{}
	for _, job := range template.GetJobs() {
		node := &pb.WorkflowNode{StepId: job.GetStepId(), PrerequisiteStepIds: job.GetPrerequisiteStepIds(), State: pb.WorkflowNode_RUNNABLE}
		if len(node.GetPrerequisiteStepIds()) > 0 {
			node.State = pb.WorkflowNode_BLOCKED
		}
		metadata.Graph.Nodes = append(metadata.Graph.Nodes, node)
	}
	operation.Metadata = schema.Pack(metadata)
	operations.Put(tx, operation.GetName(), operation)
	workflows.Put(tx, operation.GetName(), template)
	if tx.OperationFailure != nil {
		aborts.Put(tx, operation.GetName(), tx.OperationFailure)
	}
	tx.Schedule(state.Event{Kind: workflowMoves, Name: operation.GetName(), Due: tx.Now})
	return operation, nil
}

// checkWorkflow notes a late refusal as a finding only: the workflow meets it when it makes its cluster or runs the step.
func checkWorkflow(tx *state.Tx, f known.Dataproc, template *pb.WorkflowTemplate) error {
	late, err := inventory.Check(tx, rules.WorkflowReferences(f, template))
	if late != nil {
		tx.Notes.Rejected(apierror.From(late))
	}
	return err
}

// suffixOf returns what ends the names of a workflow's cluster and jobs.
func suffixOf(workflow *lro.Operation) string {
	return "-" + mint.Source(workflow.GetName()).Letters("suffix", 13)
}

// wakeWorkflow moves on the workflow, if any, that waited for an event.
func wakeWorkflow(tx *state.Tx, ended *state.Event) {
	if name := ended.Args["workflow"]; name != "" {
		tx.Schedule(state.Event{Kind: workflowMoves, Name: name, Due: tx.Now})
	}
}

func abortWorkflow(tx *state.Tx, name string, failure *state.Failure) {
	if workflows.Has(tx, name) && !aborts.Has(tx, name) {
		aborts.Put(tx, name, failure)
		tx.Schedule(state.Event{Kind: workflowMoves, Name: name, Due: tx.Now})
	}
}

func timeOutWorkflow(tx *state.Tx, e *state.Event) {
	abortWorkflow(tx, e.Name, &state.Failure{Code: codes.DeadlineExceeded, Message: "The workflow's DAG timed out."})
}

// moveWorkflow looks at what has ended, and starts what can start.
func moveWorkflow(tx *state.Tx, e *state.Event) {
	w := workflow{WorkflowMetadata: &pb.WorkflowMetadata{}, tx: tx, place: placeOf(e.Name)}
	w.template, _ = workflows.Get(tx, e.Name)
	w.operation, _ = operations.Get(tx, e.Name)
	if w.template == nil || w.operation.GetMetadata().UnmarshalTo(w.WorkflowMetadata) != nil {
		return
	}
	tx.OperationFailure, w.State = nil, pb.WorkflowMetadata_RUNNING
	w.setStepsAside()
	ended := w.createCluster() && w.runJobs() && w.deleteCluster()
	w.operation.Metadata = schema.Pack(w.WorkflowMetadata)
	operations.Put(tx, e.Name, w.operation)
	if ended {
		finish(tx, e.Name, w.failure(), &emptypb.Empty{}, func(m *pb.WorkflowMetadata) {
			m.State, m.EndTime = pb.WorkflowMetadata_DONE, timestamppb.New(tx.Now)
		})
		workflows.Delete(tx, e.Name)
		workflowSteps.DeleteAll(tx, w.stepKey(""))
		aborts.Delete(tx, e.Name)
	}
}

func (w workflow) failure() *state.Failure {
	failure, _ := aborts.Get(w.tx, w.operation.GetName())
	return failure
}

func (w workflow) fail(message string) {
	if w.failure() == nil {
		aborts.Put(w.tx, w.operation.GetName(), &state.Failure{Code: codes.Aborted, Message: message})
	}
}

func templateLabel(m *pb.WorkflowMetadata) map[string]string {
	if m.GetTemplate() == "" {
		return map[string]string{}
	}
	return map[string]string{"goog-dataproc-workflow-template-id": strings.ToLower(m.GetTemplate())}
}

func (w workflow) labels(own map[string]string) map[string]string {
	labels := templateLabel(w.WorkflowMetadata)
	labels["goog-dataproc-workflow-instance-id"] = names.Last(w.operation.GetName())
	maps.Copy(labels, w.template.GetLabels())
	maps.Copy(labels, own)
	return labels
}

// follow starts a cluster operation once, and reports whether it has ended.
func (w workflow) follow(progress **pb.ClusterOperation, start func() (*lro.Operation, error)) bool {
	if *progress == nil {
		operation, err := start()
		*progress = &pb.ClusterOperation{OperationId: operation.GetName()}
		if err != nil {
			(*progress).Error = apierror.From(err).Message
		}
	}
	operation, found := operations.Get(w.tx, (*progress).GetOperationId())
	(*progress).Done = !found || operation.GetDone()
	field.Fill(&(*progress).Error, operation.GetError().GetMessage())
	return (*progress).GetDone()
}

func (w workflow) createCluster() bool {
	managed := w.template.GetPlacement().GetManagedCluster()
	if managed == nil || w.GetCreateCluster().GetDone() {
		return true
	}
	ended := w.follow(&w.CreateCluster, func() (*lro.Operation, error) {
		sent := &pb.Cluster{ClusterName: w.GetClusterName(), Config: managed.GetConfig(), Labels: w.labels(managed.GetLabels())}
		return createCluster(w.tx, w.place, sent, w.operation.GetName())
	})
	if cluster, found := clusters.Get(w.tx, clusters.name(w.place, w.GetClusterName())); found {
		w.ClusterUuid = cluster.GetClusterUuid()
	}
	if problem := w.GetCreateCluster().GetError(); problem != "" {
		w.fail("The workflow's cluster could not be created: " + problem)
	}
	return ended
}

func (w workflow) deleteCluster() bool {
	if w.template.GetPlacement().GetManagedCluster() == nil {
		return true
	}
	return w.follow(&w.DeleteCluster, func() (*lro.Operation, error) {
		name := clusters.name(w.place, w.GetClusterName())
		cluster, err := clusters.read(w.tx, name)
		if err != nil {
			return nil, err
		}
		return deleteCluster(w.tx, name, cluster, w.operation.GetName())
	})
}
