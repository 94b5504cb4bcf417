package dataproc

import (
	"maps"
	"slices"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"

	"github.com/emulator/emulator/internal/cloud/machine"
	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	propertiesField = "config.softwareConfig.properties"

	rapidsDumps    = "NVIDIA/spark-rapids-tools@15ce0f6f:user_tools/tests/resources"
	custodianDumps = "cloud-custodian/cloud-custodian:tools/c7n_gcp/tests/data/flights"
	spawnerDump    = "GoogleCloudDataproc/jupyterhub-dataprocspawner@c8c83d8f:tests/test_data/export.yaml"
	stateOf2019    = "hashicorp/terraform@305c6fc0:builtin/providers/test/resource_dataproc_cluster_test.go"
	dumpOf2020     = "davidsanchezperez500/clustes-k8s-tfm@b635713:cluster-dataproc/description-cluster-cluster-dataproc-21.yaml"
)

type pair struct{ key, value string }

var commonProperties = []pair{
	{"capacity-scheduler:yarn.scheduler.capacity.root.default.ordering-policy", "fair"},
	{"core:fs.gs.block.size", "134217728"},
	{"core:fs.gs.metadata.cache.enable", "false"},
	{"core:hadoop.ssl.enabled.protocols", "TLSv1,TLSv1.1,TLSv1.2"},
	{"hdfs:dfs.datanode.address", "0.0.0.0:9866"},
	{"hdfs:dfs.datanode.http.address", "0.0.0.0:9864"},
	{"hdfs:dfs.datanode.https.address", "0.0.0.0:9865"},
	{"hdfs:dfs.datanode.ipc.address", "0.0.0.0:9867"},
	{"hdfs:dfs.namenode.http-address", "0.0.0.0:9870"},
	{"hdfs:dfs.namenode.https-address", "0.0.0.0:9871"},
	{"hdfs:dfs.namenode.secondary.http-address", "0.0.0.0:9868"},
	{"hdfs:dfs.namenode.secondary.https-address", "0.0.0.0:9869"},
	{"mapred:mapreduce.job.reduce.slowstart.completedmaps", "0.95"},
	{"mapred:mapreduce.map.cpu.vcores", "1"},
	{"mapred:mapreduce.task.io.sort.mb", "256"},
	{"mapred:yarn.app.mapreduce.am.resource.cpu-vcores", "1"},
	{"spark:spark.executor.instances", "2"},
	{"spark:spark.executorEnv.OPENBLAS_NUM_THREADS", "1"},
	{"spark:spark.scheduler.mode", "FAIR"},
	{"spark:spark.sql.cbo.enabled", "true"},
	{"spark:spark.yarn.am.memory", "640m"},
	{"yarn:yarn.resourcemanager.nodemanager-graceful-decommission-timeout-secs", "86400"},
}

// releases is the subminors from one to before another.
type releases struct{ from, before release }

const noEnd release = 1 << 30

func (rs releases) has(r release) bool { return r >= rs.from && r < rs.before }

// fromTrack is a track, with its candidates, and all later ones.
func fromTrack(t track) []releases { return []releases{{t.at(candidate), noEnd}} }

// imageProperties are those that only some images have. An edge that no note gives is at the first dump that shows the change,
// and on other tracks at the subminor of the same day.
var imageProperties = []struct {
	on    []releases
	pairs []pair
}{
	{fromTrack(105), []pair{
		{"mapred:mapreduce.jobhistory.recovery.store.class", "org.apache.hadoop.mapreduce.v2.hs.HistoryServerLeveldbStateStoreService"},
		{"spark:spark.ui.port", "0"},
		{"yarn:yarn.nodemanager.address", "0.0.0.0:8026"},
	}},
	{[]releases{{track(105).at(candidate), track(201).at(candidate)}}, []pair{{"hive:hive.fetch.task.conversion", "none"}}},
	{fromTrack(200), []pair{{"hadoop-env:HADOOP_DATANODE_OPTS", "-Xmx512m"}}},
	{[]releases{{200_072, track(201).at(candidate)}, {201_020, noEnd}}, []pair{
		{"yarn:yarn.resourcemanager.decommissioning-nodes-watcher.decommission-if-no-shuffle-data", "true"},
	}},
	{fromTrack(202), []pair{
		{"capacity-scheduler:yarn.scheduler.capacity.resource-calculator", "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"},
		{"spark:spark.plugins.defaultList", "com.google.cloud.dataproc.DataprocSparkPlugin"},
		{"spark:spark.sql.optimizer.runtime.bloomFilter.join.pattern.enabled", "true"},
	}},
	{[]releases{{202_081, 203_000}, {203_029, noEnd}}, []pair{{"core:fs.gs.operation.move.enable", "true"}}},
}

var withMetricsListener = []releases{{105_062, 106_000}, {200_036, 200_107}, {track(201).at(candidate), 201_055}}

func isAmong(r release, all []releases) bool {
	return slices.ContainsFunc(all, func(rs releases) bool { return rs.has(r) })
}

var autoscalingProperties = []pair{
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

// addProperties adds the properties that the client did not set itself.
func addProperties(c *pb.Cluster, prefix string, pairs ...pair) {
	properties := software(c).GetProperties()
	for _, p := range pairs {
		if _, set := properties[prefix+p.key]; !set {
			properties[prefix+p.key] = p.value
		}
	}
}

const compareOwnProperties = "Keep the user's properties apart, and compare only those keys."

var propertyRules = clusterList{
	{
		Info: rule.Info{
			ID: "dataproc.cluster.default-properties", Fields: []string{propertiesField}, Expected: true,
			Does:   "Merges about 60 properties into the client's, worked out from the image and the sizes of the machines.",
			Advice: compareOwnProperties,
			Evidence: rule.Recorded(connector+"ad25e7bc", gcpdiag+"549e1367", rapidsDumps, custodianDumps, spawnerDump, stateOf2019, dumpOf2020).
				Documented("what image 1.5 added, and the executor on n1-highmem-4", releaseNotes).
				Inferred("other images and machines", "the dumps are of images 1.3 to 2.2, on standard and highmem machines of up to 32 cores"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			properties := make(map[string]string, 64+len(software(c).GetProperties()))
			maps.Copy(properties, software(c).GetProperties())
			software(c).Properties = properties
			addProperties(c, "", commonProperties...)
			addProperties(c, "", masterProperties(c)...)
			addProperties(c, "", workerProperties(c)...)
			r := resolvedImage(c).release()
			for _, set := range imageProperties {
				if isAmong(r, set.on) {
					addProperties(c, "", set.pairs...)
				}
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.metrics-listener", Fields: []string{propertiesField}, Expected: true,
			Does:   "Sets spark.extraListeners to Dataproc's own listener, on the images from 2022-04 to 2024-05.",
			Advice: compareOwnProperties,
			Evidence: rule.Recorded(gcpdiag+"0967c87b", rapidsDumps, custodianDumps).
				Documented("the first images, and the property that turns it off", releaseNotes).
				Inferred("the last images", "it is there on 2.1.20 and gone on 2.0.107"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			off := property(c, "dataproc:dataproc.performance.metrics.listener.enabled") == "false"
			if !off && isAmong(resolvedImage(c).release(), withMetricsListener) {
				addProperties(c, "", pair{"spark:spark.extraListeners", "com.google.cloud.spark.performance.DataprocMetricsListener"})
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.presto-properties", Fields: []string{propertiesField}, Expected: true,
			Does:   "Adds three sizes of memory for the PRESTO component.",
			Advice: compareOwnProperties,
			Evidence: rule.Recorded(spawnerDump, stateOf2019).
				Inferred("the shares of memory", "they fit the two dumps, of images 1.3 and 1.4"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if slices.Contains(software(c).GetOptionalComponents(), pb.Component_PRESTO) {
				addProperties(c, "", prestoProperties(taskMachine(c))...)
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.hbase-properties", Fields: []string{propertiesField}, Expected: true,
			Does:   "Adds a heap size for the HBASE component.",
			Advice: compareOwnProperties,
			Evidence: rule.Recorded("rodglins/-Twitter-Data-Analysis@24a4decf:trend_topics_python_hbase/Flume_Hbase/readme.txt").
				Inferred("other machines", "in the one dump the heap is what YARN gets of a worker"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			if slices.Contains(software(c).GetOptionalComponents(), pb.Component_HBASE) {
				node := taskMachine(c)
				perCore, _ := memoryPerCore(trackOf(c), node)
				addProperties(c, "", pair{"hbase-env:HBASE_HEAPSIZE", megabytes(perCore * node.Cores)})
			}
		},
	},
	{
		Info: rule.Info{
			ID: "dataproc.cluster.autoscaling-properties", Fields: []string{propertiesField}, Expected: true,
			Does:     "Adds 11 retry and decommissioning properties to a cluster that is created with an autoscaling policy.",
			Advice:   compareOwnProperties,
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
			Advice:   compareOwnProperties,
			Evidence: rule.Recorded(connector + "163be4e5"),
		},
		Apply: func(_ facts, c *pb.Cluster) {
			for _, name := range flexibleTypes(config(c).GetSecondaryWorkerConfig()) {
				m := machine.Parse(name)
				addProperties(c, "secondary_worker:"+m.Name+":", nodeProperties(trackOf(c), m, ceilDiv(m.MemoryMB*85, 100*m.Cores)*m.Cores)...)
			}
		},
	},
}

// keptOff refuses the cluster properties that are turned on.
func keptOff(keys ...string) constraint.Test {
	return constraint.EachKey(constraint.Satisfies("not be true", func(s constraint.Site, key jsontree.Value) bool {
		return !slices.Contains(keys, key.Text) || s.Get("softwareConfig.properties").Get(key.Text).Text != "true"
	}))
}

var nodeLabelConstraints = constraint.Group{
	Info: rule.Info{
		ID: "dataproc.cluster.autoscaling-node-labels", Since: 2019_07,
		Does:     "Refuses YARN's node labels, and dataproc:am.primary_only which uses them, on a new cluster with autoscaling.",
		Advice:   "Drop the property, or the policy.",
		Evidence: rule.Documented(releaseNotes + " of 2019-04-29 and 2019-06-20").OurWording(),
	},
	Rows: []constraint.Row{{
		Field: "ClusterConfig.softwareConfig.properties", Must: keptOff("yarn:yarn.node-labels.enabled", "dataproc:am.primary_only"),
		When: constraint.All(constraint.Set("autoscalingConfig.policyUri"), onCreate), Since: 2019_07,
	}},
}
