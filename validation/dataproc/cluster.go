package dataproc

import (
	"slices"
	"sync"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
)

type clusterList = rule.List[facts, *pb.Cluster]

// clusterRules is the way of a new Compute Engine cluster. Later topics rely on
// what earlier ones filled in: the image, then the zone, then the machines.
var clusterRules = sync.OnceValue(func() clusterList {
	return slices.Concat(
		identityRules, unbuiltRules, labelRules, imageRules, placementRules, networkRules, metadataRules, scopeRules,
		securityRules, flexibleRules, workerRules, auxiliaryRules, liftGroups(groupRules), liftGroups(instanceRules), autoscalingRules,
		propertyRules, componentRules, lifecycleRules, bucketRules,
	)
})

// CreateCluster returns the cluster that a create request makes.
func (rulebook) CreateCluster(f facts, sent *pb.Cluster) (*pb.Cluster, error) {
	rules := clusterRules
	if sent.GetVirtualClusterConfig() != nil {
		rules = virtualClusterRules
	}
	return admit(rules(), f, sent)
}

// CheckManagedCluster refuses the cluster that a workflow would make, naming the field in its template.
func (rulebook) CheckManagedCluster(f facts, c *pb.Cluster) error {
	_, err := book.CreateCluster(f, c)
	return rule.Under("placement.managedCluster", err)
}

const clusterNamePattern = `(?:[a-z](?:[-a-z0-9]{0,49}[a-z0-9])?)`

var clusterNameSyntax = lazy.Regexp("^" + clusterNamePattern + "$")

var identityRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.name", Fields: []string{"clusterName"},
			Does:   "Refuses a name that is not up to 51 lower-case letters, digits and hyphens, starting with a letter.",
			Advice: "Check the name against the pattern before sending it.",
			Evidence: rule.Reported("GoogleCloudDataproc/jupyterhub-dataprocspawner#72").
				Inferred("the wording for no name", "it is that of the imitation in "+mrjob),
		},
		Check: func(_ facts, c *pb.Cluster) error {
			switch name := c.GetClusterName(); {
			case name == "":
				return apierror.Invalidf("Cluster name is required")
			case !clusterNameSyntax().MatchString(name):
				return apierror.Invalidf("Cluster name '%s' must match pattern %s", name, clusterNamePattern)
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.project", Fields: []string{"projectId"},
			Does:     "Fills in the request's project, and refuses a body that names another.",
			Advice:   "Leave projectId out of the body, or send the one in the path.",
			Evidence: rule.Recorded(connector+"dbd7c1e9").Inferred("the refusal", "it is that of the imitation in "+mrjob),
		},
		Check: func(f facts, c *pb.Cluster) error {
			if !f.IsProject(c.GetProjectId()) {
				return apierror.Invalidf("If provided, CreateClusterRequest.cluster.project_id must match CreateClusterRequest.project_id")
			}
			return nil
		},
		Apply: func(f facts, c *pb.Cluster) {
			c.ProjectId, c.ClusterUuid = f.Project, f.Mint.UUID("cluster")
		},
	},
}

var unbuiltRules = clusterList{{
	Info: rule.Info{
		ID:       "dataproc.cluster.unbuilt-modes",
		Does:     "The emulator answers 501 to the beta gkeClusterConfig: no read of such a cluster is known.",
		Advice:   "Use virtualClusterConfig.",
		Evidence: rule.Inferred("a limit of the emulator, not a behaviour of Google's"),
	},
	Check: func(_ facts, c *pb.Cluster) error {
		if path := "config.gkeClusterConfig"; field.Has(c, path) {
			return apierror.Unimplemented("clusters with " + path).At(path)
		}
		return nil
	},
}}

func config(c *pb.Cluster) *pb.ClusterConfig    { return field.Ensure(&c.Config) }
func gce(c *pb.Cluster) *pb.GceClusterConfig    { return field.Ensure(&config(c).GceClusterConfig) }
func software(c *pb.Cluster) *pb.SoftwareConfig { return field.Ensure(&config(c).SoftwareConfig) }
func property(c *pb.Cluster, key string) string {
	return c.GetConfig().GetSoftwareConfig().GetProperties()[key]
}

// Warnings returns the remarks that the create operation carries.
func (rulebook) Warnings(sent, created *pb.Cluster) (warnings []string) {
	if sent.GetConfig().GetGceClusterConfig().GetZoneUri() != "" {
		warnings = append(warnings, "Consider using Auto Zone rather than selecting a zone manually. "+
			"See https://cloud.google.com/dataproc/docs/concepts/configuring-clusters/auto-zone")
	}
	if sent.GetVirtualClusterConfig() == nil && sent.GetConfig().GetSoftwareConfig().GetImageVersion() == "" {
		warnings = append(warnings, "No image specified. Using the default image version. It is recommended to select "+
			"a specific image version in production, as the default image version may change at any time.")
	}
	if hasSlowDisk(created.GetConfig().GetMasterConfig()) || hasSlowDisk(created.GetConfig().GetWorkerConfig()) {
		warnings = append(warnings, "For PD-Standard without local SSDs, we strongly recommend provisioning 1TB or larger to ensure "+
			"consistently high I/O performance. See https://cloud.google.com/compute/docs/disks/performance for information on disk I/O performance.")
	}
	return warnings
}

func hasSlowDisk(g *pb.InstanceGroupConfig) bool {
	disk := g.GetDiskConfig()
	return disk.GetBootDiskType() == "pd-standard" && disk.GetNumLocalSsds() == 0 && disk.GetBootDiskSizeGb() < 1000
}
