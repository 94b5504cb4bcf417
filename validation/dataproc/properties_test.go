package dataproc

import (
	"fmt"
	"slices"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func propertiesAre(pairs ...string) want {
	wanted := want{}
	for pair := range slices.Chunk(pairs, 2) {
		wanted[propertiesField+`["`+pair[0]+`"]`] = quoted(pair[1])
	}
	return wanted
}

// The figures are those of real clusters with two workers.
func TestPropertiesFollowTheMachines(t *testing.T) {
	all := cases{}
	for name, size := range map[string]struct{ daemon, driver, task, executor, node, maps, reduces string }{
		"e2-medium":     {"1024m", "1024m", "1639", "1255m", "3278", "9", "1"},
		"n2-standard-2": {"2048m", "2048m", "3277", "2893m", "6554", "9", "3"},
		"n1-standard-4": {"3840m", "3840m", "3156", "5739m", "12624", "21", "7"},
		"n2-standard-4": {"4000m", "4096m", "3386", "6157m", "13544", "21", "7"},
	} {
		all[name] = ruletest.Case{
			Rule: "dataproc.cluster.default-properties",
			Sent: withConfig(fmt.Sprintf(`"masterConfig": {"machineTypeUri": %[1]q}, "workerConfig": {"machineTypeUri": %[1]q}`, name)),
			Want: propertiesAre(
				"spark-env:SPARK_DAEMON_MEMORY", size.daemon, "spark:spark.driver.memory", size.driver,
				"mapred:mapreduce.map.memory.mb", size.task, "spark:spark.executor.memory", size.executor,
				"yarn:yarn.nodemanager.resource.memory-mb", size.node,
				"mapred:mapreduce.job.maps", size.maps, "mapred:mapreduce.job.reduces", size.reduces),
		}
	}
	create(t, all)
}

func TestProperties(t *testing.T) {
	const id = "dataproc.cluster.default-properties"
	create(t, cases{
		"the user's win": {
			Rule: id, Sent: withConfig(`"softwareConfig": {"properties": {"spark:spark.driver.memory": "1g", "core:mine": ""}}`),
			Want: propertiesAre("spark:spark.driver.memory", "1g", "core:mine", "", "hdfs:dfs.namenode.servicerpc-address", "c-m:8051"),
		},
		"secondaries count": {
			Rule: id, Sent: withConfig(`"workerConfig": {"machineTypeUri": "c4-standard-2"}, "secondaryWorkerConfig": {"numInstances": 1}`),
			Want: propertiesAre("hdfs:dfs.namenode.handler.count", "40", "mapred:mapreduce.job.maps", "15", "spark:spark.executor.memory", "2484m"),
		},
		"image 2.0": {Rule: id, Sent: onImage("2.0", ""), Want: want{
			propertiesField + `["hive:hive.fetch.task.conversion"]`: `"none"`, propertiesField + `["spark:spark.plugins.defaultList"]`: "",
		}},
		"autoscaling": {
			Rule: "dataproc.cluster.autoscaling-properties", Want: propertiesAre("spark:spark.task.maxFailures", "10"),
			Sent: withConfig(`"autoscalingConfig": {"policyUri": "projects/p/regions/us-central1/autoscalingPolicies/x"}`),
		},
		"flexible": {Rule: "dataproc.cluster.flexible-properties", Sent: flexibleSecondaries, Want: propertiesAre(
			"secondary_worker:n4-standard-2:yarn:yarn.nodemanager.resource.memory-mb", "6964",
			"yarn:yarn.nodemanager.resource.memory-mb", "13108", "yarn:yarn.scheduler.maximum-allocation-mb", "6554")},
	})
}
