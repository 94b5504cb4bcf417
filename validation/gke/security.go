package gke

import (
	"cmp"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

func workloadPool(c *pb.Cluster) string { return c.GetWorkloadIdentityConfig().GetWorkloadPool() }

var currentEncryption = map[pb.DatabaseEncryption_State]pb.DatabaseEncryption_CurrentState{
	pb.DatabaseEncryption_DECRYPTED:                      pb.DatabaseEncryption_CURRENT_STATE_DECRYPTED,
	pb.DatabaseEncryption_ENCRYPTED:                      pb.DatabaseEncryption_CURRENT_STATE_ENCRYPTED,
	pb.DatabaseEncryption_ALL_OBJECTS_ENCRYPTION_ENABLED: pb.DatabaseEncryption_CURRENT_STATE_ALL_OBJECTS_ENCRYPTION_ENABLED,
}

var securityRules = clusterList{
	{
		Info: rule.Info{
			ID: "gke.cluster.basic-auth", Fields: []string{"masterAuth"}, Since: 2021_06,
			Does:     "Refuses a user name or password from Kubernetes 1.19 on.",
			Advice:   "Send no basic authentication.",
			Evidence: rule.Reported("orlandothoeny/terraform-gcp-gke-infrastructure#1"),
		},
		Verify: func(f facts, c *pb.Cluster) error {
			basic := c.GetMasterAuth().GetUsername()+c.GetMasterAuth().GetPassword() != ""
			if basic && f.Touches("masterAuth") && minorOf(c.GetCurrentMasterVersion()) >= 19 {
				return apierror.Invalidf("Basic authentication was removed for GKE cluster versions >= 1.19. " +
					"The cluster cannot be created with basic authentication enabled.").
					At(field.FirstSet(c, "masterAuth.username", "masterAuth.password"))
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.workload-identity", Fields: []string{"workloadIdentityConfig"},
			Does: "Mirrors the workload pool into beta's identityNamespace and identityProvider, " +
				"and refuses any pool but PROJECT.svc.id.goog.",
			Advice:   "Send workloadPool only, and treat the beta fields as computed.",
			Evidence: rule.Recorded(connector + "b9cb90e11d; the refusal is documented in the reference" + ourWording),
		},
		Apply: func(f facts, c *pb.Cluster) {
			identity := c.GetWorkloadIdentityConfig()
			if identity == nil || !f.Touches("workloadIdentityConfig") {
				return
			}
			identity.WorkloadPool = cmp.Or(workloadPool(c), field.Get(identity, "identityNamespace").Text)
			if workloadPool(c) != "" {
				field.Set(identity, "identityNamespace", jsontree.Text(workloadPool(c)))
				field.Set(identity, "identityProvider", jsontree.Text(book.Issuer(f.Project, f.Location, c.GetName())))
			}
		},
		Verify: func(_ facts, c *pb.Cluster) error {
			if pool := workloadPool(c); pool != "" && !strings.HasSuffix(pool, ".id.goog") {
				return apierror.Invalidf("Workload pool %q must be named PROJECT.svc.id.goog.", pool).
					At("workloadIdentityConfig.workloadPool")
			}
			return nil
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.encryption-state", Fields: []string{"databaseEncryption.state"}, Since: 2026_04,
			Does:     "Renames ENCRYPTED to ALL_OBJECTS_ENCRYPTION_ENABLED from Kubernetes 1.35, on create and on update.",
			Advice:   "Treat the two states as equal.",
			Evidence: rule.Recorded(connector + "77cd53fe81; " + provider + "#27040"),
		},
		Apply: func(f facts, c *pb.Cluster) {
			encrypts := c.GetDatabaseEncryption().GetState() == pb.DatabaseEncryption_ENCRYPTED
			if encrypts && f.Touches("databaseEncryption") && minorOf(c.GetCurrentMasterVersion()) >= 35 {
				c.DatabaseEncryption.State = pb.DatabaseEncryption_ALL_OBJECTS_ENCRYPTION_ENABLED
			}
		},
	},
	{
		Info: rule.Info{
			ID: "gke.cluster.encryption-keys", Fields: []string{"databaseEncryption"},
			Does: "Reports the current state, moves a key that is no longer used into decryptionKeys, " +
				"and refuses to encrypt without a key.",
			Advice:   "Do not expect keyName to read back once the state is DECRYPTED.",
			Evidence: rule.Recorded(connector + "77cd53fe81; the refusal is documented in the reference" + ourWording),
		},
		Apply: func(f facts, c *pb.Cluster) {
			now, before := field.Ensure(&c.DatabaseEncryption), f.Cluster.GetDatabaseEncryption()
			wasEncrypted := before.GetKeyName() != "" && before.GetState() != pb.DatabaseEncryption_DECRYPTED
			if wasEncrypted && now.GetState() == pb.DatabaseEncryption_DECRYPTED {
				now.KeyName = ""
			}
			keys := append(slices.Clone(before.GetDecryptionKeys()), before.GetKeyName())
			now.DecryptionKeys = slices.DeleteFunc(keys, func(key string) bool { return key == "" || key == now.GetKeyName() })
			if f.Era >= 2024_07 {
				now.CurrentState = new(currentEncryption[now.GetState()])
			}
		},
		Verify: func(_ facts, c *pb.Cluster) error {
			if e := c.GetDatabaseEncryption(); e.GetKeyName() == "" && e.GetState() != pb.DatabaseEncryption_DECRYPTED && e.GetState() != 0 {
				return apierror.Invalidf("Database encryption needs a key_name.").At("databaseEncryption.keyName")
			}
			return nil
		},
	},
}

// Issuer returns the URL that a cluster's service account tokens name as their issuer.
func (rulebook) Issuer(project, location, cluster string) string {
	return linkPrefix + "projects/" + project + "/locations/" + location + "/clusters/" + cluster
}
