package gke

import (
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestWhatAutopilotRefuses(t *testing.T) {
	const id = "gke.autopilot.refusals"
	refused, standard := cases{}, cases{}
	for members, message := range map[string]string{
		`"addonsConfig": {"httpLoadBalancing": {"disabled": true}}`:                                                        `{"http-load-balancing"} are required`,
		`"addonsConfig": {"horizontalPodAutoscaling": {"disabled": true}}`:                                                 `{"horizontal-pod-autoscaling"} are required`,
		`"addonsConfig": {"gcePersistentDiskCsiDriverConfig": {"enabled": false}}`:                                         `{"gce-persistent-disk-csi-driver"} are required`,
		`"addonsConfig": {"dnsCacheConfig": {}}`:                                                                           `{"dns-cache"} are required`,
		`"addonsConfig": {"cloudRunConfig": {}}`:                                                                           `{"cloud-run"} are not supported`,
		`"verticalPodAutoscaling": {"enabled": false}`:                                                                     "require vertical pod autoscaler",
		`"monitoringConfig": {"componentConfig": {}}`:                                                                      "must have monitoring enabled",
		`"loggingConfig": {"componentConfig": {}}`:                                                                         "must have logging enabled",
		`"monitoringConfig": {"managedPrometheusConfig": {}}`:                                                              "Prometheus cannot be disabled",
		`"nodePoolDefaults": {"nodeConfigDefaults": {"nodeKubeletConfig": {"insecureKubeletReadonlyPortEnabled": false}}}`: "not allowed",
	} {
		refused[members] = ruletest.Case{Rule: id, Sent: autopilotWith(members), Refusal: message}
		standard["standard "+members] = ruletest.Case{Sent: cluster(members), Want: want{"autopilot.enabled": ""}}
	}
	refused["another pod limit"] = ruletest.Case{
		Rule: id, Sent: autopilotWith(`"nodePools": [{"name": "p", "maxPodsConstraint": {"maxPodsPerNode": 110}}]`), Refusal: "should be 32",
	}
	ruletest.Run(t, createIn(region), refused)
	ruletest.Run(t, createIn(region), standard)
	ruletest.Run(t, createIn(zone), cases{"zonal": {Rule: id, Sent: autopilotWith(`"description": "d"`), Refusal: "must be regional"}})

	ruletest.Run(t, updateAutopilot(t, `"description": "d"`), cases{
		"no vertical autoscaling": {Rule: id, Sent: `{"desiredVerticalPodAutoscaling": {}}`, Refusal: "require vertical pod autoscaler"},
		"no ingress":              {Rule: id, Sent: `{"desiredAddonsConfig": {"httpLoadBalancing": {"disabled": true}}}`, Refusal: "http-load-balancing"},
		"no Filestore": {
			Sent: `{"desiredAddonsConfig": {"gcpFilestoreCsiDriverConfig": {}}}`, Want: want{"addonsConfig.gcpFilestoreCsiDriverConfig": `{}`},
		},
	})
}
