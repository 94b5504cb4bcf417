package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

type bug struct {
	verdict
	Mutation, Folder string
	Sure, Known      bool
	Configurations   []string
}

type swept struct {
	Bugs     []bug
	Fixed    []string
	Coverage struct {
		Attributes, Tried, Cases int
		Types                    []struct{ Attributes, Tried int }
	}

	outcome
}

func (m *maintainer) sweep(args ...string) (s swept) {
	m.t.Helper()
	s.outcome = m.run("", append([]string{"sweep", "--providers", m.mirror, "--json"}, args...)...)
	if err := json.Unmarshal([]byte(s.stdout), &s); err != nil {
		m.t.Fatalf("%v exited %d: %s%s", args, s.status, s.stdout, s.stderr)
	}
	return s
}

// about returns the first bug that has an attribute.
func (s swept) about(attribute string) bug {
	for _, b := range s.Bugs {
		if slices.ContainsFunc(b.Attributes, func(address string) bool { return strings.HasSuffix(address, "."+attribute) }) {
			return b
		}
	}
	return bug{}
}

func TestASmallSweep(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, "6.8.0")
	m.temp = must(os.MkdirTemp(m.temp, strings.Repeat("too-long-for-a-socket-", 5)))
	m.env = append(m.env, "TMPDIR="+m.temp)
	const known = "google_dataproc_cluster.cluster_config.gce_cluster_config.service_account_scopes replacement\n"
	const gone = "google_dataproc_cluster.cluster_config.gce_cluster_config.tags crash"
	writeFile(t, filepath.Join(m.home, "known.txt"), known+gone)
	s := m.sweep("google_dataproc_cluster", "--path", "enable_vtpm,service_account_scopes,tags,optional_components", "--baseline", "known.txt", "--keep", "kept")
	if s.status != 1 || len(s.Bugs) != 3 || s.Coverage.Attributes != 4 || s.Coverage.Tried != 4 || !slices.Equal(s.Fixed, []string{gone}) {
		t.Fatalf("status %d:\n%s", s.status, s.stdout)
	}
	lost, scopes, shielded := s.Bugs[0], s.about("service_account_scopes"), s.about("enable_vtpm")
	if lost.Symptom != "silent-no-op" || !lost.Sure || len(lost.Configurations) != 2 || !strings.Contains(lost.Mutation, "optional_components") {
		t.Errorf("the lost update is not first: %+v", lost)
	}
	if scopes.Sure || !scopes.Known || !slices.Equal(scopes.Rules, []string{"dataproc.cluster.required-scopes"}) {
		t.Errorf("the scopes do not rest on their rule: %+v", scopes)
	}
	if shielded.Symptom != "replacement" || !shielded.Sure || shielded.Known || !strings.HasSuffix(shielded.Mutation, "enable_vtpm = false") {
		t.Errorf("the shielded bug is not found: %+v", shielded)
	}
	if kept := string(must(os.ReadFile(filepath.Join(m.home, lost.Folder, "step2", "main.tf")))); kept != lost.Configurations[1] {
		t.Errorf("it kept:\n%s", kept)
	}
	if !strings.Contains(s.stderr, "attributes and blocks") {
		t.Errorf("its progress is:\n%s", s.stderr)
	}
}
