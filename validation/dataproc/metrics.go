package dataproc

import (
	"strconv"

	pb "cloud.google.com/go/dataproc/v2/apiv1/dataprocpb"
)

// Metrics returns the figures of an idle cluster, which Google shows from some time after its creation.
func (rulebook) Metrics(c *pb.Cluster) *pb.ClusterMetrics {
	nodes := int64(yarnNodes(c))
	perNode := func(key string) int64 {
		n, _ := strconv.ParseInt(property(c, key), 10, 64)
		return n
	}
	memory, cores := nodes*perNode("yarn:yarn.nodemanager.resource.memory-mb"), nodes*perNode("yarn:yarn.nodemanager.resource.cpu-vcores")
	return &pb.ClusterMetrics{
		HdfsMetrics: map[string]int64{
			"dfs-blocks-default-replication-factor": 2, "dfs-blocks-missing": 0, "dfs-nodes-running": int64(max(1, workers(c))),
		},
		YarnMetrics: map[string]int64{
			"yarn-apps-pending": 0, "yarn-apps-running": 0, "yarn-nodes-active": nodes, "yarn-nodes-unhealthy": 0,
			"yarn-memory-mb-available": memory, "yarn-memory-mb-total": memory, "yarn-vcores-available": cores, "yarn-vcores-total": cores,
		},
	}
}
