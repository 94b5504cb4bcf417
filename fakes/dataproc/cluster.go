package dataproc

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	lro "cloud.google.com/go/longrunning/autogen/longrunningpb"

	"github.com/emulator/emulator/fakes/internal/inventory"
	"github.com/emulator/emulator/fakes/internal/storage"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/schema"
)

var clusters = collection[*pb.Cluster]{
	Table: state.Protos[pb.Cluster]("dataproc.cluster").EncodedBy(encodeCluster),
	title: "Cluster", scope: "regions", word: "clusters", subjects: clusterSubjects,
}

type clusterService struct {
	pb.UnimplementedClusterControllerServer
}

func policyMissing(tx *state.Tx, sent *pb.Cluster) bool {
	uri := sent.GetConfig().GetAutoscalingConfig().GetPolicyUri()
	return uri != "" && !policies.Has(tx, rules.PolicyName(tx.Project(), uri))
}

func clusterFacts(tx *state.Tx, p place, sent *pb.Cluster) known.Dataproc {
	gce := sent.GetConfig().GetGceClusterConfig()
	f := withNetwork(tx, p.facts(tx), rules.ComputeRegion(p.region, sent), gce.GetNetworkUri(), gce.GetSubnetworkUri())
	if uri := sent.GetConfig().GetAutoscalingConfig().GetPolicyUri(); uri != "" {
		f.Policy, _ = policies.Get(tx, rules.PolicyName(tx.Project(), uri))
		f.PolicyMissing = f.Policy == nil
	}
	return f
}

func (clusterService) CreateCluster(ctx context.Context, req *pb.CreateClusterRequest) (*lro.Operation, error) {
	tx := state.From(ctx)
	p, err := newPlace(tx, req.GetProjectId(), req.GetRegion())
	if err != nil {
		return nil, err
	}
	return operationOnce(tx, p, "CreateCluster", req.GetRequestId(), func() (*lro.Operation, error) {
		return createCluster(tx, p, req.GetCluster(), "")
	})
}

func createCluster(tx *state.Tx, p place, sent *pb.Cluster, workflow string) (*lro.Operation, error) {
	name := clusters.name(p, sent.GetClusterName())
	f := clusterFacts(tx, p, sent)
	cluster, err := finding.Explain(tx.Notes, finding.Write{Resource: name, Sent: finding.Whole("cluster")}, f,
		func(f known.Dataproc) (*pb.Cluster, error) { return rules.CreateCluster(f, sent) })
	if err = cmp.Or(err, clusters.checkFree(tx, "create cluster", name)); err != nil {
		return nil, err
	}
	if err := rules.ClusterFailure(f, sent); err != nil {
		tx.FailOperation(err)
	}
	if err := inventory.Require(tx, rules.ClusterReferences(f, sent, cluster)); err != nil {
		return nil, err
	}
	storage.EnsureBucket(tx, rules.StagingBucket(cluster), rules.BucketLocation(p.region, cluster))
	storage.EnsureBucket(tx, cluster.GetConfig().GetTempBucket(), rules.BucketLocation(p.region, cluster))
	clusters.reindex(tx, name, cluster)
	work := clusterChange{
		action: creating, workflow: workflow, warnings: rules.Warnings(sent, cluster),
		description: fmt.Sprintf("Create cluster with %d workers", cluster.GetConfig().GetWorkerConfig().GetNumInstances()),
	}
	return work.start(tx, name, cluster), nil
}

func getCluster(tx *state.Tx, req *pb.GetClusterRequest) (api.Answer, error) {
	name, err := clusters.compose(tx, req.GetProjectId(), req.GetRegion(), req.GetClusterName())
	stored, found := clusters.Encoded().Get(tx, name)
	if err == nil && !found {
		err = clusters.missing(name)
	}
	return api.Answer{Stored: stored}, err
}

func listClusters(tx *state.Tx, req *pb.ListClustersRequest) (api.Answer, error) {
	p, err := newPlace(tx, req.GetProjectId(), req.GetRegion())
	if err != nil {
		return api.Answer{}, err
	}
	found, next, err := clusters.listEncoded(tx, p, req, listing[*pb.Cluster]{
		pageSize: 200, filter: req.GetFilter(), labels: (*pb.Cluster).GetLabels, states: pb.ClusterStatus_State_value,
		fields: map[string]func(*pb.Cluster) []string{
			"clusterName": func(c *pb.Cluster) []string { return []string{c.GetClusterName()} },
			"status.state": func(c *pb.Cluster) []string {
				switch current := c.GetStatus().GetState(); current {
				case pb.ClusterStatus_CREATING, pb.ClusterStatus_UPDATING, pb.ClusterStatus_RUNNING:
					return []string{current.String(), "ACTIVE"}
				default:
					return []string{current.String(), "INACTIVE"}
				}
			},
		},
	})
	return api.Answer{Message: &pb.ListClustersResponse{NextPageToken: next}, Field: "clusters", Items: slices.Values(found)}, err
}

// clusterRequest is what the requests that act on one cluster have in common.
type clusterRequest interface {
	GetProjectId() string
	GetRegion() string
	GetClusterName() string
}

// actOn runs a request on a cluster that exists and, if a uuid is given, has it.
func actOn(
	tx *state.Tx, req clusterRequest, method, requestID, uuid string, act func(name string, c *pb.Cluster) (*lro.Operation, error),
) (*lro.Operation, error) {
	name, err := clusters.compose(tx, req.GetProjectId(), req.GetRegion(), req.GetClusterName())
	if err != nil {
		return nil, err
	}
	return operationOnce(tx, placeOf(name), method, requestID, func() (*lro.Operation, error) {
		cluster, found := clusters.Get(tx, name)
		if !found || (uuid != "" && uuid != cluster.GetClusterUuid()) {
			return nil, clusters.missing(name)
		}
		return act(name, cluster)
	})
}

func (clusterService) UpdateCluster(ctx context.Context, req *pb.UpdateClusterRequest) (*lro.Operation, error) {
	tx, mask := state.From(ctx), req.GetUpdateMask().GetPaths()
	return actOn(tx, req, "UpdateCluster", req.GetRequestId(), "", func(name string, stored *pb.Cluster) (*lro.Operation, error) {
		f := placeOf(name).facts(tx)
		if timeout := req.GetGracefulDecommissionTimeout(); timeout != nil { // without the body, most of which is ignored
			if err := rules.CheckRequest(f, &pb.UpdateClusterRequest{GracefulDecommissionTimeout: timeout}); err != nil {
				return nil, err
			}
		}
		f.Cluster, f.HadLifecycle = stored, unscheduled.Has(tx, name)
		f.PolicyMissing = policyMissing(tx, req.GetCluster()) && strings.Contains(strings.Join(mask, ","), "autoscaling")
		write := finding.Write{
			Resource: name, Sent: finding.Whole("cluster"), Before: stored, Mask: jsonPaths(mask), Unapplied: rules.UpdateMask().ID,
		}
		updated, err := finding.Explain(tx.Notes, write, f, func(f known.Dataproc) (*pb.Cluster, error) {
			return rules.UpdateCluster(f, req.GetCluster(), mask)
		})
		if err = cmp.Or(err, rules.CheckState(stored, "update", pb.ClusterStatus_RUNNING)); err != nil {
			return nil, err
		}
		work := clusterChange{action: updating, description: describeResize(stored, updated)}
		if tx.OperationFailure != nil {
			updated = rule.Copy(stored)
		}
		if stored.GetConfig().GetLifecycleConfig() != nil && updated.GetConfig().GetLifecycleConfig() == nil {
			unscheduled.Put(tx, name, true)
		}
		clusters.reindex(tx, name, updated)
		return work.start(tx, name, updated), nil
	})
}

// jsonPaths returns each path of a mask once, as JSON spells it.
func jsonPaths(mask []string) []string {
	paths := make([]string, len(mask))
	for i, path := range mask {
		paths[i] = schema.CamelCase(path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func describeResize(before, after *pb.Cluster) string {
	var sentences []string
	for _, group := range []struct {
		noun string
		of   func(*pb.ClusterConfig) *pb.InstanceGroupConfig
	}{{"workers", (*pb.ClusterConfig).GetWorkerConfig}, {"secondary workers", (*pb.ClusterConfig).GetSecondaryWorkerConfig}} {
		if added := group.of(after.GetConfig()).GetNumInstances() - group.of(before.GetConfig()).GetNumInstances(); added > 0 {
			sentences = append(sentences, fmt.Sprintf("Add %d %s.", added, group.noun))
		} else if added < 0 {
			sentences = append(sentences, fmt.Sprintf("Remove %d %s.", -added, group.noun))
		}
	}
	return strings.Join(sentences, " ")
}

func (clusterService) DeleteCluster(ctx context.Context, req *pb.DeleteClusterRequest) (*lro.Operation, error) {
	tx := state.From(ctx)
	return actOn(tx, req, "DeleteCluster", req.GetRequestId(), req.GetClusterUuid(), func(name string, c *pb.Cluster) (*lro.Operation, error) {
		grace, _ := time.ParseDuration(field.Get(req, "gracefulTerminationTimeout").Text)
		if err := cmp.Or(rules.CheckRequest(placeOf(name).facts(tx), req), rules.CheckDelete(c)); err != nil {
			return nil, err
		}
		change := deletion
		change.grace = grace
		return change.start(tx, name, c), nil
	})
}

var deletion = clusterChange{action: deleting, description: "Delete cluster"}

func deleteCluster(tx *state.Tx, name string, c *pb.Cluster, workflow string) (*lro.Operation, error) {
	if err := rules.CheckDelete(c); err != nil {
		return nil, err
	}
	change := deletion
	change.workflow = workflow
	return change.start(tx, name, c), nil
}

func (clusterService) StopCluster(ctx context.Context, req *pb.StopClusterRequest) (*lro.Operation, error) {
	tx := state.From(ctx)
	return actOn(tx, req, "StopCluster", req.GetRequestId(), req.GetClusterUuid(), func(name string, c *pb.Cluster) (*lro.Operation, error) {
		return stopCluster(tx, name, c)
	})
}

func stopCluster(tx *state.Tx, name string, c *pb.Cluster) (*lro.Operation, error) {
	if err := rules.CheckStop(c); err != nil {
		return nil, err
	}
	return clusterChange{action: stopping, description: "Stop cluster"}.start(tx, name, c), nil
}

func (clusterService) StartCluster(ctx context.Context, req *pb.StartClusterRequest) (*lro.Operation, error) {
	tx := state.From(ctx)
	return actOn(tx, req, "StartCluster", req.GetRequestId(), req.GetClusterUuid(), func(name string, c *pb.Cluster) (*lro.Operation, error) {
		if err := rules.CheckState(c, "start", pb.ClusterStatus_STOPPED); err != nil {
			return nil, err
		}
		dropPassedStop(tx, c)
		return clusterChange{action: starting, description: "Start cluster"}.start(tx, name, c), nil
	})
}

var runningOrFailed = []pb.ClusterStatus_State{pb.ClusterStatus_RUNNING, pb.ClusterStatus_ERROR, pb.ClusterStatus_ERROR_DUE_TO_UPDATE}

func (clusterService) DiagnoseCluster(ctx context.Context, req *pb.DiagnoseClusterRequest) (*lro.Operation, error) {
	tx := state.From(ctx)
	return actOn(tx, req, "DiagnoseCluster", "", "", func(name string, c *pb.Cluster) (*lro.Operation, error) {
		if err := cmp.Or(rules.CheckRequest(placeOf(name).facts(tx), req), rules.CheckState(c, "diagnose", runningOrFailed...)); err != nil {
			return nil, err
		}
		return clusterChange{action: diagnosing, description: "Diagnose cluster", folder: req.GetTarballGcsDir()}.start(tx, name, c), nil
	})
}
