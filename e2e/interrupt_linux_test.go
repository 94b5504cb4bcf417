package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// processesIn returns the programs that run in a folder below the given one.
func processesIn(temp string) (programs []string) {
	for _, process := range must(filepath.Glob("/proc/[0-9]*")) {
		if folder, _ := os.Readlink(process + "/cwd"); strings.HasPrefix(folder, temp+"/") {
			program, _ := os.Readlink(process + "/exe")
			programs = append(programs, filepath.Base(program))
		}
	}
	return programs
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("it never came to this: " + what)
		}
	}
}

func TestAnInterruptLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, "6.8.0")
	command := m.command(report("shielded"), "repro", "-", "--providers", m.mirror)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "a provider runs", func() bool { return len(processesIn(m.temp)) > 1 })
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if _ = command.Wait(); command.ProcessState.ExitCode() != 130 {
		t.Errorf("it ended with %v", command.ProcessState)
	}
	m.wantNothingLeft()
	eventually(t, "no process is left", func() bool { return len(processesIn(m.temp)) == 0 })
}

func TestARunHasATimeLimit(t *testing.T) {
	t.Parallel()
	m := newMaintainer(t, latestProvider)
	endless := `resource "terraform_data" "wait" {
  provisioner "local-exec" { command = "sleep 1000" }
}`
	if err := os.WriteFile(filepath.Join(m.home, "main.tf"), []byte(endless), 0o600); err != nil {
		t.Fatal(err)
	}
	m.want(m.check(".", "--timeout", "3s"), "cannot-tell", 2, "time limit of 3s")
	eventually(t, "no process is left", func() bool { return len(processesIn(m.temp)) == 0 })
	if o := m.run(report("shielded"), "repro", "-", "--providers", m.mirror, "--timeout", "1ms"); o.status != 2 || !strings.Contains(o.stdout+o.stderr, "time limit of 1ms") {
		t.Errorf("status %d: %s%s", o.status, o.stdout, o.stderr)
	}
}
