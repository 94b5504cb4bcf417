package replay_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/triage/replay"
)

const (
	region = "https://dataproc.googleapis.com/v1/projects/p/regions/us-east4"
	zone   = "https://container.googleapis.com/v1/projects/p/locations/us-east4-a"
)

// call writes one entry of an _http.log.
func call(request, body string, status int, answer string) string {
	return fmt.Sprintf("%s\n\n%s\n\n%d\n\n%s\n---\n", request, body, status, answer)
}

func get(address, answer string) string { return call("GET "+address, "", 200, answer) }

func refusal(message string) string { return fmt.Sprintf(`{"error": {"message": %q}}`, message) }

var (
	createCluster = call("POST "+region+"/clusters", `{"clusterName": "c"}`, 200, `{"name": "projects/p/regions/us-east4/operations/o1"}`)
	createGKE     = call("POST "+zone+"/clusters", `{"cluster": {"name": "c", "initialNodeCount": 1}}`, 200, `{"name": "operation-1-a",
		"operationType": "CREATE_CLUSTER", "selfLink": "https://container.googleapis.com/v1/projects/123456789012/operations/operation-1-a"}`)
	submitJob = call("POST "+region+"/jobs:submit", `{"job": {"placement": {"clusterName": "c"}, "sparkJob": {"mainClass": "M"}}}`,
		200, `{"reference": {"jobId": "j"}}`)
)

func playRecording(t *testing.T, log string) *replay.Report {
	t.Helper()
	named := options
	named.File = "_http.log"
	report, err := replay.Run(t.Context(), strings.NewReader(log), named)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// lastAnswer says what was left out, and how the last answer differs in the fields that Google's has.
func lastAnswer(report *replay.Report) string {
	parts := []string{report.Omitted.String()}
	if c := report.Exchanges[len(report.Exchanges)-1].Google; c != nil {
		for _, d := range c.Differences {
			if d.Google.Exists() {
				parts = append(parts, fmt.Sprintf("%s: %s, not %s", d.Field, d.Emulator, d.Google))
			}
		}
	}
	return strings.Trim(strings.Join(parts, "|"), "|")
}

func TestARecordingIsFollowed(t *testing.T) {
	const waited = "1 call that met work in progress"
	deleteCluster := func(status int, answer string) string {
		return call("DELETE "+region+"/clusters/c", "", status, answer)
	}
	for name, tc := range map[string]struct{ log, want string }{
		"a value": {
			createCluster + get(region+"/clusters/c", `{"config": {"workerConfig": {"numInstances": 7}}}`),
			"config.workerConfig.numInstances: 2, not 7",
		},
		"made-up values by shape": {createCluster + get(region+"/clusters/c", `{"clusterUuid": "0a1b2c3d-0000-4000-8000-0123456789ab",
			"status": {"stateStartTime": "2020-01-01T00:00:00Z"}, "config": {"configBucket": "b"}, "metrics": {"hdfsMetrics": {"a": "1"}}}`), ""},
		"chosen values exactly": {
			call("POST "+region+"/clusters", `{"clusterName": "c", "labels": {"a": "us-east4-b", "b": "us-east4-c"}}`, 200, "{}") +
				get(region+"/clusters/c", `{"labels": {"a": "us-east4-c"}}`), `labels.a: "us-east4-b", not "us-east4-c"`,
		},
		"polls": {
			createCluster + get(region+"/operations/o1", `{"name": "o1"}`) + get(region+"/operations/o1", `{"done": true}`), waited,
		},
		"a poll by project number": {
			createGKE + get(strings.Replace(zone, "/p/", "/123456789012/", 1)+"/operations/operation-1-a", `{"status": "DONE"}`), "",
		},
		"operations masked alike": {
			createGKE + call("DELETE "+zone+"/clusters/c", "", 200, `{"name": "operation-1-a", "operationType": "DELETE_CLUSTER"}`) +
				get(zone+"/operations/operation-1-a", `{"status": "DONE", "operationType": "CREATE_CLUSTER"}`), "",
		},
		"a passing state as a number": {createCluster + get(region+"/clusters/c", `{"status": {"state": 1}}`) + get(region+"/clusters/c", "{}"), waited},
		"a pool's passing state":      {createGKE + get(zone+"/clusters/c", `{"nodePools": [{"status": "RECONCILING"}]}`) + get(zone+"/clusters/c", "{}"), waited},
		"a running job": {
			createCluster + submitJob + get(region+"/jobs/j", `{"status": {"state": "RUNNING"}}`) + get(region+"/jobs/j", `{"done": true}`), waited,
		},
		"a cancelled job": {
			createCluster + submitJob + call("POST "+region+"/jobs/j:cancel", "{}", 200, "{}") +
				get(region+"/jobs/j", `{"status": {"state": "CANCELLED"}}`), "",
		},
		"refused as busy": {
			createCluster + deleteCluster(400, refusal("Cannot delete cluster 'c' while it is in state UPDATING")) + get(region+"/clusters/c", "{}"), waited,
		},
		"refused, then taken": {createCluster + deleteCluster(400, "") + deleteCluster(200, "{}"), waited},
		"refused for good":    {createCluster + deleteCluster(400, refusal("No")), `status: "200 OK", not "400 No"`},
		"no permission":       {createCluster + deleteCluster(403, refusal("No")) + get(region+"/clusters/c", "{}"), "1 call answered 401, 403, 429 or 5xx"},
		"a masked fingerprint": {
			createGKE + call("POST "+zone+"/clusters/c:setResourceLabels", `{"resourceLabels": {"a": "b"}, "labelFingerprint": "x"}`, 200, "{}") +
				get(zone+"/clusters/c", `{"resourceLabels": {"a": "b"}}`), "",
		},
		"an older cluster": {
			get(region+"/clusters/old", `{"clusterName": "old"}`) + get(region+"/operations/o", `{"done": true}`),
			"2 calls about what the recording did not create",
		},
		"a list with an older cluster": {
			createCluster + get(region+"/clusters", `{"clusters": [{"clusterName": "old"}, {"clusterName": "c"}]}`), "",
		},
		"only an empty list": {get(region+"/clusters", "{}"), "1 call about what the recording did not create"},
		"an answer cut off":  {createCluster + get(region+"/clusters/c", `{"clusterName"`), "1 call whose answer is missing or not JSON"},
		"a network made first": {
			call("POST https://compute.googleapis.com/compute/v1/projects/p/global/networks", `{"name": "n", "autoCreateSubnetworks": false}`, 200, "{}") +
				call("POST https://compute.googleapis.com/compute/v1/projects/p/regions/us-east4/subnetworks", `{"name": "s", "ipCidrRange": "10.0.0.0/20",
				"network": "projects/p/global/networks/n", "secondaryIpRanges": [{"rangeName": "pods", "ipCidrRange": "10.8.0.0/17"}]}`, 200, "{}") +
				call("POST "+zone+"/clusters", `{"cluster": {"name": "c", "initialNodeCount": 1, "network": "n", "subnetwork": "s",
				"ipAllocationPolicy": {"useIpAliases": true, "clusterSecondaryRangeName": "pods"}}}`, 200, "{}") +
				get(zone+"/clusters/c", `{"clusterIpv4Cidr": "10.8.0.0/17"}`), "2 calls to other APIs",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := lastAnswer(playRecording(t, tc.log)); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestAFalseRefusalCostsAllThatFollows(t *testing.T) {
	report := playRecording(t, strings.ReplaceAll(createCluster+get(region+"/operations/o1", `{"done": true}`), `"c"`, `"C_1"`)+
		get(region+"/clusters/C_1", `{"clusterName": "C_1", "projectId": "p"}`))
	for _, x := range report.Exchanges {
		if len(x.Google.Fields) == 0 {
			t.Errorf("line %d costs nothing", x.Line)
		}
		for _, f := range x.Google.Fields {
			if f.Agrees || f.Cause.Field != "status of CreateCluster" || f.Line != 1 || !strings.HasPrefix(f.Rule, "dataproc.") {
				t.Errorf("line %d has %+v", x.Line, f)
			}
		}
	}
	if len(report.Exchanges) != 3 || len(report.Exchanges[2].Google.Differences) != 1 || len(report.Prerequisites) > 0 {
		t.Errorf("the cluster was not missed:\n%s", output(t, report.WriteText))
	}
}

func TestFieldsCountOnceAndInBothDirections(t *testing.T) {
	read := get(region+"/clusters/c", `{"clusterName": "c", "novelty": {"a": 1, "b": [{"c": 2}]}}`)
	report := playRecording(t, createCluster+read+read)
	rules := map[string]string{}
	for _, f := range report.Exchanges[1].Google.Fields {
		if !f.Agrees {
			rules[f.Cause.Field] = "by " + f.Rule
		}
	}
	if rules["novelty.a"] != "by " || rules["novelty.b[].c"] != "by " || rules["clusterName"] != "" ||
		!strings.HasPrefix(rules["config.workerConfig.numInstances"], "by dataproc.") {
		t.Errorf("the differences are %v", rules)
	}
	if again := report.Exchanges[2].Google; len(again.Fields) > 0 || again.Agrees {
		t.Errorf("the second read has %+v", again)
	}
}

func TestTheMonthIsTheRecordings(t *testing.T) {
	started := func(at string) string {
		return strings.Replace(createGKE, `"operationType"`, `"startTime": "`+at+`", "operationType"`, 1)
	}
	for _, tc := range []struct{ log, filedUnder, want string }{
		{started("2023-05-31T23:00:00-07:00"), "2022-02", "2023-06"},
		{started("2024-04-01T12:34:56.123456Z"), "2022-02", "2022-02"},
		{createGKE, "", "2021-01"},
	} {
		dated := options
		dated.File, dated.AsOf, dated.FiledUnder = "_http.log", "2021-01", tc.filedUnder
		if report, err := replay.Run(t.Context(), strings.NewReader(tc.log), dated); err != nil || report.AsOf != tc.want {
			t.Errorf("got %+v, error %v, want %s", report, err, tc.want)
		}
	}
}

func TestARecordingsSecretsAreHidden(t *testing.T) {
	const properties = `"config": {"softwareConfig": {"properties": {"hive:db.password": "hunter2-a"}}}`
	report := playRecording(t,
		call("POST "+strings.Replace(region, "//", "//me:hunter2-b@", 1)+"/clusters?access_token=hunter2-c&key=hunter2-d\nCookie: hunter2-e",
			`{"clusterName": "c", `+properties+`}`, 200, "{}")+
			get(region+"/clusters/c", `{"note": "ya29.hunter2", `+strings.Replace(properties, "-a", "-f", 1)+`}`)+
			call("POST "+region+"/clusters", `{"clusterName": "d", `+properties+`}`, 400, refusal("hunter2-a is too weak")))
	whole, _ := json.Marshal(report)
	printed := string(whole) + output(t, report.WriteText) + output(t, report.WriteMarkdown)
	for _, x := range report.Exchanges {
		printed += fmt.Sprint(x.Google.Fields)
	}
	if i := strings.Index(printed, "hunter2"); i >= 0 || !strings.Contains(printed, "REDACTED is too weak") {
		t.Errorf("printed ...%s", printed[max(i-200, 0):max(i, 0)+50])
	}
}
