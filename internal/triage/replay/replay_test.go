package replay_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/replay"
	"github.com/emulator/emulator/server"
)

var options = server.ReplayOptions(inside.Key{}, "", false)

func run(t *testing.T, text string) (report *replay.Report, asText string) {
	t.Helper()
	report, err := replay.Run(t.Context(), strings.NewReader(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return report, output(t, report.WriteText)
}

func output(t *testing.T, write func(w io.Writer, showDefaults bool) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, false); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func eachFile(t *testing.T, pattern string, count int, test func(t *testing.T, name, text string)) {
	paths, _ := filepath.Glob("../../../testdata/" + pattern)
	if len(paths) < count {
		t.Fatalf("%d files match %s, want %d", len(paths), pattern, count)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, name, string(text))
		})
	}
}

func wantAccepted(t *testing.T, text string) string {
	t.Helper()
	report, printed := run(t, text)
	if len(report.Warnings) > 0 || slices.ContainsFunc(report.Exchanges, func(x replay.Exchange) bool {
		return x.Response.Status != http.StatusOK || x.Failure != ""
	}) {
		t.Errorf("not accepted:\n%s", printed)
	}
	return printed
}

func wantPrinted(t *testing.T, printed, pattern string) {
	t.Helper()
	if pattern == "" || !regexp.MustCompile(pattern).MatchString(printed) {
		t.Errorf("no match for %q in:\n%s", pattern, printed)
	}
}

func TestRealClientsPayloadsAreAccepted(t *testing.T) {
	eachFile(t, "payloads/*.json", 50, func(t *testing.T, _, text string) { wantAccepted(t, text) })
}

func TestFoundingReports(t *testing.T) {
	want := map[string]string{
		"update-mask":        `(?s)FieldMask path 'config' must be one of.*rejected updateMask \(dataproc.cluster.update-mask\).*agrees`,
		"autoscaling-policy": `PATCH .*\n  200 OK\n`,
		"scopes":             `changed .*serviceAccountScopes \(dataproc.cluster.required-scopes\)`,
		"empty-label":        `all that was sent reads back unchanged`,
		"shielded-options":   `changed .*shieldedInstanceConfig \(dataproc.cluster.shielded-defaults\)`,
	}
	eachFile(t, "reports/*.txt", len(want), func(t *testing.T, name, text string) {
		_, printed := run(t, text)
		wantPrinted(t, printed, want[name])
	})
}

func TestGKEDiffsNameTheirRules(t *testing.T) {
	want := map[string]string{
		"node-metadata": "gke.pool.legacy-endpoints", "initial-node-count": "gke.pool.resize",
		"first-pool-mirror": "gke.cluster.first-pool-mirror", "monitoring-order": "gke.cluster.monitoring-order",
		"kubelet-config": "gke.pool.kubelet", "pool-resource-labels": "gke.pool.system-labels", "gpu-taint": "gke.pool.gpu-taint",
		"autopilot-dns": "gke.autopilot.dns-and-gateway", "version-alias": "gke.cluster.version",
		"private-endpoint-subnetwork": "gke.cluster.endpoint-subnetwork", "provisioning-scopes": "gke.cluster.provisioning-scopes",
		"encryption-state": "gke.cluster.encryption-state", "disk-driver": "gke.cluster.disk-driver",
		"maintenance-window": "wire.utc-times", "location-policy": "gke.pool.autoscaling",
	}
	eachFile(t, "gke-diffs/*.txt", len(want), func(t *testing.T, name, text string) {
		wantPrinted(t, wantAccepted(t, text), `\(`+want[name]+`\)`)
	})
}

const (
	dataproc = " https://dataproc.googleapis.com/v1/projects/p/regions/us-east4"
	gke      = " https://container.googleapis.com/v1/projects/p/locations/us-east4-a/clusters"
	answered = "\nHTTP/2.0 200 OK\n\n"
)

func TestTheClockFollowsEachPaste(t *testing.T) {
	const (
		first  = "2024-01-02T10:00:00Z GET" + dataproc + "/clusters\n"
		create = "T10:00:00Z POST" + dataproc + `/clusters {"clusterName": "c", "config": {"lifecycleConfig": {"autoDeleteTtl": "3600s"}}}`
		read   = ":00Z GET" + dataproc + "/clusters/c\n"
	)
	for _, day := range []string{"2024-01-02", "2024-03-04", "2023-11-12"} {
		_, printed := run(t, first+day+create+"\n"+day+"T10:59"+read+day+"T11:01"+read)
		wantPrinted(t, printed, `\(line 3\)\n +200 OK\n\n.*\(line 4\)\n +404`)
	}
}

func TestSecretsAreHidden(t *testing.T) {
	report, _ := run(t, "PATCH"+dataproc+`/clusters/c?updateMask=labels {"config": {"gceClusterConfig": {
		"tags": ["--password", "hunter2", "token=hunter2", "Bearer hunter2", "seen"], "metadata": {"db-secret": "hunter2"}}}}`)
	for _, text := range []string{output(t, report.WriteText), output(t, report.WriteMarkdown)} {
		if strings.Contains(text, "hunter2") || !strings.Contains(text, "seen") {
			t.Errorf("the report is:\n%s", text)
		}
	}
}

func TestAssumptionsSayWhereTheyEnd(t *testing.T) {
	for count, want := range map[int]string{200: "is a placeholder", 201: "left out", 300: "left out"} {
		var tags strings.Builder
		for i := range count {
			fmt.Fprintf(&tags, `"<tag %d>",`, i)
		}
		report, _ := run(t, "POST"+dataproc+`/clusters {"clusterName": "c", "config": {"gceClusterConfig": {"tags": [`+tags.String()+"]}}}")
		if notes := report.Assumptions; len(notes) != min(count, 201) || !strings.Contains(notes[len(notes)-1].Text, want) {
			t.Errorf("%d placeholders give %d notes, the last %v", count, len(notes), notes[len(notes)-1])
		}
	}
}

func TestAnswersAreKeptUpTo128MiB(t *testing.T) {
	mebibyte := []byte(`"` + strings.Repeat("x", 1<<20-2) + `"`)
	large := options
	large.Start = func(string, time.Time) (http.Handler, error) {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/clusters") {
				_, _ = w.Write(mebibyte)
			}
		}), nil
	}
	_, err := replay.Run(t.Context(), strings.NewReader(strings.Repeat("GET"+dataproc+"/clusters\n", 200)), large)
	if want := "line 129: the emulator's answers pass the limit of 128 MiB"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("error %v, want %q", err, want)
	}
}

// FuzzRun checks that whatever is read gets an answer that is no server error, and prints in each format.
func FuzzRun(f *testing.F) {
	paths, _ := filepath.Glob("../../../testdata/[gpr]*/*.*") // gke-diffs, payloads, recordings and reports
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		report, err := replay.Run(t.Context(), strings.NewReader(text), options)
		if err != nil {
			return
		}
		if _, err := json.Marshal(report); err != nil || output(t, report.WriteText) == "" || output(t, report.WriteMarkdown) == "" {
			t.Errorf("the report does not print: %v", err)
		}
		for _, x := range report.Exchanges {
			if x.Response.Status == http.StatusInternalServerError {
				t.Errorf("line %d is answered %s", x.Line, x.Response.Body)
			}
		}
	})
}
