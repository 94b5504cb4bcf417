package dataproc

import (
	"testing"
)

func TestMetadata(t *testing.T) {
	create(t, cases{
		"metadata key": {
			Rule: "dataproc.cluster.metadata-keys", Sent: withGCE(`"metadata": {"'PIP_PACKAGES": "a"}`),
			Refusal: "Metadata key ''PIP_PACKAGES' must match pattern [a-zA-Z0-9-_]{1,128}",
		},
		"multi-tenant": {Rule: "dataproc.cluster.multi-tenant-metadata", Sent: multiTenant, Want: want{
			"config.gceClusterConfig.metadata": `{"block-project-ssh-keys": "true", "hermetic-vm": "true"}`,
		}},
	})
}
