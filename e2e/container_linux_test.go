//go:build extended

package e2e

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const clustersPath = "/v1/projects/emulator-project/regions/us-central1/clusters"

func TestImageInPodman(t *testing.T) {
	t.Parallel()
	e := startEngine(t)
	e.buildImages(t)
	t.Run("restart", e.testRestart)
	t.Run("second container", e.testSecondContainer)
	t.Run("Compose", e.testCompose)
	t.Run("Testcontainers", e.testTestcontainers)
}

func (e *engine) testRestart(t *testing.T) {
	start := func() {
		e.podman(t, "run "+strings.Join(argumentsOf(t, "docs/containers.md", "docker run"), " "))
		e.awaitHealth(t, "emulator")
	}
	fetch := func(path string, flags ...string) string {
		return e.run(t, append([]string{"/bin/busybox", "wget", "-qO-", "http://127.0.0.1:8080" + path}, flags...)...)
	}
	start()
	if got := e.podman(t, "inspect --format {{.State.Health.Status}} emulator"); got != "healthy" {
		t.Errorf("the container is %q", got)
	}
	status := e.run(t, "cat", "/proc/"+e.podman(t, "inspect --format {{.State.Pid}} emulator")+"/status")
	if !strings.Contains(status, "Uid:\t65532\t65532") {
		t.Errorf("the server does not run as 65532:\n%s", status)
	}
	ca := fetch("/_emulator/ca.pem")
	fetch(clustersPath, "--post-data", `{"clusterName": "example", "config": {}}`)
	cluster := fetch(clustersPath + "/example")

	e.podman(t, "stop emulator")
	e.wantCleanExit(t, "emulator")
	e.podman(t, "rm emulator")
	start()
	if got := fetch("/_emulator/ca.pem"); got != ca || !strings.Contains(ca, "BEGIN CERTIFICATE") {
		t.Errorf("the CA was\n%s\nand is\n%s", ca, got)
	}
	if got := fetch(clustersPath + "/example"); got != cluster {
		t.Errorf("the cluster was\n%s\nand is\n%s", cluster, got)
	}
}

// wantCleanExit fails for a server that ignored the stop signal and was killed.
func (e *engine) wantCleanExit(t *testing.T, container string) {
	t.Helper()
	if got := e.podman(t, "inspect --format {{.State.Status}}:{{.State.ExitCode}} "+container); got != "exited:0" {
		t.Errorf("after the stop, %s is %s", container, got)
	}
}

func (e *engine) testSecondContainer(t *testing.T) {
	e.podman(t, "network create tests")
	e.podman(t, "run --detach --name google --network tests --env EMULATOR_LISTEN=0.0.0.0:9000 emulator")
	e.awaitHealth(t, "google")
	got := e.podman(t, "run --rm --network tests shell wget -qO- http://google:9000/v1/projects/p-example/locations/us-central1/serverConfig")
	if !strings.Contains(got, "defaultClusterVersion") {
		t.Errorf("the client got %s", got)
	}
}

// testCompose runs the docs' example, with OpenTofu in the tests' image and a cluster on a loaded subnetwork.
func (e *engine) testCompose(t *testing.T) {
	compose, folder := tool(t, "compose/bin/docker-compose"), t.TempDir()
	provider := providerProgram(t, latestProvider)
	binary := must(elf.Open(provider))
	defer func() { _ = binary.Close() }()
	loader := strings.TrimRight(string(must(binary.Section(".interp").Data())), "\x00")
	for name, content := range map[string]string{
		"compose.yaml": example(t, "Compose", "yaml"),
		// Copying the two programs into the image would take longer than all the rest. They need the system's loader.
		"compose.override.yaml": fmt.Sprintf("services: {emulator: {stop_grace_period: 10s}, tests: {volumes: [%q, %q, %q]}}",
			tool(t, "opentofu/bin/tofu")+":/usr/local/bin/tofu:ro", provider+":/usr/local/bin/terraform-provider-google:ro", loader+":"+loader+":ro"),
		"Dockerfile": `FROM shell
COPY --from=emulator /emulator /usr/local/bin/
COPY main.tf .tofurc /root/
WORKDIR /root
`,
		".tofurc": "provider_installation {\n  dev_overrides {\n    \"hashicorp/google\" = \"/usr/local/bin\"\n  }\n}\n",
		"shared.json": `[{"kind": "compute#network", "name": "shared", "autoCreateSubnetworks": true, "description": "loaded from a file",
			"selfLink": "https://www.googleapis.com/compute/v1/projects/emulator-project/global/networks/shared"}]`,
		"main.tf": `data "google_compute_network" "shared" { name = "shared" }
resource "google_container_cluster" "example" {
  name               = "example"
  initial_node_count = 1
  network            = data.google_compute_network.shared.id
}
output "network" { value = data.google_compute_network.shared.description }
`,
	} {
		writeFile(t, filepath.Join(folder, name), content)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*commandLimit)
	defer cancel()
	var output bytes.Buffer
	line := append([]string{compose, "--project-directory", folder, "--project-name", "example"}, argumentsOf(t, "docs/containers.md", "docker compose")...)
	up := e.command(ctx, line...)
	up.Stdout, up.Stderr = &output, &output
	if err := up.Start(); err != nil {
		t.Fatal(err)
	}
	wait := sync.OnceValue(up.Wait)
	t.Cleanup(func() {
		if err := wait(); t.Failed() {
			t.Logf("compose up: %v\n%s", err, &output)
		}
	})
	e.awaitHealth(t, "example-emulator-1")
	if wait() != nil || !strings.Contains(output.String(), `network = "loaded from a file"`) {
		t.Error("the tests' container did not apply its configuration")
	}
	e.wantCleanExit(t, "example-emulator-1")
}

func (e *engine) testTestcontainers(t *testing.T) {
	script := fmt.Sprintf("(async () => {\n%s})()", example(t, "Testcontainers", "js"))
	// The reaper is an image to pull.
	got := e.run(t, "env", "NODE_PATH="+tool(t, "testcontainers/node_modules")+":"+tool(t, "node/node_modules"),
		"TESTCONTAINERS_RYUK_DISABLED=true", "METADATA_SERVER_DETECTION=none", "node", "--eval", script)
	if got != "RUNNING" {
		t.Errorf("the example printed %q", got)
	}
}

// example returns the first code block of a language under a heading of the docs.
func example(t *testing.T, heading, language string) string {
	t.Helper()
	_, section, _ := strings.Cut(string(must(os.ReadFile("../docs/containers.md"))), "\n## "+heading+"\n")
	_, code, _ := strings.Cut(section, "```"+language+"\n")
	code, _, found := strings.Cut(code, "```")
	if !found {
		t.Fatalf("the docs have no %s under %q", language, heading)
	}
	return code
}
