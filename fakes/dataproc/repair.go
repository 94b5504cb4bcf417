package dataproc

import (
	"maps"
	"slices"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	lro "cloud.google.com/go/longrunning/autogen/longrunningpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// repairRoutes are the methods that only REST has.
func repairRoutes() []api.Route {
	const cluster, types = "/v1/{name=projects/*/regions/*/clusters/*", "google.cloud.dataproc.v1."
	return []api.Route{
		{
			Verb: "POST", Path: cluster + "}:repair", Body: "*", RPC: "RepairCluster",
			Request: types + "RepairClusterRequest", Handle: repairCluster,
		},
		{
			Verb: "POST", Path: cluster + "/nodeGroups/*}:repair", Body: "*", RPC: "RepairNodeGroup",
			Request: types + "RepairNodeGroupRequest", Handle: repairNodeGroup,
		},
	}
}

func repairCluster(tx *state.Tx, name string, req proto.Message) (proto.Message, error) {
	p := placeOf(name)
	target := &pb.GetClusterRequest{ProjectId: p.project, Region: p.region, ClusterName: names.Last(name)}
	return actOn(tx, target, "RepairCluster", field.Get(req, "requestId").Text, field.Get(req, "clusterUuid").Text,
		func(name string, cluster *pb.Cluster) (*lro.Operation, error) {
			if err := rules.CheckState(cluster, "repair", runningOrFailed...); err != nil {
				return nil, err
			}
			f := placeOf(name).facts(tx)
			f.Cluster = rule.Copy(cluster)
			if err := deleteWorkers(f, field.Get(req, "nodePools").Items); err != nil {
				return nil, err
			}
			if tx.OperationFailure == nil {
				cluster = f.Cluster
			}
			return clusterChange{action: repairing, description: "Repair cluster"}.start(tx, name, cluster), nil
		})
}

// deleteWorkers takes the machines that a repair's node pools name out of f.Cluster.
func deleteWorkers(f known.Dataproc, pools []jsontree.Value) error {
	config := f.Cluster.GetConfig()
	groups := map[string]*pb.InstanceGroupConfig{
		"PRIMARY_WORKER_POOL": config.GetWorkerConfig(), "SECONDARY_WORKER_POOL": config.GetSecondaryWorkerConfig(),
	}
	named := map[string][]string{} // a pool may be listed more than once
	for _, pool := range pools {
		id := pool.Get("id").Text
		if groups[id] == nil || pool.Get("repairAction").Text != "DELETE" {
			return apierror.Invalidf(
				"Each node pool must be the cluster's PRIMARY_WORKER_POOL or SECONDARY_WORKER_POOL, with the action DELETE.").At("nodePools")
		}
		named[id] = append(named[id], pool.Get("instanceNames").Strings()...)
	}
	for _, id := range slices.Sorted(maps.Keys(named)) {
		removed := slices.Compact(slices.Sorted(slices.Values(named[id])))
		if err := rules.Resize(f, groups[id], max(0, groups[id].GetNumInstances()-int32(len(removed))), removed); err != nil {
			return err
		}
	}
	return nil
}

func repairNodeGroup(tx *state.Tx, name string, req proto.Message) (proto.Message, error) {
	return changeNodeGroup(tx, name, field.Get(req, "requestId").Text, "REPAIR", "Repair node group",
		func(f known.Dataproc, g *pb.InstanceGroupConfig) error {
			replaced := field.Get(req, "instanceNames").Strings()
			if len(replaced) == 0 || field.Get(req, "repairAction").Text != "REPLACE" {
				return apierror.Invalidf("A repair needs instanceNames and the action REPLACE.")
			}
			return rules.Resize(f, g, g.GetNumInstances(), replaced)
		})
}
