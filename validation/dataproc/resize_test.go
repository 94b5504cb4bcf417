package dataproc

import (
	"math"
	"slices"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestUpdateSizes(t *testing.T) {
	const id, primaries, others = "dataproc.cluster.resize", "config.worker_config.num_instances", "config.secondary_worker_config.num_instances"
	three := withConfig(`"workerConfig": {"numInstances": 3}, "secondaryWorkerConfig": {"numInstances": 1}`)
	updateOf(t, inZone(`"workerConfig": {"machineTypeUri": "e2-medium"}`), primaries+" "+others, cases{
		"both groups": {Rule: instanceNames.ID, Sent: three, Want: want{
			"config.workerConfig.instanceNames": `["c-w-0", "c-w-1", "c-w-2"]`, propertiesField + `["mapred:mapreduce.job.maps"]`: `"9"`,
			"config.secondaryWorkerConfig.machineTypeUri": machineURL("e2-medium"), "config.secondaryWorkerConfig.isPreemptible": "true",
		}},
		"no count": {Rule: id, Refusal: "would have 0", Missing: workersField},
	})
	updateOf(t, singleNode, primaries, cases{
		"single node": {Rule: id, Sent: three, Refusal: "Adding workers to a single node cluster is unsupported"},
	})
	updateOf(t, three, others, cases{
		"secondaries to zero": {Rule: "dataproc.cluster.secondaries-to-zero", Want: want{"config.secondaryWorkerConfig": ""}},
		"negative":            {Rule: id, Sent: withConfig(`"secondaryWorkerConfig": {"numInstances": -1}`), Refusal: "but is -1"},
	})
}

func TestResize(t *testing.T) {
	f := today()
	f.Cluster = created(t, withConfig(`"workerConfig": {"numInstances": 3}`))
	group := f.Cluster.GetConfig().GetWorkerConfig()
	ruletest.Refused(t, book.Resize(f, group, 2, []string{"c-w-7"}), repairs.ID, "'c-w-7' is not in the group")
	ruletest.Refused(t, book.Resize(f, group, 0, group.GetInstanceNames()), groupSizes.ID, "at least 2 primary workers")
	if err := book.Resize(f, group, 2, []string{"c-w-1"}); err != nil || !slices.Equal(group.GetInstanceNames(), []string{"c-w-0", "c-w-2"}) {
		t.Errorf("without c-w-1 the group has %v, %v", group.GetInstanceNames(), err)
	}
}

func TestAnUpdateSurvivesAnyStoredSize(t *testing.T) {
	for size, wanted := range map[int32]int{-1: 0, math.MaxInt32: maxInstances} {
		f := today()
		f.Cluster = created(t, withConfig(""))
		f.Cluster.Config.WorkerConfig.NumInstances = size
		updated, err := book.UpdateCluster(f, nil, []string{"labels"})
		if got := len(updated.GetConfig().GetWorkerConfig().GetInstanceNames()); err != nil || got != wanted {
			t.Errorf("a group of %d has %d names, %v; want %d", size, got, err, wanted)
		}
	}
}
