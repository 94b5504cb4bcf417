package gke

import (
	"cmp"
	"slices"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// These refusals depend on a request's circumstances, not on the resource that it sends.
var (
	knownLocation = rule.Info{
		ID:       "gke.request.location",
		Does:     "Refuses a location that is neither a region nor a zone.",
		Advice:   "Send a name such as us-central1 or us-central1-a; only lists take -.",
		Evidence: rule.Reported(module + "#444; " + providerTests),
	}
	busyCluster = rule.Info{
		ID:     "gke.cluster.busy",
		Does:   "Refuses a change while another operation runs on the cluster, with the reason failedPrecondition.",
		Advice: "Retry on that reason, or run one change at a time.",
		Evidence: rule.Reported("rancher/gke-operator#509; " + provider + "#3650; " +
			"Google lets some pool operations overlap, which the emulator does not"),
	}
	autopilotPools = rule.Info{
		ID:       "gke.autopilot.pools-closed",
		Does:     "Refuses every node pool call on an Autopilot cluster, even a list.",
		Advice:   "Read pools from the cluster, and change none.",
		Evidence: rule.Reported("gke-labs/kube-agents#920"),
	}
	poolChoice = rule.Info{
		ID: "gke.cluster.pool-id", Fields: []string{"update.desiredNodePoolId"},
		Does:     "Applies a node change in a cluster update to the only pool, and refuses it without a pool id when there are several.",
		Advice:   "Always send desiredNodePoolId.",
		Evidence: rule.Reported(provider + "#1274; GoogleCloudPlatform/k8s-config-connector#653"),
	}
	freshEtag = rule.Info{
		ID: "gke.request.etag", Fields: []string{"etag"},
		Does:     "Aborts an update whose etag is not the current one. No etag is no check.",
		Advice:   "Read again and retry.",
		Evidence: rule.Documented(reference + ourWording),
	}
	rangesFree = rule.Info{
		ID: "gke.cluster.ranges-in-use", Fields: []string{"ipAllocationPolicy"},
		Does:     "Accepts a cluster whose blocks are in use in its network, then fails its operation and leaves it in ERROR.",
		Advice:   "Read statusMessage of the finished operation, and delete the failed cluster.",
		Evidence: rule.Reported(providerTests + "; " + provider + "#2816; the wording is " + untraced),
	}
)

var stateInfos = []rule.Info{knownLocation, busyCluster, autopilotPools, poolChoice, freshEtag, rangesFree}

// CheckLocation refuses what cannot be a location.
func (rulebook) CheckLocation(location string) error {
	if geography.IsRegion(location) || geography.IsZone(location) {
		return nil
	}
	return knownLocation.Refuse(apierror.Invalidf("Location %q does not exist.", location).At("zone"))
}

var doing = map[pb.Operation_Type]string{
	pb.Operation_UPGRADE_MASTER: "upgrading", pb.Operation_UPGRADE_NODES: "upgrading",
	pb.Operation_DELETE_NODE_POOL: "deleting a node pool for",
}

// Busy returns the refusal of a change while an operation runs.
func (rulebook) Busy(month era.Month, running *pb.Operation, cluster string) error {
	if month < 2023_01 {
		return busyCluster.Refuse(apierror.Preconditionf("Operation %s is currently %s cluster %s. Please wait and try again once it is done.",
			running.GetName(), cmp.Or(doing[running.GetOperationType()], "operating on"), cluster))
	}
	return busyCluster.Refuse(apierror.Preconditionf("Cluster is running incompatible operation %s.", running.GetName()).
		WithDetail(&errdetails.ErrorInfo{Reason: "CLUSTER_ALREADY_HAS_OPERATION", Domain: "container.googleapis.com"}))
}

// CheckPoolAccess refuses the pool routes of an Autopilot cluster.
func (rulebook) CheckPoolAccess(c *pb.Cluster) error {
	if isAutopilot(c) {
		return autopilotPools.Refuse(apierror.Invalidf("Autopilot node pools cannot be accessed or modified."))
	}
	return nil
}

// ChoosePool returns the name of the pool that a cluster update is about.
func (rulebook) ChoosePool(month era.Month, c *pb.Cluster, id string) (string, error) {
	switch pools := c.GetNodePools(); {
	case id != "":
		return id, nil
	case len(pools) == 1:
		return pools[0].GetName(), nil
	case month < 2022_04:
		return "", poolChoice.Refuse(apierror.Invalidf("Node pool id must be specified if cluster has more than one node pool.."))
	default:
		return "", poolChoice.Refuse(apierror.Invalidf("Node_pool_id must be specified."))
	}
}

// CheckEtag refuses an etag that was sent, at a path of the request, and is stale.
func (rulebook) CheckEtag(sent, current, path string) error {
	if sent == "" || sent == current {
		return nil
	}
	return freshEtag.Refuse(apierror.Newf(codes.Aborted,
		"The etag %q is not the current one; the resource has changed since it was read.", sent).At(path))
}

// CheckRangesFree returns the failure of a new cluster's operation, if the blocks that it asked for are in use.
func (rulebook) CheckRangesFree(f facts, sent, c *pb.Cluster) error {
	for _, asked := range []struct {
		purpose, block string
		paths          []string
	}{
		{"pods", podBlock(sent), podBlockFields},
		{"services", servicesBlock(sent), servicesBlockFields},
		{"the master", sent.GetPrivateClusterConfig().GetMasterIpv4CidrBlock(), []string{"privateClusterConfig.masterIpv4CidrBlock"}},
	} {
		for _, block := range prefixes(asked.block) {
			if slices.Contains(book.OwnRanges(c), block) && slices.ContainsFunc(f.Taken, block.Overlaps) {
				return rangesFree.Refuse(apierror.Invalidf("Retry budget exhausted (5 attempts): Requested CIDR %s for %s "+
					"is not available in network %q for cluster %q.", block, asked.purpose, c.GetNetwork(), c.GetName()).
					At(field.FirstSet(sent, asked.paths...)))
			}
		}
	}
	return nil
}
