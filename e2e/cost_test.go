package e2e

import (
	"fmt"
	"os/exec"
	"testing"
	"time"
)

// BenchmarkVerdict sets the CPU time of repro beside that of init, apply and plan on the configuration
// that it completed, under emulator run. Both count every process that they start.
func BenchmarkVerdict(b *testing.B) {
	for name, version := range map[string]string{"shielded": "6.8.0", "autoscaling-policy": "3.25.0", "made-up-values": latestProvider} {
		b.Run(name, func(b *testing.B) {
			m := newMaintainer(b, version)
			m.repro(report(name), "--keep", "kept")
			m.addRelease("registry.opentofu.org", version)
			const step = "tofu apply -auto-approve && tofu plan"
			script := fmt.Sprintf("rm -rf work && cp -r kept work && cd work && tofu init -plugin-dir=%q && %s && if [ -d step2 ]; then cp step2/* . && %[2]s; fi", m.mirror, step)
			cost := func(command *exec.Cmd) time.Duration {
				mustRun(b, command)
				return command.ProcessState.UserTime() + command.ProcessState.SystemTime()
			}
			var verdict, byHand time.Duration
			for b.Loop() {
				verdict += cost(m.command(report(name), "repro", "-", "--providers", m.mirror))
				byHand += cost(m.command("", "run", "--", "sh", "-c", script))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(verdict.Seconds()/float64(b.N), "cpu-s/verdict")
			b.ReportMetric(float64(verdict)/float64(byHand), "verdict/by-hand")
		})
	}
}
