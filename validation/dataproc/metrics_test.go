package dataproc

import "testing"

func TestMetricsAddUpTheWorkers(t *testing.T) {
	yarn := book.Metrics(created(t, withConfig(`"workerConfig": {"numInstances": 3, "machineTypeUri": "n1-standard-4"}`))).GetYarnMetrics()
	for key, wanted := range map[string]int64{"yarn-nodes-active": 3, "yarn-vcores-total": 3 * 4, "yarn-memory-mb-total": 3 * 12624} {
		if yarn[key] != wanted {
			t.Errorf("%s is %d, want %d", key, yarn[key], wanted)
		}
	}
}
