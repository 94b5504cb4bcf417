package dataproc

import (
	"testing"
)

func TestUpdateSchedule(t *testing.T) {
	const id, idle, ttl = "dataproc.cluster.reschedule", lifecyclePath + ".idle_delete_ttl", lifecyclePath + ".auto_delete_ttl"
	scheduled, longer := withLifecycle(`"idleDeleteTtl": "600s", "autoDeleteTtl": "3600s"`), withLifecycle(`"idleDeleteTtl": "900s"`)
	updateOf(t, scheduled, idle, cases{
		"longer": {
			Rule: updateMask.ID, Sent: longer,
			Want: want{lifecycleField: `{"idleDeleteTtl": "900s", "autoDeleteTime": "2026-12-01T13:00:00Z"}`},
		},
		"shorter":       {Rule: id, Sent: withLifecycle(`"idleDeleteTtl": "300s"`), Refusal: "must be longer"},
		"out of bounds": {Rule: lifetimeBounds.ID, Sent: withLifecycle(`"idleDeleteTtl": "9999999s"`), Refusal: "to 1209600s"},
	})
	updateOf(t, scheduled, ttl, cases{
		"later": {Sent: withLifecycle(`"autoDeleteTtl": "7200s"`), Want: want{lifecycleField + ".autoDeleteTime": `"2026-12-01T14:00:00Z"`}},
		"earlier": {
			Rule: id, Sent: withLifecycle(`"autoDeleteTtl": "600s"`), Refusal: "must be later",
			Field: lifecycleField + ".autoDeleteTtl",
		},
		"cancelled": {Rule: updateMask.ID, Want: want{lifecycleField: `{"idleDeleteTtl": "600s"}`}},
	})
	updateOf(t, scheduled, idle+" labels", cases{"with another path": {
		Rule: id, Sent: longer, Refusal: "together with other fields", Beside: "updateMask",
	}})
	updateOf(t, withConfig(""), idle, cases{"never had one": {Rule: id, Sent: longer, Refusal: "created with one"}})
}
