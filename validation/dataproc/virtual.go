package dataproc

import (
	"slices"
	"sync"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const (
	kubernetesField       = "virtualClusterConfig.kubernetesClusterConfig"
	poolTargetsField      = kubernetesField + ".gkeClusterConfig.nodePoolTarget"
	componentVersionField = kubernetesField + ".kubernetesSoftwareConfig.componentVersion"
)

func kubernetes(c *pb.Cluster) *pb.KubernetesClusterConfig {
	return c.GetVirtualClusterConfig().GetKubernetesClusterConfig()
}

// virtualClusterRules is the way of a new cluster on GKE.
var virtualClusterRules = sync.OnceValue(func() clusterList {
	return slices.Concat(identityRules, labelRules, bucketRules, kubernetesRules)
})

const jaiscloud = "it is in the notes of another imitation of the service, jaisrajms/jaiscloud"

var kubernetesRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.virtual.pool-roles", Fields: []string{poolTargetsField},
			Does:     "Refuses a cluster on GKE unless exactly one node pool has the DEFAULT role and no role is given twice.",
			Advice:   "Give one pool the DEFAULT role.",
			Evidence: rule.Documented(reference).Inferred("the wording", jaiscloud),
		},
		Check: func(_ facts, c *pb.Cluster) error {
			seen := map[pb.GkeNodePoolTarget_Role]bool{}
			for i, target := range kubernetes(c).GetGkeClusterConfig().GetNodePoolTarget() {
				for j, role := range target.GetRoles() {
					if seen[role] {
						return apierror.Invalidf("Duplicate role '%s' detected.", role).
							At(field.Item(field.Item(poolTargetsField, i)+".roles", j))
					}
					seen[role] = true
				}
			}
			if !seen[pb.GkeNodePoolTarget_DEFAULT] {
				return apierror.Invalidf("Exactly one GkeNodePoolTarget within the virtual cluster must have 'DEFAULT' role.")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.virtual.spark-version", Fields: []string{componentVersionField},
			Does:   "Requires a SPARK component version, and resolves the aliases latest and dataproc-2.2.",
			Advice: "Send a full version, which reads back as it is.",
			Evidence: rule.Documented(reference).Documented("what latest stands for", releaseNotes+" of 2026-07-30").
				Inferred("the wording, and that an alias reads back resolved", jaiscloud),
		},
		Check: func(_ facts, c *pb.Cluster) error {
			if kubernetes(c).GetKubernetesSoftwareConfig().GetComponentVersion()["SPARK"] == "" {
				return apierror.Invalidf("GKE-based virtual clusters require " +
					"'virtualClusterConfig.kubernetesConfig.kubernetesSofwareConfig.componentMap[SPARK]' to be set. It was not set.").
					At(field.Key(componentVersionField, "SPARK"))
			}
			return nil
		},
		Apply: func(_ facts, c *pb.Cluster) {
			versions := kubernetes(c).GetKubernetesSoftwareConfig().GetComponentVersion()
			if sent := versions["SPARK"]; sent == "latest" || sent == "dataproc-2.2" {
				versions["SPARK"] = "3.5-dataproc-28"
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.virtual.defaults", Fields: []string{kubernetesField, "labels"}, Expected: true,
			Does:     "Names the namespace after the cluster, and adds an environment label and event log properties.",
			Advice:   "Treat the namespace as computed, and compare only the user's properties.",
			Evidence: rule.Documented(docs + "guides/dpgke/quickstarts/gke-quickstart-create-cluster a sample of 2022-04"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			field.Put(&c.Labels, "goog-dataproc-environment", "prod")
			field.Fill(&kubernetes(c).KubernetesNamespace, c.GetClusterName())
			properties := &kubernetes(c).GetKubernetesSoftwareConfig().Properties
			field.PutNew(properties, "spark:spark.eventLog.enabled", "true")
			field.PutNew(properties, "spark:spark.eventLog.dir", "gs://"+book.StagingBucket(c)+"/"+c.GetClusterUuid()+"/spark-job-history")
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.virtual.input-only", Fields: []string{poolTargetsField, "config"},
			Does:     "Never returns a node pool's nodePoolConfig, nor config, for a cluster on GKE.",
			Advice:   "Keep nodePoolConfig in the client's own state.",
			Evidence: inReference,
		},
		Check: func(_ facts, c *pb.Cluster) error {
			if c.GetConfig().GetMasterConfig() != nil || c.GetConfig().GetWorkerConfig() != nil {
				return apierror.Invalidf("A cluster has either config or virtualClusterConfig, not both.").
					At(field.FirstSet(c, "config.masterConfig", "config.workerConfig"))
			}
			if gke := kubernetes(c).GetGkeClusterConfig(); gke != nil && names.Segment(gke.GetGkeClusterTarget(), "clusters") == "" {
				return apierror.Invalidf("gkeClusterTarget must be named projects/PROJECT/locations/LOCATION/clusters/CLUSTER.").
					At(kubernetesField + ".gkeClusterConfig.gkeClusterTarget")
			}
			return nil
		},
		Apply: func(_ facts, c *pb.Cluster) {
			c.Config = nil
			for _, target := range kubernetes(c).GetGkeClusterConfig().GetNodePoolTarget() {
				target.NodePoolConfig = nil
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.virtual.empty-config", Fields: []string{"config"}, Since: 2023_04, Until: 2023_06,
			Does:   "Returns a config with an empty softwareConfig beside virtualClusterConfig.",
			Advice: "Tell the two kinds of cluster apart by virtualClusterConfig, not by config.",
			Evidence: rule.Reported(provider+"#14457", "GoogleCloudPlatform/magic-modules#7811", provider+"#14744").
				Inferred("the months", "they are those of the reports and the fix; no read from before or after is known to have it"),
		},
		Apply: func(_ facts, c *pb.Cluster) { c.Config = &pb.ClusterConfig{SoftwareConfig: &pb.SoftwareConfig{}} },
	},
}

var virtualUpdateRules = updateList{
	{
		Info: rule.Info{
			ID:       "dataproc.virtual.no-updates",
			Does:     "Refuses every update of a cluster on GKE.",
			Advice:   "Re-create the cluster.",
			Evidence: rule.Documented(releaseNotes + " of 2023-03-28").OurWording(),
		},
		Check: func(_ update, c *pb.Cluster) error {
			if c.GetVirtualClusterConfig() != nil {
				return apierror.Invalidf("A cluster on GKE cannot be updated.")
			}
			return nil
		},
	},
}
