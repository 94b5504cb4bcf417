package fault

import (
	"fmt"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
)

// presets are failures that Google really gives, in its words. Each picks only
// the calls that can fail in that way.
var presets = map[string]func(call *api.Call, project string) (Fault, bool){
	// ankurchavda/streamify#5; GoogleCloudPlatform/cloud-ops-sandbox#44
	"quota": func(call *api.Call, project string) (Fault, bool) {
		if call.API.Name == "dataproc" {
			return Fault{Error: &Status{"INVALID_ARGUMENT", "Insufficient 'CPUS' quota. Requested 12.0, available 8.0."}}, makesMachines(call)
		}
		return Fault{Error: &Status{"PERMISSION_DENIED", `Insufficient regional quota to satisfy request: resource "CPUS": ` +
			"request requires '12.0' and is short '4.0'. project has a quota of '8.0' with '8.0' available. " +
			"View and manage quotas at https://console.cloud.google.com/iam-admin/quotas?usage=USED&project=" + project + "."}}, makesMachines(call)
	},
	// mozilla/telemetry-airflow#916; hashicorp/terraform-provider-google#10121
	"zone-out-of-capacity": func(call *api.Call, project string) (Fault, bool) {
		message := fmt.Sprintf("The zone 'projects/%s/zones/%s' does not have enough resources available to fulfill the request.  "+
			"'(resource type:compute)'.", project, someZone(call))
		if call.API.Name == "container" {
			message = "Google Compute Engine: Not all instances running in IGM after 1m6s. Expected 1, running 0, transitioning 1. " +
				"Current errors: [GCE_STOCKOUT]: Instance 'instance' creation failed: " + message
		}
		return Fault{FailOperation: &Status{"UNAVAILABLE", message}}, makesMachines(call)
	},
	// GoogleCloudDataproc/initialization-actions#710
	"failed-init-action": func(call *api.Call, _ string) (Fault, bool) {
		if call.API.Name != "dataproc" || call.Method != "CreateCluster" {
			return Fault{}, false
		}
		script := "gs://bucket/init.sh"
		if actions := call.Sent.At("cluster.config.initializationActions").Items; len(actions) > 0 {
			script = actions[0].Get("executableFile").Text
		}
		return Fault{FailOperation: &Status{"INVALID_ARGUMENT", fmt.Sprintf("Initialization action failed. Failed action '%s', see output in: "+
			"gs://staging-bucket/google-cloud-dataproc-metainfo/%s-m/dataproc-initialization-script-0_output", script, names.Last(call.Resource()))}}, true
	},
	"unavailable": func(*api.Call, string) (Fault, bool) { return Fault{Error: &Status{Code: "UNAVAILABLE"}}, true },
}

func makesMachines(call *api.Call) bool {
	return call.Method == "CreateCluster" || call.Method == "CreateNodePool"
}

func someZone(call *api.Call) string {
	location := names.Segment(call.Target, "regions") + names.Segment(call.Target, "locations") + names.Segment(call.Target, "zones")
	if geography.IsZone(location) {
		return location
	}
	return geography.Zones(location)[0]
}
