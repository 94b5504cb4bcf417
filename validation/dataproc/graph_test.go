package dataproc

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestGraphs(t *testing.T) {
	steps := func(idsAndPrerequisites ...string) string {
		var jobs []string
		for pair := range slices.Chunk(idsAndPrerequisites, 2) {
			jobs = append(jobs, fmt.Sprintf(`{"stepId": %q, "pigJob": {}, "prerequisiteStepIds": [%s]}`, pair[0], pair[1]))
		}
		return `{"id": "flow", "jobs": [` + strings.Join(jobs, ",") + `]}`
	}
	id := workflowGraph.ID
	ruletest.Run(t, templatesOver(nil), cases{
		"a later step first":   {Sent: steps("two", `"one"`, "one", "")},
		"short step id":        {Rule: id, Sent: steps("one", "", "b", ""), Refusal: "3 to 50", Field: "jobs[1].stepId"},
		"no type":              {Rule: id, Sent: `{"id": "flow", "jobs": [{"stepId": "one"}]}`, Refusal: "must have a type", Missing: "jobs[0].sparkJob"},
		"cycle":                {Rule: id, Sent: steps("one", `"two"`, "two", `"one"`), Refusal: "step 'one' are unknown or form a cycle"},
		"unknown prerequisite": {Rule: id, Sent: steps("one", `"nine"`), Refusal: "unknown"},
		"repeated step":        {Rule: id, Sent: steps("one", "", "one", ""), Refusal: "more than once"},
		"short timeout":        {Rule: id, Sent: `{"id": "flow", "dagTimeout": "599s"}`, Refusal: "from 600s to 86400s"},
		"most prerequisites":   {Sent: steps("one", "", "two", repeated(20_000, `"one"`))},
		"one more":             {Rule: id, Sent: steps("one", "", "two", repeated(20_001, `"one"`)), Refusal: "at most 20000 prerequisites"},
	})
}
