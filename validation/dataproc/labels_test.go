package dataproc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestLabels(t *testing.T) {
	labelled := func(members string) string { return `{"clusterName": "c", "labels": {` + members + `}}` }
	many := func(n int) string { return labelled(`"goog-dataproc-location": "x", ` + repeated(n, `"k%d": ""`)) }
	const system = "dataproc.cluster.system-labels"
	drz := quoted("cluster-" + created(t, withConfig("")).GetClusterUuid())
	create(t, cases{
		"32 of the user's":      {Sent: many(32), Want: want{"labels.k31": `""`}},
		"33":                    {Rule: validLabels.ID, Sent: many(33), Refusal: "At most 32"},
		"endless system labels": {Rule: validLabels.ID, Sent: labelled(repeated(65, `"goog-dataproc-%d": ""`)), Refusal: "At most 32"},
		"upper-case key":        {Rule: validLabels.ID, Sent: labelled(`"Env": "a"`), Refusal: "key 'Env'"},
		"long value":            {Rule: validLabels.ID, Sent: labelled(`"a": "` + strings.Repeat("v", 64) + `"`), Refusal: "at most 63"},
		"in 2022": {Rule: system, AsOf: 2022_10, Sent: labelled(`"a": "1"`), Want: want{
			"labels.a": `"1"`, "labels.goog-dataproc-cluster-name": `"c"`, "labels.goog-dataproc-location": `"us-central1"`,
			"labels.goog-dataproc-autozone": "",
		}},
		"in 2025-02": {Rule: system, AsOf: 2025_02, Sent: withConfig(""), Want: want{
			"labels.goog-dataproc-autozone": `"enabled"`, "labels.goog-drz-dataproc-uuid": drz, "labels.goog-dataproc-drz-resource-uuid": "",
		}},
		"today, with a zone": {Rule: system, Sent: withGCE(`"zoneUri": "us-central1-a"`), Want: want{
			"labels.goog-dataproc-autozone": "", "labels.goog-drz-dataproc-uuid": "", "labels.goog-dataproc-drz-resource-uuid": drz,
			"labels.goog-dataproc-cluster-create-timestamp": quoted(fmt.Sprint(ruletest.Now.Unix())),
		}},
	})
}

func TestUpdateLabels(t *testing.T) {
	updateOf(t, `{"clusterName": "c", "labels": {"old": "1"}}`, "labels", cases{
		"labels": {
			Rule: "dataproc.cluster.system-labels-kept",
			Sent: `{"labels": {"new": "", "goog-dataproc-location": "x"}, "config": {"workerConfig": {"numInstances": 9}}}`,
			Want: want{"labels.old": "", "labels.new": `""`, "labels.goog-dataproc-location": `"us-central1"`, workersField: "2"},
		},
		"bad label": {Rule: validLabels.ID, Sent: `{"labels": {"A": ""}}`, Refusal: "key 'A'"},
	})
}
