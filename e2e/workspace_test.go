package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emulator/emulator/server/servertest"
)

// commandLimit ends a client that retries for ever.
const commandLimit = 3 * time.Minute

// workspace is a folder in which commands run, each under an "emulator run" of
// its own. A state file carries the resources from one to the next.
type workspace struct {
	t      *testing.T
	folder string
	env    []string
	prefix []string // what stands before each command
}

// newWorkspace passes runFlags to each "emulator run".
func newWorkspace(t *testing.T, runFlags ...string) *workspace {
	t.Helper()
	w := &workspace{t: t, folder: t.TempDir()}
	w.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.folder, "TMPDIR=" + os.TempDir()}
	w.prefix = slices.Concat([]string{emulatorBinary(t), "run", "--state", "state.json", "--log-format", "json"}, runFlags, []string{"--"})
	return w
}

// attach points later commands at an emulator that the test can steer.
func (w *workspace) attach(flags ...string) *servertest.Emulator {
	w.t.Helper()
	emulator := servertest.Start(w.t)
	w.pointAt(emulator.URL(), flags...)
	return emulator
}

// pointAt gives later commands what "emulator env" prints, in place of an emulator of their own.
func (w *workspace) pointAt(url string, flags ...string) {
	w.t.Helper()
	w.prefix = nil
	printed := w.run(append([]string{emulatorBinary(w.t), "env", "--url", url, "--format", "github"}, flags...)...)
	w.env = append(w.env, strings.Split(strings.TrimSpace(printed.stdout), "\n")...)
}

func (w *workspace) write(name, content string) string {
	w.t.Helper()
	path := filepath.Join(w.folder, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		w.t.Fatal(err)
	}
	return path
}

// outcome is what a command did.
type outcome struct {
	status         int
	stdout, stderr string
	requests       []request
}

type request struct {
	API, Method, Path string
	Status            int
}

var logLine = regexp.MustCompile(`\{"time":.*"msg":"request".*\}\n`)

// try runs a command that may fail. A call that the emulator lacks fails the test.
func (w *workspace) try(args ...string) outcome {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), commandLimit)
	defer cancel()
	line := slices.Concat(w.prefix, args)
	command := exec.CommandContext(ctx, line[0], line[1:]...)
	var stdout, stderr bytes.Buffer
	command.Dir, command.Env, command.Stdout, command.Stderr = w.folder, w.env, &stdout, &stderr
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, 10*time.Second
	if err := command.Run(); command.ProcessState == nil || ctx.Err() != nil {
		w.t.Fatalf("%v: %v\n%s%s", args, err, &stdout, &stderr)
	}
	o := outcome{status: command.ProcessState.ExitCode(), stdout: stdout.String(), stderr: logLine.ReplaceAllString(stderr.String(), "")}
	for _, text := range logLine.FindAll(stderr.Bytes(), -1) {
		var r request
		if err := json.Unmarshal(text, &r); err != nil {
			w.t.Fatalf("log line %s: %v", text, err)
		}
		if o.requests = append(o.requests, r); r.Status == http.StatusNotImplemented {
			w.t.Errorf("%v: not implemented: %+v", args, r)
		}
	}
	return o
}

// run runs a command that must succeed.
func (w *workspace) run(args ...string) outcome {
	w.t.Helper()
	o := w.try(args...)
	if o.status != 0 {
		w.t.Fatalf("%v exited %d:\n%s%s", args, o.status, o.stdout, o.stderr)
	}
	return o
}

// count returns how often an RPC succeeded.
func (o outcome) count(method string) (n int) {
	for _, r := range o.requests {
		if r.Method == method && r.Status == http.StatusOK {
			n++
		}
	}
	return n
}

func (w *workspace) wantCalls(o outcome, methods ...string) {
	w.t.Helper()
	for _, method := range methods {
		if o.count(method) == 0 {
			w.t.Errorf("no %s succeeded among %+v", method, o.requests)
		}
	}
}

func (w *workspace) wantText(got string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			w.t.Errorf("%q is missing from:\n%s", part, got)
		}
	}
}

// wantGone checks that the state file holds no resource whose name has one of the parts. Storage objects may stay.
func (w *workspace) wantGone(parts ...string) {
	w.t.Helper()
	var state struct {
		Projects []struct{ Objects []struct{ Name string } }
	}
	text, err := os.ReadFile(filepath.Join(w.folder, "state.json"))
	if err == nil {
		err = json.Unmarshal(text, &state)
	}
	if err != nil || len(state.Projects) == 0 {
		w.t.Fatalf("reading the state: %d projects, %v", len(state.Projects), err)
	}
	for _, project := range state.Projects {
		for _, object := range project.Objects {
			holds := func(part string) bool { return strings.Contains(object.Name, part) }
			if strings.HasPrefix(object.Name, "projects/") && slices.ContainsFunc(parts, holds) {
				w.t.Errorf("%s is still there", object.Name)
			}
		}
	}
}
