package gke

import (
	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// A name may follow its service's host, since we do not know that Google refuses that.
const (
	projectPattern = `(.*/)?projects/[^/]+`
	secretPattern  = projectPattern + `(/locations/[^/]+)?/secrets/[^/]+`
	keyPattern     = projectPattern + `/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+`
)

var (
	secretVersion = named("projects/*/secrets/*/versions/*", secretPattern+`/versions/[^/]+`)
	anySecret     = named("projects/*/secrets/*", secretPattern+`(/versions/[^/]+)?`)
	cryptoKey     = named("projects/*/locations/*/keyRings/*/cryptoKeys/*", keyPattern+`(/cryptoKeyVersions/[^/]+)?`)
	keyVersion    = named("projects/*/locations/*/keyRings/*/cryptoKeys/*/cryptoKeyVersions/*", keyPattern+`/cryptoKeyVersions/[^/]+`)
	caPool        = named("projects/*/locations/*/caPools/*", projectPattern+`/locations/[^/]+/caPools/[^/]+`)
)

// named is constraint.Matches with a form that is easier to read than its pattern.
func named(form, pattern string) constraint.Test {
	syntax := lazy.Regexp("^(?:" + pattern + ")$")
	return constraint.Satisfies("have the form "+form, func(_ constraint.Site, v jsontree.Value) bool { return syntax().MatchString(v.Text) })
}

var nameFormats = constraint.Group{
	Info: rule.Info{
		ID:       "gke.references.format",
		Does:     "Refuses a key, CA pool, secret, topic, policy or storage pool that is not given by its full resource name.",
		Advice:   "Send the name that starts with projects/, which is the id in Terraform.",
		Evidence: rule.Documented(reference, betaReference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "NodeConfig.bootDiskKmsKey", Must: cryptoKey},
		{Field: "AutoprovisioningNodePoolDefaults.bootDiskKmsKey", Must: cryptoKey},
		{Field: "DatabaseEncryption.keyName", Must: cryptoKey, Evidence: inGcloudHelp},
		{Field: "UserManagedKeysConfig.controlPlaneDiskEncryptionKey", Must: cryptoKey},
		{Field: "UserManagedKeysConfig.gkeopsEtcdBackupEncryptionKey", Must: cryptoKey},
		{Field: "UserManagedKeysConfig.serviceAccountSigningKeys", Must: constraint.Each(keyVersion)},
		{Field: "UserManagedKeysConfig.serviceAccountVerificationKeys", Must: constraint.Each(keyVersion)},
		{Field: "UserManagedKeysConfig.aggregationCa", Must: caPool},
		{Field: "UserManagedKeysConfig.clusterCa", Must: caPool},
		{Field: "UserManagedKeysConfig.etcdApiCa", Must: caPool},
		{Field: "UserManagedKeysConfig.etcdPeerCa", Must: caPool},
		{Field: "WizSensorConfig.apiKeySecretUri", Must: anySecret},
		{Field: "WizSensorConfig.proxySecretUri", Must: anySecret},
		{Field: "WizSensorConfig.registrySecretUri", Must: anySecret},
		{Field: "PubSub.topic", Must: named("projects/*/topics/*", projectPattern+`/topics/[^/]+`)},
		{Field: "PolicyBinding.name", Must: named("projects/*/platforms/gke/policies/*", projectPattern+`/platforms/gke/policies/[^/]+`)},
		{
			Field: "NodeConfig.storagePools", Evidence: inGcloudHelp,
			Must: constraint.Each(named("projects/*/zones/*/storagePools/*", projectPattern+`/zones/[^/]+/storagePools/[^/]+`)),
		},
	},
}
