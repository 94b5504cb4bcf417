package replay_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/triage/replay"
)

func TestGooglesAnswerIsCompared(t *testing.T) {
	const create, refused = "POST" + dataproc + `/clusters {"clusterName": "c"}` + "\n", "\ngoogleapi: Error 400: "
	const badName = "POST" + dataproc + `/clusters {"clusterName": "Etl_1"}`
	for name, tc := range map[string]struct{ text, want string }{
		"a field": {
			create + "GET" + dataproc + "/clusters/c" + answered + `{"clusterName": "c", "clusterUuid": "u",
			"labels": {"goog-dataproc-drz-resource-uuid": "u", "goog-dataproc-cluster-create-timestamp": "1"},
			"config": {"workerConfig": {"numInstances": 7}}}`,
			`line 3 differs\n +config.workerConfig.numInstances\n +Google +7\n +emulator +2\n$`,
		},
		"a refusal that we lack": {create + refused + "No", `status\n +Google +400\n +emulator +200\n +error.message\n +Google +"No"`},
		"one that Google lacks":  {badName + answered + "{}", `status\n +Google +200\n +emulator +400\n`},
		"a message cut short":    {badName + refused + "Cluster name 'Etl_1' must [...]", "agrees"},
		"an operation's kind": {
			create + answered + `{"name": "projects/p/regions/us-east4/operations/o", "metadata": {"operationType": "DELETE"}}`,
			`metadata.operationType\n +Google +"DELETE"\n +emulator +"CREATE"`,
		},
		"placeholders": {
			"POST" + dataproc + `/clusters {"clusterName": "MY_CLUSTER"}` + "\nGET" + dataproc + "/clusters/MY_CLUSTER" + answered +
				`{"clusterName": "MY_CLUSTER"}`, "line 3 agrees",
		},
		"it comes first": {
			"POST" + dataproc + `/clusters {"clusterName": "d"}` + "\n" + create + refused + "No", `^POST \S+ \(line 2\)\n +200 OK\n`,
		},
		"markup is no placeholder": {
			"POST" + dataproc + `/clusters {"clusterName": "c", "labels": {"note": "<b>hi</b>"}}`, `400 INVALID_ARGUMENT.*\n.*\n +sent .*<b>hi</b>`,
		},
		"polls fold": {create + strings.Repeat("GET"+dataproc+"/clusters/c\n", 3), `\(line 2, 3 times\)`},
	} {
		t.Run(name, func(t *testing.T) {
			_, printed := run(t, tc.text)
			wantPrinted(t, printed, tc.want)
		})
	}
}

func TestErasAreCompared(t *testing.T) {
	both := options
	both.Earlier, both.AsOf = "2021-09", "2026-06"
	report, err := replay.Run(t.Context(), strings.NewReader("\nPOST"+dataproc+`/clusters {"clusterName": "c"}`), both)
	if err != nil {
		t.Fatal(err)
	}
	wantPrinted(t, output(t, report.WriteText), `line 2: config.softwareConfig.imageVersion \(dataproc.*\n +2021-09 +"2\.0.*\n +2026-06 +"2\.2`)
	wantPrinted(t, output(t, report.WriteMarkdown), "Line 2, .config.softwareConfig.imageVersion.: .\"2.0.*, then .\"2.2")
	for _, change := range report.Eras.Changes {
		if change.Rule != "" && !slices.ContainsFunc(report.Rules, func(r rule.Info) bool { return r.ID == change.Rule }) {
			t.Errorf("the report does not explain %s", change.Rule)
		}
	}
}
