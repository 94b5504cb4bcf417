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

var defaultRules = clusterList{
	clusterDefaults(rule.Info{
		ID:     "gke.cluster.default-addons",
		Does:   "Lists the dashboard and network policy add-ons as off, and turns on the disk driver from 1.18 and the DNS cache from 1.34.1.",
		Advice: treatAsComputed,
		Evidence: rule.Recorded(connector+"64d3ef8cf5").Recorded("the disk driver's version", diagDump+"871b253f2").
			Documented("the DNS cache's version", gkeDocs+"how-to/nodelocal-dns-cache"),
	}, nil,
		row{path: "addonsConfig.kubernetesDashboard", json: disabled},
		row{path: "addonsConfig.networkPolicyConfig", json: disabled},
		row{path: "addonsConfig.gcePersistentDiskCsiDriverConfig", json: enabled, from: "1.18"},
		row{path: "addonsConfig.dnsCacheConfig", json: enabled, from: "1.34.1-gke.3720000"},
		row{path: "addonsConfig.nodeReadinessConfig", json: `{}`, from: "1.35", since: 2026_05},
	),
	clusterDefaults(rule.Info{
		ID:     "gke.cluster.default-security",
		Does:   "Fills in shielded nodes, security posture, anonymous authentication, RBAC bindings and an unencrypted database.",
		Advice: treatAsComputed,
		Evidence: rule.Recorded(connector+"64d3ef8cf5").Recorded("shielded nodes from 1.18", diagDump+"871b253f2").
			Documented("anonymous authentication's version", gkeDocs+"how-to/hardening-your-cluster").
			Inferred("security posture from 1.27", "no dump of an older version has it on"),
	}, nil,
		row{path: "shieldedNodes", json: enabled, from: "1.18"},
		row{path: "shieldedNodes", json: `{}`, since: 2021_02},
		row{path: "securityPostureConfig.mode", json: `"BASIC"`, from: "1.27", since: 2023_06},
		row{path: "securityPostureConfig.vulnerabilityMode", json: `"VULNERABILITY_MODE_UNSPECIFIED"`, since: 2023_06},
		row{path: "protectConfig.workloadConfig.auditMode", json: `"BASIC"`, from: "1.27", since: 2023_06},
		row{path: "protectConfig.workloadVulnerabilityMode", json: `"WORKLOAD_VULNERABILITY_MODE_UNSPECIFIED"`, since: 2023_06},
		row{path: "anonymousAuthenticationConfig.mode", json: `"LIMITED"`, from: "1.35.0-gke.1171000"},
		row{path: "anonymousAuthenticationConfig.mode", json: `"ENABLED"`, since: 2025_06},
		row{path: "rbacBindingConfig.enableInsecureBindingSystemAuthenticated", json: `true`, since: 2024_08},
		row{path: "rbacBindingConfig.enableInsecureBindingSystemUnauthenticated", json: `true`, since: 2024_08},
		row{path: "databaseEncryption.state", json: `"DECRYPTED"`},
		row{path: "masterAuth.clientCertificateConfig", json: `{}`, since: 2024_08},
	),
	clusterDefaults(rule.Info{
		ID: "gke.cluster.default-node-settings",
		Does: "Fills in what new nodes inherit: the default logging variant and, since late 2024, " +
			"the kubelet's read-only port, which is closed from 1.32.",
		Advice: treatAsComputed,
		Evidence: rule.Recorded(connector+"64d3ef8cf5", connector+"d76ebd4a").Reported("the port's month", provider+"#19225").
			Recorded("the empty blocks of 2021 to 2023", diagDump+"91eeaa4a5", diagDump+"bfbc8f3c1", module+"@2f5a2769f"),
	}, nil,
		row{path: nodeDefaults + "loggingConfig.variantConfig.variant", json: `"DEFAULT"`, since: 2022_11},
		row{path: "nodePoolDefaults.nodeConfigDefaults", json: `{}`, since: 2021_11},
		row{path: nodeDefaults + readOnlyPort, json: `false`, from: "1.32"},
		row{path: nodeDefaults + readOnlyPort, json: `true`, since: 2024_10},
		row{path: "nodePoolAutoConfig." + readOnlyPort, json: `false`, from: "1.32"},
		row{path: "nodePoolAutoConfig", json: `{}`, since: 2022_03, until: 2024_04},
	),
	clusterDefaults(rule.Info{
		ID:     "gke.cluster.default-blocks",
		Does:   "Returns blocks that nobody sent, some of them empty, and more of them as the years go by.",
		Advice: "Treat an empty block as unset, and new blocks as computed.",
		Evidence: rule.Recorded(connector+"64d3ef8cf5").Reported("userManagedKeysConfig", provider+"#20314").
			Inferred("that hpaProfile began by 2025-04", "a public dump of that month has it; its address is not known"),
	}, nil,
		row{path: "legacyAbac", json: `{}`},
		row{path: "autopilot", json: `{}`},
		row{path: "master", json: `{}`},
		row{path: "notificationConfig.pubsub", json: `{}`},
		row{path: "networkConfig.serviceExternalIpsConfig", json: `{}`},
		row{path: "networkConfig.defaultSnatStatus", json: `{}`},
		row{path: "userManagedKeysConfig", json: `{}`, since: 2025_06},
		row{path: "podAutoscaling.hpaProfile", json: `"PERFORMANCE"`, from: "1.33", since: 2025_09},
		row{path: "podAutoscaling.hpaProfile", json: `"HPA_PROFILE_UNSPECIFIED"`, since: 2025_04},
		row{path: "controlPlaneEgress.mode", json: `"VIA_CONTROL_PLANE"`, since: 2026_04},
		row{path: "nodeCreationConfig.nodeCreationMode", json: `"VIA_KUBELET"`, from: "1.35", since: 2026_05},
	),
}
