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
