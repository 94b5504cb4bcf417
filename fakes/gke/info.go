package gke

import (
	"context"

	pb "cloud.google.com/go/container/apiv1/containerpb"
	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

func (service) GetServerConfig(ctx context.Context, req *pb.GetServerConfigRequest) (*pb.ServerConfig, error) {
	tx := state.From(ctx)
	return rules.ServerConfig(tx.Era), parseAddress(tx, req.GetName(), req).checkPlace(false)
}

func (service) FetchClusterUpgradeInfo(ctx context.Context, req *pb.FetchClusterUpgradeInfoRequest) (*pb.ClusterUpgradeInfo, error) {
	tx := state.From(ctx)
	cluster, err := readCluster(tx, namedAddress(tx, req.GetName()))
	info := &pb.ClusterUpgradeInfo{AutoUpgradeStatus: []pb.ClusterUpgradeInfo_AutoUpgradeStatus{pb.ClusterUpgradeInfo_ACTIVE}}
	info.MinorTargetVersion, info.PatchTargetVersion = rules.UpgradeInfo(tx.Era, cluster, cluster.GetCurrentMasterVersion())
	return info, err
}

func (service) FetchNodePoolUpgradeInfo(ctx context.Context, req *pb.FetchNodePoolUpgradeInfoRequest) (*pb.NodePoolUpgradeInfo, error) {
	tx := state.From(ctx)
	cluster, pool, err := readPool(tx, namedAddress(tx, req.GetName()))
	info := &pb.NodePoolUpgradeInfo{AutoUpgradeStatus: []pb.NodePoolUpgradeInfo_AutoUpgradeStatus{pb.NodePoolUpgradeInfo_ACTIVE}}
	if !pool.GetManagement().GetAutoUpgrade() {
		info.AutoUpgradeStatus[0] = pb.NodePoolUpgradeInfo_UPGRADE_PAUSED
	}
	info.MinorTargetVersion, info.PatchTargetVersion = rules.UpgradeInfo(tx.Era, cluster, pool.GetVersion())
	return info, err
}

// CheckAutopilotCompatibility finds no issue, since it is about workloads and none run.
func (service) CheckAutopilotCompatibility(
	ctx context.Context, req *pb.CheckAutopilotCompatibilityRequest,
) (*pb.CheckAutopilotCompatibilityResponse, error) {
	tx := state.From(ctx)
	_, err := readCluster(tx, namedAddress(tx, req.GetName()))
	return &pb.CheckAutopilotCompatibilityResponse{Summary: "No workloads run in the emulator, so none is incompatible."}, err
}

func listLocations(*state.Tx, string, proto.Message) (proto.Message, error) {
	var locations []jsontree.Value
	add := func(kind, name string) {
		location := jsontree.Record().With("type", jsontree.Text(kind)).With("name", jsontree.Text(name))
		locations = append(locations, location.With("recommended", jsontree.Flag(true)))
	}
	for _, region := range geography.Regions {
		add("REGION", region.Name)
		for _, zone := range geography.Zones(region.Name) {
			add("ZONE", zone)
		}
	}
	response := schema.Lookup("google.container.v1.ListLocationsResponse").New()
	field.Set(response, "locations", jsontree.List(locations...))
	return response, nil
}
