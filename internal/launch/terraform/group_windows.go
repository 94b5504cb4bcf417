package terraform

import (
	"os/exec"
	"strconv"
)

// runAsGroup runs a command, and ends its providers too if it is cancelled.
func runAsGroup(command *exec.Cmd) error {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
	return command.Run()
}
