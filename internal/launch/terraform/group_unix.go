//go:build unix

package terraform

import (
	"os/exec"
	"syscall"
)

// runAsGroup runs a command in a process group of its own, and ends the group with it, providers included.
func runAsGroup(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Start(); err != nil {
		return err
	}
	defer func() { _ = command.Cancel() }() // usually none is left
	return command.Wait()
}
