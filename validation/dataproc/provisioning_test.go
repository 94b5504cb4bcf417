package dataproc

import (
	"testing"
)

func TestPreemptibility(t *testing.T) {
	const id, group = "dataproc.group.preemptibility", "config.secondaryWorkerConfig."
	create(t, cases{
		"plain secondaries": {Rule: "dataproc.group.startup", Sent: withConfig(`"secondaryWorkerConfig": {"numInstances": 1}`), Want: want{
			group + "preemptibility": `"PREEMPTIBLE"`, group + "isPreemptible": "true",
			group + "startupConfig":              `{"requiredRegistrationFraction": 0.0001}`,
			"config.workerConfig.preemptibility": `"NON_PREEMPTIBLE"`, "config.workerConfig.startupConfig": "",
		}},
		"flexible secondaries": {Rule: id, Sent: flexibleSecondaries, Want: want{
			group + "preemptibility": `"SPOT"`, group + "machineTypeUri": "", group + "startupConfig": "",
		}},
		"multi-tenant": {Rule: "dataproc.group.startup", Sent: multiTenant, Want: want{
			"config.masterConfig.startupConfig.requiredRegistrationFraction": "1",
		}},
		"spot primaries": {Rule: id, Sent: withConfig(`"workerConfig": {"preemptibility": "SPOT"}`), Refusal: "Only secondary workers"},
	})
}
