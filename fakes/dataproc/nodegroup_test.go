package dataproc_test

import (
	"strings"
	"testing"
)

const drivers, twoDrivers = clusterC + "/nodeGroups/drivers", `{"roles": ["DRIVER"], "nodeGroupConfig": {"numInstances": 2}}`

const withDrivers = `"auxiliaryNodeGroups": [{"nodeGroupId": "drivers", "nodeGroup": ` + twoDrivers + `}]`

func TestNodeGroups(t *testing.T) {
	e := startWithCluster(t, "")
	e.gone(drivers)
	first := e.poll(e.Do("POST", clusterC+"/nodeGroups?nodeGroupId=drivers", twoDrivers)).
		Has(want{"metadata.operationType": `"CREATE"`}).At("response.nodeGroupConfig.instanceNames[0]")
	if !strings.HasPrefix(first.Text, "c-np-") {
		t.Errorf("the first driver is %s", first)
	}
	e.Try("POST", clusterC+"/nodeGroups?nodeGroupId=drivers", twoDrivers).Refused(409, "Already exists")
	e.Do("POST", drivers+":resize", `{"size": 1}`)
	e.Get(clusterC).Has(want{"config.auxiliaryNodeGroups[0].nodeGroup.nodeGroupConfig.instanceNames": "[" + first.String() + "]"})
	e.Try("POST", drivers+":resize", `{"size": -1}`).Refused(400, "but is -1")
	e.Do("POST", clusterC+":stop", "{}")
	e.Try("POST", drivers+":resize", `{"size": 3}`).Refused(400, "in state STOPPED")
	e.Get(drivers).Has(want{"nodeGroupConfig.numInstances": "1"})
}
