package e2e

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// served is an "emulator serve --kubernetes". Kubernetes' objects live in its programs, so commands must share one.
type served struct {
	*exec.Cmd
	url, temp string
}

// serveKubernetes starts one, and points later commands at it.
func (w *workspace) serveKubernetes() served {
	w.t.Helper()
	s := served{Cmd: exec.Command(emulatorBinary(w.t), "serve", "--kubernetes", "--listen", "127.0.0.1:0", "--log-format", "none"), temp: w.t.TempDir()}
	s.Env = []string{"KUBEBUILDER_ASSETS=" + tool(w.t, "kubernetes/bin"), "TMPDIR=" + s.temp}
	log := bufio.NewReader(must(s.StderrPipe()))
	if err := s.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		_ = s.Process.Signal(os.Interrupt)
		if rest, _ := io.ReadAll(log); w.t.Failed() {
			w.t.Logf("the emulator's log:\n%s", rest)
		}
		_ = s.Wait()
	})
	line, _ := log.ReadString('\n')
	var listens bool
	if s.url, listens = strings.CutPrefix(strings.TrimSpace(line), "listening on "); !listens {
		w.t.Fatalf("the emulator says %q", line)
	}
	w.pointAt(s.url)
	return s
}

func TestKubernetesLifeCycle(t *testing.T) {
	t.Parallel()
	tf := newTerraform(t, latestProvider, "kubernetes")
	var overrides string
	for name, folder := range map[string]string{"google": latestProvider, "kubernetes": "kubernetes", "helm": "kubernetes"} {
		overrides += fmt.Sprintf("%q = %q\n", "hashicorp/"+name, tool(t, filepath.Join("provider-"+folder, "plugins/*/hashicorp", name, "*/*")))
	}
	tf.write("cli.tfrc", "provider_installation {\ndev_overrides {\n"+overrides+"}\n}\n")
	tf.serveKubernetes()

	tf.wantText(tf.apply().stdout, `address = "198.51.100.`)
	tf.wantEmptyPlan()
	tf.wantText(tf.destroy().stdout, "3 destroyed")
}
