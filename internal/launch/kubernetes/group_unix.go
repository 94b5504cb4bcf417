//go:build unix

package kubernetes

import (
	"cmp"
	"os/exec"
	"syscall"
	"time"
)

var errUnsupported error

// joinGroup puts a command in the leader's process group, or with 0 in a new one. Cancelling it kills the
// group, and so whatever a wrapper script has started. A terminal's Ctrl-C does not reach the group.
func joinGroup(command *exec.Cmd, leader int) {
	command.SysProcAttr, command.WaitDelay = &syscall.SysProcAttr{Setpgid: true, Pgid: leader}, time.Second
	command.Cancel = func() error { return syscall.Kill(-cmp.Or(leader, command.Process.Pid), syscall.SIGKILL) }
}
