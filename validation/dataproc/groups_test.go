package dataproc

import (
	"strconv"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestGroupLimits(t *testing.T) {
	const id = "dataproc.group.emulator-limits"
	group := func(members string) string { return inZone(`"secondaryWorkerConfig": {` + members + `}`) }
	flexible := func(selections string) string {
		return group(`"instanceFlexibilityPolicy": {"instanceSelectionList": [` + selections + `]}`)
	}
	all := cases{}
	for name, limit := range map[string]struct {
		value int
		sent  func(n int) string
	}{
		"accelerators":   {100, func(n int) string { return group(`"accelerators": [` + repeated(n, "{}") + `]`) }},
		"selections":     {100, func(n int) string { return flexible(repeated(n, "{}")) }},
		"flexible types": {100, func(n int) string { return flexible(`{"machineTypes": [` + repeated(n, `"t%d"`) + `]}`) }},
		"flexible name":  {63, func(n int) string { return flexible(`{"machineTypes": ["` + strings.Repeat("t", n) + `"]}`) }},
		"machine name":   {63, func(n int) string { return group(`"machineTypeUri": ` + machineURL(strings.Repeat("t", n))) }},
		"image":          {1000, func(n int) string { return group(`"imageUri": ` + quoted(strings.Repeat("i", n))) }},
	} {
		all[name+" at the limit"] = ruletest.Case{Sent: limit.sent(limit.value)}
		all[name+" past it"] = ruletest.Case{Rule: id, Sent: limit.sent(limit.value + 1), Refusal: "at most " + strconv.Itoa(limit.value)}
	}
	create(t, all)
}
