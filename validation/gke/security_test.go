package gke

import (
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestSecurity(t *testing.T) {
	const encrypted = `"databaseEncryption": {"state": "ENCRYPTED", "keyName": "k"}`
	ruletest.Run(t, createIn(zone), cases{
		"basic auth": {
			Rule: "gke.cluster.basic-auth", Sent: cluster(`"masterAuth": {"username": "admin"}`), Refusal: "Basic authentication was removed",
		},
		"renamed": {
			Rule: "gke.cluster.encryption-state", Sent: cluster(encrypted),
			Want: want{"databaseEncryption.state": `"ALL_OBJECTS_ENCRYPTION_ENABLED"`},
		},
		"kept in 2025": {AsOf: 2025_08, Sent: cluster(encrypted), Want: want{"databaseEncryption.state": `"ENCRYPTED"`}},
		"no key": {
			Rule: "gke.cluster.encryption-keys", Sent: cluster(`"databaseEncryption": {"state": "ENCRYPTED"}`), Refusal: "key_name",
			Missing: "databaseEncryption.keyName",
		},
		"pool": {Rule: "gke.cluster.workload-identity", Sent: cluster(`"workloadIdentityConfig": {"workloadPool": "p.svc.id.goog"}`), Want: want{
			"workloadIdentityConfig.identityNamespace": `"p.svc.id.goog"`,
			"nodeConfig.workloadMetadataConfig":        `{"mode": "GKE_METADATA", "nodeMetadata": "GKE_METADATA_SERVER"}`,
		}},
		"a foreign pool": {
			Rule: "gke.cluster.workload-identity", Sent: cluster(`"workloadIdentityConfig": {"workloadPool": "p"}`), Refusal: "must be named",
		},
	})
	ruletest.Run(t, change(t, encrypted, book.Update), cases{
		"decrypted": {Rule: "gke.cluster.encryption-keys", Sent: `{"desiredDatabaseEncryption": {"state": "DECRYPTED"}}`, Want: want{
			"databaseEncryption": `{"state": "DECRYPTED", "currentState": "CURRENT_STATE_DECRYPTED", "decryptionKeys": ["k"]}`,
		}},
		"old pools stay as they are": {
			Sent: `{"desiredWorkloadIdentityConfig": {"workloadPool": "p.svc.id.goog"}}`, Want: want{"nodeConfig.workloadMetadataConfig": ""},
		},
	})
}
