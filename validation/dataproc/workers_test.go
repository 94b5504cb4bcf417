package dataproc

import "testing"

var singleNode = withConfig(`"softwareConfig": {"properties": {"dataproc:dataproc.allow.zero.workers": "true"}},
	"workerConfig": {"machineTypeUri": "n2-standard-2"}`)

func TestGroupSizes(t *testing.T) {
	create(t, cases{
		"zero counts as unset": {
			Rule: "dataproc.cluster.default-size", Sent: withConfig(`"workerConfig": {"numInstances": 0}`),
			Want: want{mastersField: "1", workersField: "2"},
		},
		"single node by property": {Rule: "dataproc.cluster.single-node", Sent: singleNode, Want: want{"config.workerConfig": ""}},
		"single node by type": {
			Sent: withConfig(`"clusterType": "SINGLE_NODE"`), Want: want{workersField: "", "config.clusterType": `"SINGLE_NODE"`},
		},
		"zero scale keeps its secondaries": {
			Sent: withConfig(`"clusterType": "ZERO_SCALE", "secondaryWorkerConfig": {"numInstances": 2}`),
			Want: want{workersField: "", secondariesField: "2"},
		},
		"three masters on one node": {
			Rule: groupSizes.ID, Sent: withConfig(`"clusterType": "SINGLE_NODE", "masterConfig": {"numInstances": 3}`), Refusal: "one master",
		},
		"two masters": {Rule: groupSizes.ID, Sent: withConfig(`"masterConfig": {"numInstances": 2}`), Refusal: "1 or 3 masters"},
		"one worker":  {Rule: groupSizes.ID, Sent: withConfig(`"workerConfig": {"numInstances": 1}`), Refusal: "at least 2"},
		"secondaries on one node": {
			Rule: groupSizes.ID, Sent: withConfig(`"clusterType": "SINGLE_NODE", "secondaryWorkerConfig": {"numInstances": 1}`),
			Refusal: "no secondary",
		},
		"the largest number": {Rule: groupSizes.ID, Sent: withConfig(`"workerConfig": {"numInstances": 2147483647}`), Refusal: "limit of 10000"},
	})
}

func TestAnEmptySecondaryGroup(t *testing.T) {
	const size = "config.secondaryWorkerConfig.diskConfig.bootDiskSizeGb"
	sent := withConfig(`"secondaryWorkerConfig": {"diskConfig": {"bootDiskSizeGb": 50}}`)
	create(t, cases{
		"2019-01":       {Rule: emptySecondaries.ID, AsOf: 2019_01, Sent: sent, Want: want{"config.secondaryWorkerConfig": ""}},
		"nothing in it": {Rule: emptySecondaries.ID, Sent: withConfig(`"secondaryWorkerConfig": {}`), Want: want{"config.secondaryWorkerConfig": ""}},
		"today":         {Sent: sent, Want: want{size: "50"}},
	})
}
