package gke

import (
	"strconv"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/store/state"
)

const timeLayout = "2006-01-02T15:04:05.000000000Z"

// start stores a change and returns its operation. The change shows at once,
// in a passing state, unless the operation is to fail.
func start(tx *state.Tx, a address, kind pb.Operation_Type, before, after *pb.Cluster) (*pb.Operation, error) {
	turn, err := takeTurn(tx, a)
	if err != nil {
		return nil, err
	}
	if deletes := kind == pb.Operation_DELETE_CLUSTER || kind == pb.Operation_DELETE_NODE_POOL; !deletes {
		if err := rules.CheckLimits(after); err != nil {
			return nil, err
		}
	}
	resized := ""
	switch creates := kind == pb.Operation_CREATE_CLUSTER || kind == pb.Operation_CREATE_NODE_POOL; {
	case tx.OperationFailure != nil && !creates:
		after = rule.Copy(before)
	case kind == pb.Operation_SET_NODE_POOL_SIZE:
		resized = a.pool
	}
	markBusy(after, findPool(after, a.pool), kind)

	operation := newOperation(tx, a, kind)
	key := a.under("operations") + operation.GetName()
	tx.NoteStart(key)
	if kind == pb.Operation_CREATE_CLUSTER && tx.TakesNoTime() {
		// The same end as the event's, without storing and reading back what nobody can see.
		after = finish(tx, a, rule.Copy(operation), after)
	} else {
		operations.Put(tx, key, operation)
		tx.Schedule(state.Event{Kind: operationEnds, Name: turn, Due: tx.Finish(), Args: map[string]string{"operation": key, "pool": a.pool}})
	}
	save(tx, a, before, after, resized)
	if a.pool != "" {
		operation.Status = pb.Operation_PENDING
	}
	return shownOperation(tx, operation), nil
}

func newOperation(tx *state.Tx, a address, kind pb.Operation_Type) *pb.Operation {
	id := "operation-" + strconv.FormatInt(tx.Now.UnixMilli(), 10) + "-" + tx.Mint().UUID("operation")
	number := mint.ProjectNumber(a.project)
	return &pb.Operation{
		Name: id, Zone: a.location, OperationType: kind, Status: pb.Operation_RUNNING, StartTime: tx.Now.Format(timeLayout),
		SelfLink:   rules.LinkPrefix() + rules.Link(number, a.location) + "/operations/" + id,
		TargetLink: rules.LinkPrefix() + a.link(number),
	}
}

func endOperation(tx *state.Tx, e *state.Event) {
	a := addressOf(e.Name)
	a.pool = e.Args["pool"]
	operation, running := operations.Get(tx, e.Args["operation"])
	cluster, exists := clusters.Get(tx, a.key())
	if running && exists {
		save(tx, a, cluster, finish(tx, a, operation, cluster), "")
	}
}

// finish stores an operation as done, and returns the cluster that it leaves; nil
// if that is gone. The provider sees a failure only in statusMessage.
func finish(tx *state.Tx, a address, o *pb.Operation, cluster *pb.Cluster) *pb.Cluster {
	key, kind, failure := a.under("operations")+o.GetName(), o.GetOperationType(), tx.OperationFailure
	o.Status, o.EndTime, o.Progress = pb.Operation_DONE, tx.Now.Format(timeLayout), progress(kind, findPool(cluster, a.pool))
	if failure != nil {
		o.StatusMessage, o.Detail, o.Error, o.ClusterConditions = failure.Message, failure.Message, failure.Err().Proto(), conditionsOf(failure)
		tx.NoteFailure(key, failure.Message)
	}
	operations.Put(tx, key, o)
	operations.Retire(tx, key)

	markIdle(cluster, a.pool, kind, conditionsOf(failure))
	if a.pool != "" {
		if others, _ := pendingEnds(tx, a); others != nil {
			cluster.Status = pb.Cluster_RECONCILING
		}
	}
	switch {
	case failure == nil && kind == pb.Operation_DELETE_CLUSTER:
		return nil
	case failure == nil && kind == pb.Operation_DELETE_NODE_POOL:
		stalePools.Delete(tx, a.name())
		return rules.WithPool(facts(tx, a, cluster), a.pool, nil)
	default:
		return cluster
	}
}
