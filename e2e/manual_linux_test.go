//go:build extended

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// Other tests take the commands of these pages from them: TestImageInPodman, and those of sweep_whole_test.go.
var runElsewhere = []string{"docs/containers.md", "docs/sweep-results.md"}

// The commands of these pages run in a clone, and all others in a user's own folder beside it.
var runInClone = []string{"README.md", "docs/reproduce.md", "docs/replay.md", "docs/inspector.md", "docs/performance.md", "docs/architecture.md"}

func TestTheManualsCommandsRun(t *testing.T) {
	t.Parallel()
	for _, page := range manualPages() {
		snippets := examplesIn(page)
		if page == "README.md" { // .ci/run runs that one, as it is the tests
			snippets = slices.DeleteFunc(snippets, func(s snippet) bool { return s.script == "go test ./...\n" })
		}
		if len(snippets) == 0 || slices.Contains(runElsewhere, page) {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			m := newReader(t)
			folder := m.folderFor(page)
			script := "ip link set lo up\nset -x\n"
			for i, s := range snippets {
				script += fmt.Sprintf("{\n%s} > ~/output-%d\n", s.script, i)
			}
			m.runAlone(folder, script)
			for i, s := range snippets {
				if got := string(must(os.ReadFile(fmt.Sprintf("%s/output-%d", m.home, i)))); s.output != "" && got != s.output {
					t.Errorf("%sprints:\n%s", s.script, got)
				}
			}
		})
	}
}

// newReader has all that the manual speaks of installed, and a mirror in the registry's place.
func newReader(t *testing.T) *maintainer {
	m := newMaintainer(t)
	for _, version := range []string{"5.42.0", "6.8.0", "6.16.0", latestProvider} {
		m.addRelease("registry.opentofu.org", version)
	}
	writeFile(t, filepath.Join(m.home, ".tofurc"), fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", m.mirror))
	writeFile(t, filepath.Join(m.home, ".curlrc"), "fail\nsilent\nshow-error\n")
	path := []string{filepath.Dir(emulatorBinary(t)), os.Getenv("PATH"), "/usr/sbin", "/sbin"}
	for _, folder := range []string{"opentofu/bin", "kubernetes/bin", "kubectl/bin", "gke-auth-plugin", "gcloud/bin", "python/bin"} {
		path = slices.Insert(path, 1, tool(t, folder))
	}
	m.env = []string{
		"PATH=" + strings.Join(path, ":"), "HOME=" + m.home, "LC_ALL=C.UTF-8", "CHECKPOINT_DISABLE=1", "CI=true", "GITHUB_ENV=" + m.home + "/github-env",
		"CLOUDSDK_PYTHON=" + tool(t, "gcloud/bin/python3"), "GOBIN=" + m.home, "GOPROXY=off",
	}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "CGO_ENABLED"} {
		m.env = append(m.env, name+"="+strings.TrimSpace(mustRun(t, exec.Command("go", "env", name))))
	}
	return m
}

// folderFor lays out the clone and the user's folder, and returns the one in which a page's commands run.
func (m *maintainer) folderFor(page string) string {
	clone, own := filepath.Join(m.home, "src", "emulator"), filepath.Join(m.home, "src", "own")
	layOut := exec.Command("sh", "-ec", `mkdir -p "$1"
		git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents -t "$1"
		cp -r e2e/testdata/manual "$2"
		cp e2e/testdata/playbook.yml "$2"
		for folder in "$1" "$2"; do ln -s "$3" "$folder/terraform-provider-google"; done
		if [ "$4" = docs/root-modules.md ]; then cp testdata/terraform/gcs-backend/main.tf "$2/backend.tf"; fi`,
		"sh", clone, own, providerProgram(m.t, latestProvider), page)
	layOut.Dir = ".."
	if mustRun(m.t, layOut); slices.Contains(runInClone, page) {
		return clone
	}
	return own
}

// runAlone runs a script with no network but its own loopback, so that it may use port 8080. What it leaves running ends with it.
func (m *maintainer) runAlone(folder, script string) {
	if os.Geteuid() != 0 {
		skip(m.t, "this test needs root, to make namespaces")
	}
	ctx, cancel := context.WithTimeout(m.t.Context(), 20*time.Minute)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-ec", "mount -t proc proc /proc\n"+script)
	shell.Dir, shell.Env = folder, m.env
	shell.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNET, Unshareflags: syscall.CLONE_NEWNS}
	if output, err := shell.CombinedOutput(); err != nil {
		m.t.Fatalf("%v, after:\n%s", err, output[max(0, len(output)-4000):])
	}
}
