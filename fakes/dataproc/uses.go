package dataproc

import (
	"cmp"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
)

func networkUses(tx *state.Tx) (uses []api.NetworkUse) {
	for _, c := range clusters.All(tx, "") {
		uses = append(uses, usesOf(c)...)
	}
	return uses
}

// usesOf returns what a cluster's machines are attached to, stopped or not, until its deletion has ended. One that failed may have none.
func usesOf(c *pb.Cluster) []api.NetworkUse {
	g := c.GetConfig().GetGceClusterConfig()
	used := cmp.Or(g.GetSubnetworkUri(), g.GetNetworkUri())
	if used == "" || c.GetStatus().GetState() == pb.ClusterStatus_ERROR {
		return nil
	}
	master := cmp.Or(cmp.Or(c.GetConfig().GetMasterConfig().GetInstanceNames()...), c.GetClusterName()+"-m")
	return []api.NetworkUse{{Of: names.Relative(used), By: names.Relative(g.GetZoneUri()) + "/instances/" + master}}
}
