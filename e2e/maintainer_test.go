package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// maintainer runs repro and check with OpenTofu on PATH, an empty home, and a mirror of some releases.
type maintainer struct {
	t                  testing.TB
	home, temp, mirror string
	env                []string
}

func providerProgram(t testing.TB, version string) string {
	if version < "4" {
		return tool(t, "provider-"+version+"/bin/terraform-provider-google*")
	}
	return tool(t, "provider-"+version+"/plugins/*/hashicorp/google/*/*/*")
}

func newMaintainer(t testing.TB, versions ...string) *maintainer {
	t.Helper()
	m := &maintainer{t: t, home: t.TempDir(), temp: t.TempDir(), mirror: t.TempDir()}
	// Whatever would leave the machine meets a closed port on loopback.
	m.env = []string{
		"PATH=" + filepath.Dir(tool(t, "opentofu/bin/tofu")) + ":" + os.Getenv("PATH"), "HOME=" + m.home, "TMPDIR=" + m.temp, "HTTPS_PROXY=http://127.0.0.1:1",
	}
	for _, version := range versions {
		m.addRelease("registry.terraform.io", version)
	}
	return m
}

func (m *maintainer) addRelease(host, version string) {
	program := providerProgram(m.t, version)
	folder := filepath.Join(m.mirror, host, "hashicorp/google", version, runtime.GOOS+"_"+runtime.GOARCH)
	if err := os.MkdirAll(folder, 0o700); err != nil || os.Symlink(program, filepath.Join(folder, filepath.Base(program))) != nil {
		m.t.Fatalf("laying out %s: %v", version, err)
	}
}

func (m *maintainer) command(input string, args ...string) *exec.Cmd {
	command := exec.Command(emulatorBinary(m.t), args...)
	command.Dir, command.Env, command.Stdin = m.home, m.env, strings.NewReader(input)
	return command
}

// run fails the test if the command leaves anything in the folder for temporary files.
func (m *maintainer) run(input string, args ...string) outcome {
	m.t.Helper()
	var stdout, stderr bytes.Buffer
	command := m.command(input, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		m.t.Fatal(err)
	}
	m.wantNothingLeft()
	return outcome{status: command.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}
}

func (m *maintainer) wantNothingLeft() {
	m.t.Helper()
	if left := must(os.ReadDir(m.temp)); len(left) > 0 {
		m.t.Errorf("%s was left behind", left[0].Name())
	}
}

type verdict struct {
	Symptom, Provider, Message, Source string
	Attributes, Rules, Assumptions     []string
	Causes                             []struct{ Provider string }
	Bisect                             struct {
		FixedIn, BrokeIn string
		InNewest         bool
	}

	status int
	text   string
}

func (m *maintainer) verdict(input string, args ...string) (v verdict) {
	m.t.Helper()
	o := m.run(input, append(args, "--json")...)
	if err := json.Unmarshal([]byte(o.stdout), &v); err != nil {
		m.t.Fatalf("%v exited %d: %s%s", args, o.status, o.stdout, o.stderr)
	}
	v.status, v.text = o.status, o.stdout
	return v
}

func (m *maintainer) repro(report string, flags ...string) verdict {
	m.t.Helper()
	return m.verdict(report, append([]string{"repro", "-", "--providers", m.mirror}, flags...)...)
}

func (m *maintainer) check(folder string, flags ...string) verdict {
	m.t.Helper()
	return m.verdict("", append([]string{"check", folder, "--providers", m.mirror}, flags...)...)
}

// want checks the symptom, the exit status, and that the JSON holds some texts.
func (m *maintainer) want(v verdict, symptom string, status int, parts ...string) {
	m.t.Helper()
	if v.Symptom != symptom || v.status != status {
		m.t.Errorf("got %s and status %d, want %s and %d:\n%s", v.Symptom, v.status, symptom, status, v.text)
	}
	for _, part := range parts {
		if !strings.Contains(v.text, part) {
			m.t.Errorf("%q is missing from:\n%s", part, v.text)
		}
	}
}

func report(name string) string {
	return string(must(os.ReadFile("../testdata/issues/" + name + ".md")))
}

// writeFile writes a file that a container's user can read.
func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
