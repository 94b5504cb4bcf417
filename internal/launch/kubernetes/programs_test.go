//go:build unix

package kubernetes

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/cloud/clusterca"
	"github.com/emulator/emulator/internal/cloud/controlplane"
)

// scripts returns a folder of programs that print a version, and otherwise run a script.
func scripts(t *testing.T, version, script string, names ...string) string {
	folder := t.TempDir()
	for _, name := range names {
		text := "#!/bin/sh\n[ \"$1\" = --version ] && { echo 'Version: " + version + "'; exit; }\n" + script + "\n"
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}

func TestEachMissingOrOldProgramIsNamed(t *testing.T) {
	t.Setenv(assetsVariable, scripts(t, "3.3.9", "", etcd))
	t.Setenv("PATH", scripts(t, "v1.20.1", "", apiServer)+":"+scripts(t, "unknown", "", scheduler))
	_, err := Find()
	wantError(t, err, "etcd is version 3.3.9, and the oldest that works is 3.4", "kube-apiserver is version 1.20.1",
		"kube-controller-manager is neither in $KUBEBUILDER_ASSETS nor on PATH", "kube-scheduler --version names no version", "micromamba install")
}

func TestTheAssetsComeBeforeThePath(t *testing.T) {
	t.Setenv(assetsVariable, scripts(t, "3.6.1", "", etcd, apiServer))
	t.Setenv("PATH", scripts(t, "v1.34.0-gke.1", "", etcd, controllerManager, scheduler))
	if _, err := Find(); err != nil {
		t.Error(err)
	}
}

func TestAProgramThatDiesIsNamedAndLeavesNothing(t *testing.T) {
	found := programs{
		etcd:      filepath.Join(scripts(t, "", ": > "+etcdSocket+"; sleep 1000", etcd), etcd),
		apiServer: filepath.Join(scripts(t, "", "echo starting; echo 'Error: unknown flag' >&2; exit 3", apiServer), apiServer),
	}
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	_, err := found.launch(t.Context(), controlplane.Cluster{}, clusterca.New("seed"))
	wantError(t, err, "kube-apiserver has ended (exit status 3)", "Error: unknown flag", "micromamba install")
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
