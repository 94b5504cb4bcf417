//go:build extended

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const resultsPage = "docs/sweep-results.md"

var resultRow = regexp.MustCompile("(?m)^\\| `([\\w.]+)`[^|]*\\| ([\\w-]+) \\|")

func TestAWholeSweep(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, latestProvider)
	s := m.sweep(append(argumentsOf(t, resultsPage, "emulator sweep"), "--keep", "kept")...)
	for _, own := range s.Coverage.Types {
		if own.Tried*10 < own.Attributes*9 {
			t.Errorf("only %d of %d attributes were tried", own.Tried, own.Attributes)
		}
	}
	if len(s.Bugs) < 20 || s.about("service_account_scopes").Symptom != "replacement" || s.about("enable_vtpm").Symptom != "" {
		t.Errorf("want 20 bugs, with the scopes and without the shielded options:\n%s", s.stdout)
	}
	var found []string
	for _, b := range s.Bugs {
		found = append(found, strings.SplitN(b.Attributes[0], ".", 3)[2]+" "+b.Symptom)
		if v := m.checkKept(b); v.Symptom != b.Symptom {
			t.Errorf("%s is a %s, but check says:\n%s", b.Folder, b.Symptom, v.text)
		}
	}
	page, _, _ := strings.Cut(string(must(os.ReadFile("../"+resultsPage))), "\n## google_container_cluster")
	wantListed(t, page, found)
}

func TestASweepOfTheOtherDataprocResources(t *testing.T) {
	t.Parallel()
	const first = "google_dataproc_autoscaling_policy"
	s := newMaintainer(t, latestProvider).sweep(append(argumentsOf(t, resultsPage, "emulator sweep "+first), first)...)
	var found []string
	for _, b := range s.Bugs {
		found = append(found, strings.NewReplacer("google_dataproc_", "", ".example", "").Replace(b.Attributes[0])+" "+b.Symptom)
	}
	_, section, _ := strings.Cut(string(must(os.ReadFile("../"+resultsPage))), "\n## The other Dataproc resources")
	wantListed(t, section, found)
}

func wantListed(t *testing.T, page string, found []string) {
	t.Helper()
	var listed []string
	for _, row := range resultRow.FindAllStringSubmatch(page, -1) {
		listed = append(listed, row[1]+" "+row[2])
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(found))); diff != "" {
		t.Errorf("%s (-listed +found):\n%s", resultsPage, diff)
	}
}

// checkKept runs a bug's folder as its README says.
func (m *maintainer) checkKept(b bug) verdict {
	m.t.Helper()
	if len(b.Configurations) > 1 {
		return m.check(b.Folder, "--then", b.Folder+"/step2")
	}
	return m.check(b.Folder)
}

func TestASweepThatTriesNothingFailsAndKeepsItsBaseline(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, latestProvider)
	const known = "google_dataproc_workflow_template.jobs.prerequisite_step_ids crash\n" // no value is valid with one job
	baseline := filepath.Join(m.home, "known.txt")
	writeFile(t, baseline, known)
	s := m.sweep("google_dataproc_workflow_template", "--path", "prerequisite_step_ids", "--baseline", baseline, "--update-baseline")
	if s.status != 2 || !strings.Contains(s.stderr, "no attribute could be tried") || string(must(os.ReadFile(baseline))) != known {
		t.Errorf("status %d:\n%s%s", s.status, s.stdout, s.stderr)
	}
}

func TestASweepPrintsIssues(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, "3.51.0")
	o := m.run("", "sweep", "google_dataproc_autoscaling_policy", "--path", "policy_id", "--providers", m.mirror, "--format", "markdown")
	_, issue, found := strings.Cut(o.stdout, "\n## ")
	if v := m.repro(issue); !found || v.Symptom != "api-error" || !strings.HasPrefix(issue, "api-error in") {
		t.Errorf("repro says %s of:\n%s", v.text, o.stdout)
	}
}
