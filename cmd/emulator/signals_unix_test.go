//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"testing"
)

func TestRunForwardsSignals(t *testing.T) {
	t.Parallel()
	for name, sent := range map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP} {
		if signal.Ignored(syscall.SIGHUP) && sent == syscall.SIGHUP {
			continue // the tests themselves run under nohup
		}
		// The emulator must outlive the signal: Terraform still talks to it while it stops.
		script := `trap 'emulator healthcheck && exit 7' ` + name + `; echo ready; while sleep 0.05; do :; done`
		temporary := t.TempDir()
		run := exec.Command("emulator", "run", "--", "sh", "-c", script)
		run.Env, run.SysProcAttr = append(os.Environ(), "TMPDIR="+temporary), &syscall.SysProcAttr{Setsid: true}
		output, _ := run.StdoutPipe()
		if err := run.Start(); err != nil {
			t.Fatal(err)
		}
		_, _ = bufio.NewReader(output).ReadString('\n')
		_ = run.Process.Signal(sent)
		if err := run.Wait(); run.ProcessState.ExitCode() != 7 {
			t.Errorf("after SIG%s: %v, want the trap's status 7", name, err)
		}
		if left, _ := os.ReadDir(temporary); len(left) > 0 {
			t.Errorf("after SIG%s, %s is left", name, left[0].Name())
		}
	}
}
