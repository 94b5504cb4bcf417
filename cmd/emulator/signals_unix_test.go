//go:build unix

package main

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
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

func TestStateIsSavedWhileServing(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s := serveForTest(t, folder, "--state", "state.json")
	s.create(t, "kept")
	waitForSave(t, filepath.Join(folder, "state.json"))
	s.kill()
	serveForTest(t, folder, "--state", "state.json").succeeds(t, http.MethodGet, clustersPath+"/kept", "")
}

func TestKillDuringASaveLeavesTheOldFileWhole(t *testing.T) {
	t.Parallel()
	for range 20 { // a kill that comes after the save proves nothing
		folder := t.TempDir()
		path := filepath.Join(folder, "state.json")
		s := serveForTest(t, folder, "--state", path)
		s.create(t, "old")
		s.terminate(t)
		old, _ := os.ReadFile(path)

		s = serveForTest(t, folder, "--state", path)
		s.succeeds(t, http.MethodPost, "/storage/v1/b?project=p", `{"name": "bucket"}`)
		s.succeeds(t, http.MethodPost, "/upload/storage/v1/b/bucket/o?uploadType=media&name=large", strings.Repeat("x", 4<<20))
		hasDraft := func() bool {
			drafts, _ := filepath.Glob(filepath.Join(folder, ".state.json.*"))
			return len(drafts) > 0
		}
		replaced := func() bool { info, err := os.Stat(path); return err != nil || info.Size() != int64(len(old)) }
		_ = s.Process.Signal(syscall.SIGTERM)
		waitFor(t, 100*time.Microsecond, func() bool { return hasDraft() || replaced() })
		s.kill()

		if now, _ := os.ReadFile(path); hasDraft() && !bytes.Equal(now, old) {
			t.Fatalf("the state file went from %d to %d bytes", len(old), len(now))
		}
		caught := hasDraft()
		serveForTest(t, folder, "--state", path).succeeds(t, http.MethodGet, clustersPath+"/old", "")
		if caught {
			return
		}
	}
	t.Fatal("no kill came during a save")
}

func waitFor(t *testing.T, pause time.Duration, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}

func TestRunForwardsSignals(t *testing.T) {
	t.Parallel()
	for name, sent := range map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP} {
		if signal.Ignored(syscall.SIGHUP) && sent == syscall.SIGHUP {
			continue // the tests themselves run under nohup
		}
		// The emulator must outlive the signal: Terraform still talks to it while it stops.
		script := `trap 'emulator healthcheck && exit 7' ` + name + `; echo ready; while sleep 0.05; do :; done`
		temporary := t.TempDir()
		run := exec.Command("emulator", "run", "--", "sh", "-c", script)
		run.Env, run.SysProcAttr = append(os.Environ(), "TMPDIR="+temporary), &syscall.SysProcAttr{Setsid: true}
		output, _ := run.StdoutPipe()
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = bufio.NewReader(output).ReadString('\n')
		_ = run.Process.Signal(sent)
		if err := run.Wait(); run.ProcessState.ExitCode() != 7 {
			t.Errorf("after SIG%s: %v, want the trap's status 7", name, err)
		}
		if left, _ := os.ReadDir(temporary); len(left) > 0 {
			t.Errorf("after SIG%s, %s is left", name, left[0].Name())
		}
	}
}
