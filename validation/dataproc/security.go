package dataproc

import (
	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
)

// IsMultiTenant reports whether a cluster maps its users to service accounts.
func (rulebook) IsMultiTenant(c *pb.Cluster) bool {
	return c.GetConfig().GetSecurityConfig().GetIdentityConfig() != nil &&
		property(c, "dataproc:dataproc.dynamic.multi.tenancy.enabled") == "true"
}

var securityRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.shielded-defaults", Fields: []string{"config.gceClusterConfig.shieldedInstanceConfig"},
			Does:     "From image 2.1, turns on each shielded option that is not sent. An empty block is filled; only an explicit false is kept.",
			Advice:   "Send false explicitly; a client that omits false values sends {} and gets true.",
			Evidence: rule.Reported(provider + "#20203; that a partial block is completed is inferred"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if trackOf(c) < 201 {
				return
			}
			shielded := field.Ensure(&gce(c).ShieldedInstanceConfig)
			for _, option := range []**bool{&shielded.EnableSecureBoot, &shielded.EnableVtpm, &shielded.EnableIntegrityMonitoring} {
				field.Fill(option, new(true))
			}
		},
	},
}
