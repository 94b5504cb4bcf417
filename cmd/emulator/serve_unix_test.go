//go:build unix

package main

import (
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

const clustersPath = "/v1/projects/p/regions/us-central1/clusters"

func serveForTest(t *testing.T, folder string, args ...string) *served {
	t.Helper()
	s, err := startServe(folder, nil, args...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.kill)
	return s
}

func (s *served) succeeds(t *testing.T, verb, path, body string) {
	t.Helper()
	r, _ := http.NewRequest(verb, s.url+path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer secret")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: status %d\n%s", verb, path, response.StatusCode, answer)
	}
}

func (s *served) create(t *testing.T, cluster string) {
	t.Helper()
	s.succeeds(t, http.MethodPost, clustersPath, `{"clusterName": "`+cluster+`", "config": {}}`)
}

// terminate sends SIGTERM, expects a clean exit and returns the log.
func (s *served) terminate(t *testing.T) string {
	t.Helper()
	_ = s.Process.Signal(syscall.SIGTERM)
	log, _ := io.ReadAll(s.log)
	if err := s.Wait(); err != nil {
		t.Fatalf("after SIGTERM: %v\n%s", err, log)
	}
	return string(log)
}

func TestServeLogsOneLineARequest(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"":                  `^time=.* method=CreateCluster .*status=200.*\n$`,
		"--log-format json": `^\{"time".*"method":"CreateCluster".*"status":200.*\}\n$`,
		"--log-format none": `^$`,
	} {
		s := serveForTest(t, "", strings.Fields(flags)...)
		s.create(t, "c")
		if log := s.terminate(t); !regexp.MustCompile(want).MatchString(log) || strings.Contains(log, "secret") {
			t.Errorf("with flags %q the log is %q", flags, log)
		}
	}
}

func TestAnUnreadLogHoldsUpNothing(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state.json")
	s := serveForTest(t, "", "--state", path)
	watchdog := time.AfterFunc(time.Minute, func() { _ = s.Process.Kill() }) // turns a hang into a failure
	defer watchdog.Stop()
	for range 2000 { // several times what a pipe holds
		s.succeeds(t, http.MethodGet, clustersPath, "")
	}
	s.create(t, "kept")
	_ = s.Process.Signal(syscall.SIGTERM)
	if err := s.Wait(); err != nil {
		t.Fatal(err)
	}
	wantKept(t, path)
}
