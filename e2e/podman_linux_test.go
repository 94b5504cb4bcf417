//go:build extended

package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// engine is a podman with mounts, a network and processes of its own. It sees no other engine's
// socket or images and no network but its own, and all that it makes ends with the test.
type engine struct {
	pid    int
	folder string
	env    []string
}

// The default limits are above the hard ones of many CI machines. The rest does without systemd.
const engineSettings = `[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
log_driver = "k8s-file"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
[network]
network_backend = "netavark"
network_config_dir = "/run/networks"
`

// The shell stays as process 1, to reap the containers' monitors.
const engineStart = `mount -t proc proc /proc
mkdir -p /var/lib/containers
for folder in /run /dev/shm /var/lib/containers; do mount -t tmpfs tmpfs $folder; done
ip link set lo up
podman system service --time 0 "$DOCKER_HOST" &
wait`

func startEngine(t *testing.T) *engine {
	t.Helper()
	if _, err := exec.LookPath("podman"); err != nil || os.Geteuid() != 0 {
		skip(t, "this test needs root, and podman, which \".ci/install-tools extended\" installs")
	}
	e := &engine{folder: t.TempDir()}
	socket, settings := filepath.Join(e.folder, "socket"), filepath.Join(e.folder, "containers.conf")
	writeFile(t, settings, engineSettings)
	e.env = []string{
		"PATH=" + os.Getenv("PATH") + ":/usr/sbin:/sbin", "HOME=" + e.folder,
		"CONTAINERS_CONF=" + settings, "DOCKER_HOST=unix://" + socket, "DOCKER_BUILDKIT=0",
	}
	var log bytes.Buffer
	service := exec.Command("sh", "-ec", engineStart)
	service.Env, service.Stderr = e.env, &log
	service.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNET, Unshareflags: syscall.CLONE_NEWNS}
	if err := service.Start(); err != nil {
		skip(t, "making namespaces: "+err.Error())
	}
	e.pid = service.Process.Pid
	t.Cleanup(func() {
		_ = service.Process.Kill()
		_ = service.Wait()
		if t.Failed() {
			t.Logf("the engine's log:\n%s", &log)
		}
	})
	eventually(t, "the engine's socket", func() bool { _, err := os.Stat(socket); return err == nil })
	// The containers' control groups would outlive the namespaces.
	t.Cleanup(func() { _ = e.command(context.Background(), "podman", "rm", "--all", "--force", "--time=0").Run() })
	return e
}

// command runs beside the engine, where its published ports are.
func (e *engine) command(ctx context.Context, args ...string) *exec.Cmd {
	enter := []string{"--target", strconv.Itoa(e.pid), "--mount", "--net", "--pid", "--wdns=" + e.folder}
	command := exec.CommandContext(ctx, "nsenter", slices.Concat(enter, args)...)
	command.Env, command.WaitDelay = e.env, time.Second
	return command
}

// run returns the standard output of a command that must succeed.
func (e *engine) run(t *testing.T, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute) // enough to compile the emulator
	defer cancel()
	var stderr bytes.Buffer
	command := e.command(ctx, args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", args, err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// podman runs a command whose arguments hold no spaces.
func (e *engine) podman(t *testing.T, line string) string {
	t.Helper()
	return e.run(t, append([]string{"podman"}, strings.Fields(line)...)...)
}

// awaitHealth runs a container's health check until it passes. Podman leaves that to a timer of systemd.
func (e *engine) awaitHealth(t *testing.T, container string) {
	t.Helper()
	eventually(t, "the health of "+container, func() bool {
		return e.command(t.Context(), "podman", "healthcheck", "run", container).Run() == nil
	})
}

// buildImages builds the Dockerfile as "emulator". Nothing is pulled: "shell" is BusyBox,
// and with this machine's Go and its caches it stands in for the golang base.
func (e *engine) buildImages(t *testing.T) {
	t.Helper()
	base := t.TempDir()
	mustRun(t, exec.Command("cp", "/bin/busybox", base))
	writeFile(t, filepath.Join(base, "Dockerfile"), `FROM scratch
COPY busybox /bin/busybox
RUN ["/bin/busybox", "sh", "-ec", "/bin/busybox --install -s /bin; mkdir -m 1777 /tmp; mkdir -p /root /usr/local/bin"]
ENV HOME=/root PATH=/usr/local/go/bin:/usr/local/bin:/bin GOPROXY=off
`)
	build := []string{"podman", "build", "--format=docker", "--pull=never", "--network=none", "--ulimit=nofile=4096:4096", "--ulimit=nproc=4096:4096"}
	golang, _, _ := strings.Cut(strings.TrimPrefix(instructions("../Dockerfile")[0], "FROM "), " ")
	e.run(t, slices.Concat(build, []string{"--tag=shell", "--tag=" + golang, base})...)

	mustRun(t, exec.Command("go", "mod", "download"))
	for variable, place := range map[string]string{"GOROOT": "/usr/local/go:ro", "GOMODCACHE": "/root/go/pkg/mod:ro", "GOCACHE": "/root/.cache/go-build"} {
		build = append(build, "--volume="+strings.TrimSpace(mustRun(t, exec.Command("go", "env", variable)))+":"+place)
	}
	inClone := []string{"env", "--chdir", must(filepath.Abs(".."))}
	e.run(t, slices.Concat(inClone, build, argumentsOf(t, "docs/containers.md", "docker build"))...)
}
