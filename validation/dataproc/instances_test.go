package dataproc

import (
	"regexp"
	"strings"
	"testing"
)

func TestInstanceNames(t *testing.T) {
	create(t, cases{
		"standard": {Rule: instanceNames.ID, Sent: withConfig(`"workerConfig": {"instanceNames": ["mine"]}`), Want: want{
			"config.masterConfig.instanceNames": `["c-m"]`, "config.workerConfig.instanceNames": `["c-w-0", "c-w-1"]`,
			"config.workerConfig.managedGroupConfig": "",
		}},
		"three masters": {Rule: instanceNames.ID, Sent: withConfig(`"masterConfig": {"numInstances": 3}`), Want: want{
			"config.masterConfig.instanceNames": `["c-m-0", "c-m-1", "c-m-2"]`,
		}},
		"multi-tenant": {Rule: instanceNames.ID, Sent: multiTenant, Want: want{"config.masterConfig.instanceReferences[0].instanceName": `"c-m"`}},
		"flexible": {Rule: instanceNames.ID, Sent: flexibleSecondaries, Want: want{
			"config.secondaryWorkerConfig.instanceFlexibilityPolicy.instanceSelectionResults": `[{"machineType": "n4-standard-2", "vmCount": 1}]`,
		}},
	})
}

func TestSecondaryWorkersAreInAManagedGroup(t *testing.T) {
	group := created(t, withConfig(`"secondaryWorkerConfig": {"numInstances": 2}`)).GetConfig().GetSecondaryWorkerConfig()
	for pattern, got := range map[string]string{
		`^c-sw-\w{4} c-sw-\w{4}$`: strings.Join(group.GetInstanceNames(), " "),
		`^projects/p/regions/us-central1/instanceGroupManagers/dataproc-goog-reserved-auto-secondary-\w{13}$`: group.
			GetManagedGroupConfig().GetInstanceGroupManagerUri(),
	} {
		if !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("%q does not match %s", got, pattern)
		}
	}
}
