package gke

import (
	"time"

	"github.com/emulator/emulator/internal/explain/constraint"
	"github.com/emulator/emulator/internal/explain/rule"
)

const hostAndPort = `([^*/:\s]+|\[[0-9a-fA-F:.]+\])(:\d+)?`

var containerdLimits = constraint.Group{
	Info: rule.Info{
		ID:       "gke.nodes.containerd-limits",
		Does:     "Refuses more than 25 registries or 10 hosts for one, wildcards in their names, and secrets that name no version.",
		Advice:   "List each registry by its host name and port; only a mirror may have a scheme or a path.",
		Evidence: rule.Documented(reference).OurWording(),
	},
	Rows: []constraint.Row{
		{Field: "ContainerdConfig.registryHosts", Must: constraint.AtMostItems(25)},
		{Field: "RegistryHostConfig.hosts", Must: constraint.AtMostItems(10)},
		{Field: "RegistryHostConfig.server", Must: constraint.Matches(hostAndPort)},
		{Field: "HostConfig.host", Must: constraint.Matches(`(https?://)?` + hostAndPort + `(/[^*\s]*)?`)},
		{Field: "HostConfig.dialTimeout", Must: constraint.Lasts(0, 3*time.Minute)},
		{Field: "CertificateAuthorityDomainConfig.fqdns", Must: constraint.Each(constraint.Matches(`[^*\s]+`))},
		{Field: "GCPSecretManagerCertificateConfig.secretUri", Must: secretVersion},
		{Field: "CertificateConfig.gcpSecretManagerSecretUri", Must: secretVersion},
		{
			Field: "PrivateRegistryAccessConfig.certificateAuthorityDomainConfig", Must: constraint.Requires(constraint.Set("enabled")),
			Evidence: inManual,
		},
	},
}
