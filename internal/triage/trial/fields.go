package trial

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// fieldNames are the API's names for the attributes that the provider does not just spell in snake_case.
var fieldNames = map[string][]string{
	"name": {"clusterName"}, "policy_id": {"id"}, "cluster_config": {"config"}, "node_config": {"nodeConfig", "config"},
	"staging_bucket": {"stagingBucket", "configBucket"}, "preemptible_worker_config": {"secondaryWorkerConfig"},
	"override_properties": {"properties"}, "script": {"executableFile"}, "timeout_sec": {"executionTimeout"},
	"kms_key_name": {"kmsKeyName", "gcePdKmsKeyName"}, "instance_selection_list": {"instanceSelectionList"},
	"pyspark_config": {"pysparkJob"}, "spark_config": {"sparkJob"}, "hadoop_config": {"hadoopJob"}, "hive_config": {"hiveJob"},
	"pig_config": {"pigJob"}, "sparksql_config": {"sparkSqlJob"}, "presto_config": {"prestoJob"}, "query_list": {"queryList.queries", "queryList"},

	"node_locations": {"locations"}, "min_master_version": {"initialClusterVersion"}, "node_version": {"currentNodeVersion"},
	"cluster_autoscaling": {"autoscaling"}, "auto_provisioning_defaults": {"autoprovisioningNodePoolDefaults"},
	"auto_provisioning_locations": {"autoprovisioningLocations"}, "disk_size": {"diskSizeGb"},
	"enabled": {"enabled", "enableNodeAutoprovisioning"}, "guest_accelerator": {"accelerators"},
	"type": {"type", "acceleratorType"}, "count": {"acceleratorCount"}, "logging_variant": {"loggingConfig.variantConfig.variant"},
	"default_max_pods_per_node": {"defaultMaxPodsConstraint.maxPodsPerNode"}, "managed_prometheus": {"managedPrometheusConfig"},
	"resource_manager_tags": {"resourceManagerTags.tags", "resourceManagerTags"}, "gke_backup_agent_config": {"gkeBackupAgentConfig"},
	"gcp_public_cidrs_access_enabled": {"gcpPublicCidrsAccessEnabled"}, "sandbox_type": {"type"}, "node_kubelet_config": {"nodeKubeletConfig"},
	"insecure_kubelet_readonly_port_enabled": {"insecureKubeletReadonlyPortEnabled", "nodeKubeletConfig.insecureKubeletReadonlyPortEnabled"},
	"disabled":                               {"disabled", "disable"}, "node_affinity": {"nodeAffinities"}, "default_compute_class_enabled": {"defaultComputeClassConfig.enabled"},
	"autopilot_privileged_admission": {"autopilot.privilegedAdmissionConfig.allowlistPaths"}, "autopilot_cluster_policy_config": {"autopilot.clusterPolicyConfig"},
	"enable_resource_consumption_metering": {"consumptionMeteringConfig.enabled"},
	"maintenance_exclusion":                {""}, // a list here and a map there
}

// APIField returns the API's field beneath an attribute of a resource type; nil if none is known.
func APIField(kind string, attribute []string) *schema.Field {
	_, field := follow((&resource{address: kind + ".x"}).message(), jsontree.ParsePath(strings.Join(attribute, ".")))
	return field
}

// fieldOf returns the path in an API's message of one of the provider's attributes; nil if none is known.
func fieldOf(message *schema.Message, attribute jsontree.Path) jsontree.Path {
	path, _ := follow(message, attribute)
	return path
}

func follow(message *schema.Message, attribute jsontree.Path) (path jsontree.Path, last *schema.Field) {
	for _, step := range attribute {
		switch {
		case step.IsItem && last != nil && last.List:
			path = path.Then(step)
		case step.IsItem:
		default:
			chain := findField(message, step.Key)
			if chain == nil {
				return nil, nil
			}
			for _, f := range chain {
				path, last = path.Then(jsontree.Step{Key: f.Name}), f
			}
			message = last.Message()
		}
	}
	if last != nil && strings.HasPrefix(attribute[len(attribute)-1].Key, "enable_") && message.Field("enabled") != nil {
		path, last = path.Then(jsontree.Step{Key: "enabled"}), message.Field("enabled")
	}
	return path, last
}

// findField looks in a message, and then in those inside it, as the provider lifts many fields out of theirs.
func findField(message *schema.Message, name string) []*schema.Field {
	level := [][]*schema.Field{nil}
	for depth := 0; depth < 3 && message != nil; depth++ {
		var next [][]*schema.Field
		for _, way := range level {
			inner := message
			if len(way) > 0 {
				inner = way[len(way)-1].Message()
			}
			if found := namedField(inner, name, depth == 0); found != nil {
				return slices.Concat(way, found)
			}
			for _, f := range inner.Fields {
				if f.Message() != nil && !f.List && !f.Map && strings.Contains(name, "_") && !strings.HasPrefix(f.Name, "node") && f.Name != "config" {
					next = append(next, append(slices.Clip(way), f))
				}
			}
		}
		level = next
	}
	return nil
}

func namedField(message *schema.Message, name string, loosely bool) []*schema.Field {
	if loosely {
		for _, path := range fieldNames[name] {
			var chain []*schema.Field
			inner := message
			for part := range strings.SplitSeq(path, ".") {
				f := inner.Field(part)
				chain, inner = append(chain, f), f.Message()
			}
			if !slices.Contains(chain, nil) {
				return chain
			}
		}
	}
	plain := tfconfig.Squeezed(name)
	spellings := []string{plain, plain + "s", plain + "uri", plain + "config"}
	if loosely {
		spellings = append(spellings, plain+"typeuri", strings.TrimSuffix(plain, "config"), strings.TrimPrefix(plain, "enable"), strings.TrimPrefix(plain, "enable")+"config")
	}
	for _, spelling := range spellings {
		if i := slices.IndexFunc(message.Fields, func(f *schema.Field) bool { return tfconfig.Squeezed(f.Name) == spelling }); i >= 0 {
			return message.Fields[i : i+1]
		}
	}
	return nil
}

// sentIn finds a resource's field in a request. A create holds the resource whole; an update holds parts, under names such as desiredDnsConfig.
func sentIn(request jsontree.Value, field jsontree.Path, isWhole bool) jsontree.Value {
	holders := []jsontree.Value{request}
	for _, m := range request.Members {
		holders = append(holders, m.Value)
	}
	for start, step := range field {
		if isWhole && start > 0 || step.IsItem || step.Key == "enabled" {
			continue
		}
		for _, holder := range slices.Backward(holders) {
			for _, m := range holder.Members {
				if key := tfconfig.Squeezed(m.Key); key != tfconfig.Squeezed(step.Key) && (!strings.HasPrefix(key, "desired") || !strings.HasSuffix(key, tfconfig.Squeezed(step.Key))) {
					continue
				}
				if len(m.Value.Members) == 1 && strings.HasSuffix(strings.ToLower(m.Key), m.Value.Members[0].Key) && !isWhole {
					m.Value = m.Value.Members[0].Value // labels: {labels: …}
				}
				if value := m.Value.Follow(field[start+1:]); value.Exists() {
					return value
				}
			}
		}
	}
	return jsontree.Value{}
}
