//go:build extended

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func (s served) isClean() bool {
	return len(processesIn(s.temp)) == 0 && len(must(os.ReadDir(s.temp))) == 0
}

func TestKubernetesLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(gkeProject){
		"delete":    func(p gkeProject) { p.call("DELETE", regionalClusters+"/c", "") },
		"reset":     func(p gkeProject) { p.call("POST", "/_emulator/reset", "") },
		"terminate": func(p gkeProject) { _ = p.Process.Signal(syscall.SIGTERM) },
		"kill":      func(p gkeProject) { _ = p.Process.Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			p := newGKEProject(t)
			k := p.create("c", "")
			if !p.isClean() {
				t.Error("something runs before the first connection")
			}
			k.do("get nodes")
			running := slices.Sorted(slices.Values(processesIn(p.temp)))
			p.wantText(strings.Join(running, " "), "etcd kube-apiserver kube-controller-manager kube-scheduler")
			end(p)
			eventually(t, "no process and no file is left", p.isClean)
		})
	}
}

func TestKubernetesRunsForEightClustersAndNoMore(t *testing.T) {
	p := newGKEProject(t)
	for i := range 8 {
		k := p.create("c"+strconv.Itoa(i), "")
		k.do("create configmap own") // it would exist already if two clusters shared their objects
	}
	ninth := p.create("ninth", "")
	ninth.wantRefusal("get nodes", "at most 8 clusters at once")
	p.call("DELETE", regionalClusters+"/c0", "")
	ninth.do("create configmap own")
}

// programs returns the folders in /proc of the programs that the emulator has started for its clusters.
func (s served) programs() map[string]string {
	found := map[string]string{}
	for _, process := range must(filepath.Glob("/proc/[0-9]*")) {
		if folder, _ := os.Readlink(process + "/cwd"); strings.HasPrefix(folder, s.temp+"/") {
			found[filepath.Base(must(os.Readlink(process+"/exe")))] = process
		}
	}
	return found
}

func TestKubernetesListensOnLoopbackAndNamesAProgramThatDies(t *testing.T) {
	t.Parallel()
	p := newGKEProject(t)
	k := p.create("c", "")
	k.do("get nodes")
	var listening []string
	for line := range strings.Lines(k.run("ss", "-Hlntup").stdout) {
		for name, process := range p.programs() {
			if strings.Contains(line, "pid="+filepath.Base(process)+",") {
				address, _, _ := strings.Cut(strings.Fields(line)[4], ":")
				listening = append(listening, name+" "+address)
			}
		}
	}
	if !slices.Equal(listening, []string{"kube-apiserver 127.0.0.1"}) {
		t.Errorf("these listen: %q", listening)
	}

	if err := syscall.Kill(must(strconv.Atoi(filepath.Base(p.programs()["kube-scheduler"]))), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the other programs have ended", p.isClean)
	k.wantRefusal("get nodes", "kube-scheduler has ended (signal: killed)", "micromamba install")
	p.call("DELETE", regionalClusters+"/c", "")
	p.create("c", "").do("get nodes")
}
