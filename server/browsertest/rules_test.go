package browsertest_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/validation"
)

func TestThePageFindsTheRulesThatTheCommandDoes(t *testing.T) {
	b := start(t)
	b.open("#rules/gke.pool.resize")
	b.sees(rows+"[aria-current]", "gke.pool.resize")
	const box = `one("[name=search]").getBoundingClientRect().top`
	top := b.evaluate(box)
	for typed, wanted := range map[string]string{
		"service_account_scopes": "dataproc.cluster.required-scopes", "4403": "dataproc.cluster.required-scopes",
		"disk_size_gb": "gke.pool.disk", "autoscaling": "dataproc.policy.bounds",
	} {
		var ids []string
		for _, r := range rule.Search(validation.Rules(inside.Key{}), typed) {
			ids = append(ids, r.ID)
		}
		if !slices.Contains(ids, wanted) {
			t.Errorf("%s does not find %s", typed, wanted)
		}
		b.enter(search, typed)
		b.expect(`all(".rows b").map((e) => e.textContent)`, strings.Join(ids, ","))
		b.expect(box, top)
		b.sees(".record h2", "gke.pool.resize")
	}
	b.enter(search, "nosuchword")
	b.sees(".note", "No rule matches")
}

func TestEvidenceIsALink(t *testing.T) {
	b := start(t)
	b.open("#rules/dataproc.cluster.update-mask")
	b.expect(`one(".claim a")?.href`, "https://github.com/pulumi/pulumi-google-native/issues/840")
	b.dataproc.Do("POST", clusters, scoped)
	b.open("#journal/1")
	b.expect(`one(".finding a[target]")?.href`, "https://github.com/hashicorp/terraform-provider-google/issues/4403")
}
