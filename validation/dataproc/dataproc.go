// Package dataproc holds what Google's Dataproc does to requests. Each entry
// point returns a new value and leaves its arguments as they are.
package dataproc

import (
	"slices"
	"strings"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/cloud/vpc"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// Facts is what the rules may know besides the request.
type Facts struct {
	rule.Facts
	Region string
	ID     string // where the request names the resource outside its body

	// Nil where the network was not made here.
	Network    *vpc.Network
	Subnetwork *vpc.Subnetwork

	PolicyMissing bool // the cluster names an autoscaling policy that does not exist
	HadLifecycle  bool // the cluster once had a schedule
	Cluster       *pb.Cluster
	Template      *pb.SessionTemplate
}

func (f Facts) parent() string { return "projects/" + f.Project + "/regions/" + f.Region }

// isProject reports whether an id or a number that a body gives is the request's project, or is left out.
func (f Facts) isProject(sent string) bool {
	return sent == "" || sent == f.Project || sent == f.ProjectNumber()
}

// Sources that many rules cite.
const (
	reference     = "https://dataproc.googleapis.com/$discovery/rest?version=v1, revision 20261023"
	docs          = "https://docs.cloud.google.com/managed-spark/docs/"
	connector     = "GoogleCloudPlatform/k8s-config-connector@"
	gcpdiag       = "GoogleCloudPlatform/gcpdiag@"
	provider      = "hashicorp/terraform-provider-google"
	providerTests = provider + ":google/services/dataproc/resource_dataproc_cluster_test.go"
	ourWording    = "; the wording is ours"
)

// Rules describes every rule of this package.
func Rules() []rule.Info {
	return slices.Concat(
		clusterRules().Infos(), virtualClusterRules().Infos(), updateRules().Infos(), nodeGroupRules.Infos(),
		policyRules.Infos(), jobRules.Infos(), jobUpdateRules.Infos(), templateRules.Infos(),
		batchRules().Infos(), sessionRules().Infos(), sessionTemplateRules.Infos(), requestRules, stateRules,
	)
}

// joinFaults words several faults as Dataproc does.
func joinFaults(faults []*apierror.Error) *apierror.Error {
	var message strings.Builder
	message.WriteString("Multiple validation errors:")
	for _, fault := range faults {
		if fault.Code != codes.InvalidArgument {
			return fault
		}
		message.WriteString("\n - " + fault.Message)
	}
	joined := apierror.Invalidf("%s", message.String())
	joined.Causes = faults
	return joined
}
