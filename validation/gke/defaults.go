package gke

import (
	"github.com/emulator/emulator/internal/explain/rule"
)

const scopePrefix = "https://www.googleapis.com/auth/"

const (
	sixScopes = `["` + scopePrefix + `devstorage.read_only", "` + scopePrefix + `logging.write", "` + scopePrefix + `monitoring", "` +
		scopePrefix + `service.management.readonly", "` + scopePrefix + `servicecontrol", "` + scopePrefix + `trace.append"]`
	broadScopes = `["` + scopePrefix + `userinfo.email", "` + scopePrefix + `cloud-platform"]`
	managed     = `{"autoRepair": true, "autoUpgrade": true}`
	enabled     = `{"enabled": true}`
	disabled    = `{"disabled": true}`
)

const (
	nodeDefaults = "nodePoolDefaults.nodeConfigDefaults."
	readOnlyPort = "nodeKubeletConfig.insecureKubeletReadonlyPortEnabled"
)

const treatAsComputed = "Treat these fields as computed when the user did not set them."

var defaultRules = clusterList{
	clusterDefaults(rule.Info{
		ID:       "gke.cluster.default-addons",
		Does:     "Lists the dashboard and network policy add-ons as off, and turns on the disk driver and, since 2026, the DNS cache.",
		Advice:   treatAsComputed,
		Evidence: rule.Recorded(connector + "64d3ef8cf5"),
	}, nil,
		row{path: "addonsConfig.kubernetesDashboard", json: disabled},
		row{path: "addonsConfig.networkPolicyConfig", json: disabled},
		row{path: "addonsConfig.gcePersistentDiskCsiDriverConfig", json: enabled},
		row{path: "addonsConfig.dnsCacheConfig", json: enabled, since: 2026_02, minor: 34},
		row{path: "addonsConfig.nodeReadinessConfig", json: `{}`, since: 2026_05, minor: 35},
	),
	clusterDefaults(rule.Info{
		ID:       "gke.cluster.default-security",
		Does:     "Fills in shielded nodes, security posture, anonymous authentication, RBAC bindings and an unencrypted database.",
		Advice:   treatAsComputed,
		Evidence: rule.Recorded(connector + "64d3ef8cf5 and earlier logs"),
	}, nil,
		row{path: "shieldedNodes", json: enabled},
		row{path: "securityPostureConfig.mode", json: `"BASIC"`, since: 2023_06},
		row{path: "securityPostureConfig.vulnerabilityMode", json: `"VULNERABILITY_MODE_UNSPECIFIED"`, since: 2023_06},
		row{path: "protectConfig.workloadConfig.auditMode", json: `"BASIC"`, since: 2023_06},
		row{path: "protectConfig.workloadVulnerabilityMode", json: `"WORKLOAD_VULNERABILITY_MODE_UNSPECIFIED"`, since: 2023_06},
		row{path: "anonymousAuthenticationConfig.mode", json: `"LIMITED"`, since: 2026_04, minor: 35},
		row{path: "anonymousAuthenticationConfig.mode", json: `"ENABLED"`, since: 2025_06},
		row{path: "rbacBindingConfig.enableInsecureBindingSystemAuthenticated", json: `true`, since: 2024_08},
		row{path: "rbacBindingConfig.enableInsecureBindingSystemUnauthenticated", json: `true`, since: 2024_08},
		row{path: "databaseEncryption.state", json: `"DECRYPTED"`},
		row{path: "masterAuth.clientCertificateConfig", json: `{}`, since: 2024_08},
	),
	clusterDefaults(rule.Info{
		ID: "gke.cluster.default-node-settings",
		Does: "Fills in what new nodes inherit: 110 pods, the default logging variant and, since late 2024, " +
			"the kubelet's read-only port.",
		Advice:   treatAsComputed,
		Evidence: rule.Recorded(connector + "64d3ef8cf5 and @d76ebd4a; " + provider + "#19225"),
	}, nil,
		row{path: nodeDefaults + "loggingConfig.variantConfig.variant", json: `"DEFAULT"`},
		row{path: nodeDefaults + readOnlyPort, json: `false`, since: 2024_10, minor: 32},
		row{path: nodeDefaults + readOnlyPort, json: `true`, since: 2024_10},
		row{path: "nodePoolAutoConfig." + readOnlyPort, json: `false`, since: 2025_06, minor: 32},
	),
	clusterDefaults(rule.Info{
		ID:       "gke.cluster.default-blocks",
		Does:     "Returns blocks that nobody sent, some of them empty, and more of them as the years go by.",
		Advice:   "Treat an empty block as unset, and new blocks as computed.",
		Evidence: rule.Recorded(connector + "64d3ef8cf5; " + provider + "#20314"),
	}, nil,
		row{path: "legacyAbac", json: `{}`},
		row{path: "autopilot", json: `{}`},
		row{path: "master", json: `{}`},
		row{path: "notificationConfig.pubsub", json: `{}`},
		row{path: "networkConfig.serviceExternalIpsConfig", json: `{}`},
		row{path: "networkConfig.defaultSnatStatus", json: `{}`},
		row{path: "userManagedKeysConfig", json: `{}`, since: 2025_06},
		row{path: "podAutoscaling.hpaProfile", json: `"PERFORMANCE"`, since: 2025_09, minor: 33},
		row{path: "podAutoscaling.hpaProfile", json: `"HPA_PROFILE_UNSPECIFIED"`, since: 2025_06},
		row{path: "controlPlaneEgress.mode", json: `"VIA_CONTROL_PLANE"`, since: 2026_04},
		row{path: "nodeCreationConfig.nodeCreationMode", json: `"VIA_KUBELET"`, since: 2026_05, minor: 35},
	),
}
