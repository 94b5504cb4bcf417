package dataproc

import (
	"cmp"
	"maps"
	"math/bits"
	"strconv"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/machine"
	"github.com/emulator/emulator/internal/explain/rule"
)

const propertiesField = "config.softwareConfig.properties"

type pair struct{ key, value string }

var commonProperties = []pair{
	{"capacity-scheduler:yarn.scheduler.capacity.root.default.ordering-policy", "fair"},
	{"core:fs.gs.block.size", "134217728"},
	{"core:fs.gs.metadata.cache.enable", "false"},
	{"core:hadoop.ssl.enabled.protocols", "TLSv1,TLSv1.1,TLSv1.2"},
	{"hadoop-env:HADOOP_DATANODE_OPTS", "-Xmx512m"},
	{"hdfs:dfs.datanode.address", "0.0.0.0:9866"},
	{"hdfs:dfs.datanode.http.address", "0.0.0.0:9864"},
	{"hdfs:dfs.datanode.https.address", "0.0.0.0:9865"},
	{"hdfs:dfs.datanode.ipc.address", "0.0.0.0:9867"},
	{"hdfs:dfs.namenode.http-address", "0.0.0.0:9870"},
	{"hdfs:dfs.namenode.https-address", "0.0.0.0:9871"},
	{"hdfs:dfs.namenode.secondary.http-address", "0.0.0.0:9868"},
	{"hdfs:dfs.namenode.secondary.https-address", "0.0.0.0:9869"},
	{"mapred:mapreduce.job.reduce.slowstart.completedmaps", "0.95"},
	{"mapred:mapreduce.jobhistory.recovery.store.class", "org.apache.hadoop.mapreduce.v2.hs.HistoryServerLeveldbStateStoreService"},
	{"mapred:mapreduce.map.cpu.vcores", "1"},
	{"mapred:mapreduce.task.io.sort.mb", "256"},
	{"mapred:yarn.app.mapreduce.am.resource.cpu-vcores", "1"},
	{"spark:spark.executor.instances", "2"},
	{"spark:spark.executorEnv.OPENBLAS_NUM_THREADS", "1"},
	{"spark:spark.scheduler.mode", "FAIR"},
	{"spark:spark.sql.cbo.enabled", "true"},
	{"spark:spark.ui.port", "0"},
	{"spark:spark.yarn.am.memory", "640m"},
	{"yarn:yarn.nodemanager.address", "0.0.0.0:8026"},
	{"yarn:yarn.resourcemanager.decommissioning-nodes-watcher.decommission-if-no-shuffle-data", "true"},
	{"yarn:yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs", "86400"},
	{"yarn:yarn.scheduler.minimum-allocation-mb", "1"},
}

var (
	olderImageProperties = []pair{{"hive:hive.fetch.task.conversion", "none"}}
	newerImageProperties = []pair{
		{"capacity-scheduler:yarn.scheduler.capacity.resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"},
		{"spark:spark.plugins.defaultList", "com.google.cloud.dataproc.DataprocSparkPlugin"},
		{"spark:spark.sql.optimizer.runtime.bloomFilter.join.pattern.enabled", "true"},
	}
	autoscalingProperties = []pair{
		{"mapred:mapreduce.map.maxattempts", "10"},
		{"mapred:mapreduce.reduce.maxattempts", "10"},
		{"spark:spark.decommission.enabled", "true"},
		{"spark:spark.stage.maxConsecutiveAttempts", "10"},
		{"spark:spark.storage.decommission.enabled", "true"},
		{"spark:spark.storage.decommission.rddBlocks.enabled", "true"},
		{"spark:spark.storage.decommission.shuffleBlocks.enabled", "true"},
		{"spark:spark.task.maxFailures", "10"},
		{"spark:spark.yarn.am.attemptFailuresValidityInterval", "1h"},
		{"spark:spark.yarn.executor.failuresValidityInterval", "1h"},
		{"yarn:yarn.resourcemanager.am.max-attempts", "10"},
	}
)

// addProperties adds the properties that the client did not set itself.
func addProperties(c *pb.Cluster, prefix string, pairs ...pair) {
	properties := software(c).GetProperties()
	for _, p := range pairs {
		if _, set := properties[prefix+p.key]; !set {
			properties[prefix+p.key] = p.value
		}
	}
}

var propertyRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.default-properties", Fields: []string{propertiesField}, Expected: true,
			Does:     "Merges about 60 properties into the client's, worked out from the image and the sizes of the machines.",
			Advice:   "Keep the user's properties apart, and compare only those keys.",
			Evidence: rule.Recorded(connector + "ad25e7bc and " + gcpdiag + "549e1367, for machines of 2 and 4 cores; larger ones are extrapolated"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			properties := make(map[string]string, 64+len(software(c).GetProperties()))
			maps.Copy(properties, software(c).GetProperties())
			software(c).Properties = properties
			addProperties(c, "", commonProperties...)
			addProperties(c, "", masterProperties(c)...)
			addProperties(c, "", workerProperties(c)...)
			if trackOf(c) < 202 {
				addProperties(c, "", olderImageProperties...)
				return
			}
			addProperties(c, "", newerImageProperties...)
			if f.Era >= 2026_06 {
				addProperties(c, "", pair{"core:fs.gs.operation.move.enable", "true"})
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.autoscaling-properties", Fields: []string{propertiesField}, Expected: true,
			Does:     "Adds 11 retry and decommissioning properties to a cluster that is created with an autoscaling policy.",
			Advice:   "Keep the user's properties apart, and compare only those keys.",
			Evidence: rule.Recorded(connector + "93feddaa"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if policyOf(c) != "" {
				addProperties(c, "", autoscalingProperties...)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.flexible-properties", Fields: []string{propertiesField}, Expected: true,
			Does:     "Adds secondary_worker:TYPE:… properties for each machine type in the secondary workers' flexible list.",
			Advice:   "Keep the user's properties apart, and compare only those keys.",
			Evidence: rule.Recorded(connector + "163be4e5"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			for _, name := range flexibleTypes(config(c).GetSecondaryWorkerConfig()) {
				m := machine.Parse(name)
				addProperties(c, "secondary_worker:"+m.Name+":", nodeProperties(m, ceilDiv(m.MemoryMB*85, 100*m.Cores)*m.Cores)...)
			}
		},
	},
}

const maxDaemonMB = 4000

func ceilDiv(a, b int) int             { return (a + b - 1) / b }
func megabytes(n int) string           { return strconv.Itoa(n) + "m" }
func heap(mb, percent int) string      { return "-Xmx" + megabytes(mb*percent/100) }
func nodeManagerMB(m machine.Type) int { return min(m.MemoryMB/10, maxDaemonMB) }

// memoryPerCore is what YARN hands out: four fifths, or all but the daemons' share if that is more.
func memoryPerCore(m machine.Type) int {
	return max(ceilDiv(m.MemoryMB*4, 5*m.Cores), (m.MemoryMB-nodeManagerMB(m)-1200)/m.Cores)
}

// yarnNodes counts the machines that run tasks; on a single-node cluster the master does.
func yarnNodes(c *pb.Cluster) int { return max(1, int(workers(c)+secondaries(c))) }

func masterProperties(c *pb.Cluster) []pair {
	quarter := machineOf(config(c).GetMasterConfig()).MemoryMB / 4
	daemon, host := min(quarter, maxDaemonMB), config(c).GetMasterConfig().GetInstanceNames()[0]
	handlers := 20 * max(1, bits.Len(uint(yarnNodes(c)-1))) // 20 for each doubling of the nodes
	return []pair{
		{"hdfs:dfs.namenode.handler.count", strconv.Itoa(handlers)},
		{"hdfs:dfs.namenode.service.handler.count", strconv.Itoa(handlers / 2)},
		{"hdfs:dfs.namenode.lifeline.rpc-address", host + ":8050"},
		{"hdfs:dfs.namenode.servicerpc-address", host + ":8051"},
		{"mapred-env:HADOOP_JOB_HISTORYSERVER_HEAPSIZE", strconv.Itoa(daemon)},
		{"spark-env:SPARK_DAEMON_MEMORY", megabytes(daemon)},
		{"spark:spark.driver.maxResultSize", megabytes(quarter / 2)},
		{"spark:spark.driver.memory", megabytes(quarter)},
		{"yarn-env:YARN_RESOURCEMANAGER_HEAPSIZE", strconv.Itoa(daemon)},
		{"yarn-env:YARN_TIMELINESERVER_HEAPSIZE", strconv.Itoa(daemon)},
	}
}

// workerProperties sizes tasks for the smallest machine that may run them.
func workerProperties(c *pb.Cluster) []pair {
	cfg := config(c)
	node := machineOf(cmp.Or(cfg.GetWorkerConfig(), cfg.GetSecondaryWorkerConfig(), cfg.GetMasterConfig()))
	smallest := node
	if cfg.GetSecondaryWorkerConfig() != nil {
		if other := machineOf(cfg.GetSecondaryWorkerConfig()); other.MemoryMB < smallest.MemoryMB {
			smallest = other
		}
	}
	task, reduceCores := memoryPerCore(smallest), 1
	if task < 2048 {
		reduceCores = 2
	}
	spareCores := max(1, yarnNodes(c)*smallest.Cores-1)
	executor := task * smallest.Cores / 2
	return append(nodeProperties(node, task*node.Cores),
		pair{"mapred:mapreduce.job.maps", strconv.Itoa(3 * spareCores)},
		pair{"mapred:mapreduce.job.reduces", strconv.Itoa(max(1, spareCores/reduceCores))},
		pair{"mapred:mapreduce.map.java.opts", heap(task, 80)},
		pair{"mapred:mapreduce.map.memory.mb", strconv.Itoa(task)},
		pair{"mapred:mapreduce.reduce.cpu.vcores", strconv.Itoa(reduceCores)},
		pair{"mapred:mapreduce.reduce.java.opts", heap(task*reduceCores, 80)},
		pair{"mapred:mapreduce.reduce.memory.mb", strconv.Itoa(task * reduceCores)},
		pair{"mapred:yarn.app.mapreduce.am.command-opts", heap(task, 80)},
		pair{"mapred:yarn.app.mapreduce.am.resource.mb", strconv.Itoa(task)},
		pair{"spark:spark.executor.cores", strconv.Itoa(max(1, smallest.Cores/2))},
		pair{"spark:spark.executor.memory", megabytes(min(ceilDiv(executor*10, 11), executor-384))},
		pair{"yarn:yarn.scheduler.maximum-allocation-mb", strconv.Itoa(task * smallest.Cores)},
	)
}

func nodeProperties(m machine.Type, yarnMB int) []pair {
	copier := 768
	if m.Cores >= 4 {
		copier = 1024
	}
	return []pair{
		{"distcp:mapreduce.map.java.opts", heap(copier, 75)},
		{"distcp:mapreduce.map.memory.mb", strconv.Itoa(copier)},
		{"distcp:mapreduce.reduce.java.opts", heap(copier, 75)},
		{"distcp:mapreduce.reduce.memory.mb", strconv.Itoa(copier)},
		{"yarn-env:YARN_NODEMANAGER_HEAPSIZE", strconv.Itoa(nodeManagerMB(m))},
		{"yarn:yarn.nodemanager.resource.cpu-vcores", strconv.Itoa(m.Cores)},
		{"yarn:yarn.nodemanager.resource.memory-mb", strconv.Itoa(yarnMB)},
	}
}
