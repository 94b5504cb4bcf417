package e2e

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// cost returns the CPU time of a command, with every process that it starts.
func cost(b *testing.B, command *exec.Cmd) time.Duration {
	if err := command.Run(); err != nil {
		b.Fatalf("%v: %v", command.Args, err)
	}
	return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// BenchmarkVerdict sets the CPU time of repro beside that of init, apply and plan on the configuration
// that it completed, under emulator run.
func BenchmarkVerdict(b *testing.B) {
	for name, version := range map[string]string{"shielded": "6.8.0", "autoscaling-policy": "3.25.0", "made-up-values": latestProvider} {
		b.Run(name, func(b *testing.B) {
			m := newMaintainer(b, version)
			m.repro(report(name), "--keep", "kept")
			m.addRelease("registry.opentofu.org", version)
			const step = "tofu apply -auto-approve && tofu plan"
			script := fmt.Sprintf("rm -rf work && cp -r kept work && cd work && tofu init -plugin-dir=%q && %s && if [ -d step2 ]; then cp step2/* . && %[2]s; fi", m.mirror, step)
			var verdict, byHand time.Duration
			for b.Loop() {
				verdict += cost(b, m.command(report(name), "repro", "-", "--providers", m.mirror))
				byHand += cost(b, m.command("", "run", "--", "sh", "-c", script))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(verdict.Seconds()/float64(b.N), "cpu-s/verdict")
			b.ReportMetric(float64(verdict)/float64(byHand), "verdict/by-hand")
		})
	}
}

// BenchmarkSweep sets the CPU time of a whole sweep, divided by its cases, beside that of repro on every third case that it reports.
func BenchmarkSweep(b *testing.B) {
	for _, kind := range []string{"google_dataproc_cluster", "google_container_node_pool", "google_container_cluster"} {
		b.Run(kind, func(b *testing.B) {
			m := newMaintainer(b, latestProvider)
			var perCase, perRepro float64
			for b.Loop() {
				var printed strings.Builder
				var s swept
				sweep := m.command("", "sweep", kind, "--providers", m.mirror, "--json")
				sweep.Stdout = &printed
				spent := cost(b, sweep)
				if err := json.Unmarshal([]byte(printed.String()), &s); err != nil {
					b.Fatal(err)
				}
				perCase += spent.Seconds() / float64(s.Coverage.Cases)
				var sample []bug
				for some := range slices.Chunk(s.Bugs, 3) {
					sample = append(sample, some[0])
				}
				for _, found := range sample {
					issue := "```hcl\n" + strings.Join(found.Configurations, "```\n\nThen I changed it to this:\n\n```hcl\n") + "```\n"
					perRepro += cost(b, m.command(issue, "repro", "-", "--providers", m.mirror)).Seconds() / float64(len(sample))
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(perCase/float64(b.N), "cpu-s/case")
			b.ReportMetric(perCase/perRepro, "case/repro")
		})
	}
}
