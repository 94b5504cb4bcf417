package dataproc

import (
	"strings"
	"testing"
)

func scopesAre(short ...string) want {
	return want{scopesField: `["` + auth + strings.Join(short, `", "`+auth) + `"]`}
}

func TestScopes(t *testing.T) {
	const required, byDefault = "dataproc.cluster.required-scopes", "dataproc.cluster.default-scopes"
	const accounts, storage, logging = "cloud.useraccounts.readonly", "devstorage.read_write", "logging.write"
	listing := func(version string, short ...string) string {
		return onImage(version, `"serviceAccountScopes": `+scopesAre(short...)[scopesField])
	}
	seven := []string{"bigquery", "bigtable.admin.table", "bigtable.data", accounts, "devstorage.full_control", storage, logging}
	create(t, cases{
		"one on 2.0": {Rule: required, Sent: listing("2.0", "sqlservice.admin"), Want: scopesAre(accounts, storage, logging, "sqlservice.admin")},
		"one on 2.1": {Rule: required, Sent: listing("2.1", "pubsub"), Want: scopesAre("cloud-platform", accounts, storage, logging, "pubsub")},
		"sorted, once each": {
			Rule: "dataproc.cluster.scope-order", Sent: listing("2.0", "monitoring", logging, storage, accounts, logging),
			Want: scopesAre(accounts, storage, logging, "monitoring"),
		},
		"none on 2.0 in 2022": {Rule: byDefault, AsOf: 2022_09, Sent: withConfig(""), Want: scopesAre(seven...)},
		"none, with monitoring": {
			Rule: byDefault, AsOf: 2022_09, Want: scopesAre(append(seven, "monitoring.write")...),
			Sent: withConfig(`"softwareConfig": {"properties": {"dataproc:dataproc.monitoring.stackdriver.enable": "true"}}`),
		},
		"none on 2.0 in 2024": {Rule: byDefault, AsOf: 2024_06, Sent: withConfig(""), Want: scopesAre(append(seven, "monitoring.write")...)},
		"none on 2.2":         {Rule: byDefault, Sent: withConfig(""), Want: scopesAre("cloud-platform")},
		"multi-tenant":        {Rule: "dataproc.cluster.multi-tenant-scope", Sent: multiTenant, Want: scopesAre("cloud-platform", "cloudkms")},
	})
}
