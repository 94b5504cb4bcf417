//go:build unix

package main

import (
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

func wantKept(t *testing.T, stateFile string) {
	t.Helper()
	serveForTest(t, "", "--load", stateFile).succeeds(t, http.MethodGet, clustersPath+"/kept", "")
}

func waitForSave(t *testing.T, path string) {
	t.Helper()
	waitFor(t, 20*time.Millisecond, func() bool {
		text, _ := os.ReadFile(path)
		return bytes.Contains(text, []byte("clusters/kept"))
	})
}

func TestEverySignalThatAsksToEndSavesFirst(t *testing.T) {
	t.Parallel()
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(syscall.SIGHUP) && sent == syscall.SIGHUP {
			continue // the tests themselves run under nohup
		}
		folder := t.TempDir()
		s := serveForTest(t, folder, "--state", "state.json")
		s.create(t, "kept")
		_ = s.Process.Signal(sent)
		_, _ = io.Copy(io.Discard, s.log)
		if err := s.Wait(); err != nil {
			t.Errorf("after %v: %v", sent, err)
			continue
		}
		wantKept(t, filepath.Join(folder, "state.json"))
		if left, _ := os.ReadDir(folder); len(left) != 1 {
			t.Errorf("after %v the folder holds %v", sent, left)
		}
	}
}

func TestServingGoesOnWhenTheLogsReaderLeaves(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "state.json")
	s := serveForTest(t, "", "--state", path)
	_ = s.pipe.Close()
	s.create(t, "first")
	s.create(t, "kept")
	s.terminate(t)
	wantKept(t, path)
}

func TestAStateFileThatWasTamperedWithIsWrittenAgain(t *testing.T) {
	t.Parallel()
	for name, tamper := range map[string]func(path string) error{
		"removed": os.Remove,
		"moved":   func(path string) error { return os.Rename(path, path+".old") },
		"emptied": func(path string) error { return os.Truncate(path, 0) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "state.json")
			s := serveForTest(t, "", "--state", path)
			s.create(t, "kept")
			waitForSave(t, path)
			if err := tamper(path); err != nil {
				t.Fatal(err)
			}
			s.terminate(t)
			wantKept(t, path)
		})
	}
}

func TestStateThatCannotBeSavedIsKeptElsewhere(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	s, err := startServe("", []string{"TMPDIR=" + t.TempDir()}, "--state", filepath.Join(folder, "state.json"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.kill)
	s.create(t, "kept")
	if err := os.Rename(folder, filepath.Join(t.TempDir(), "moved")); err != nil {
		t.Fatal(err)
	}
	_ = s.Process.Signal(syscall.SIGTERM)
	log, _ := io.ReadAll(s.log)
	spare := regexp.MustCompile(`The state is in (.+) instead`).FindSubmatch(log)
	if _ = s.Wait(); s.ProcessState.ExitCode() != 2 || spare == nil {
		t.Fatalf("%v\n%s", s.ProcessState, log)
	}
	wantKept(t, string(spare[1]))
}

func TestOneEmulatorToAStateFile(t *testing.T) {
	t.Parallel()
	for name, otherName := range map[string]func(t *testing.T, path string) string{
		"the same name": func(_ *testing.T, path string) string { return path },
		"a link": func(t *testing.T, path string) string {
			link := filepath.Join(t.TempDir(), "link.json")
			if err := os.Symlink(path, link); err != nil {
				t.Fatal(err)
			}
			return link
		},
		"an emptied folder": func(t *testing.T, path string) string {
			hidden, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".*"))
			for _, file := range append(hidden, path) {
				_ = os.Remove(file)
			}
			waitForSave(t, path)
			return path
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "state.json")
			s := serveForTest(t, "", "--state", path)
			s.create(t, "kept")
			waitForSave(t, path)
			second := exec.Command("emulator", "run", "--state", otherName(t, path), "--", "true")
			if output, _ := second.CombinedOutput(); second.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "another emulator is using it") {
				t.Errorf("%v: %s", second.ProcessState, output)
			}
			s.kill()
			serveForTest(t, "", "--state", path).succeeds(t, http.MethodGet, clustersPath+"/kept", "")
		})
	}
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
