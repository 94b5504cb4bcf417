package kubernetes

import (
	"errors"
	"os/exec"
)

var errUnsupported = errors.New("no Kubernetes control plane is built for Windows: run the emulator in WSL")

func joinGroup(*exec.Cmd, int) {}
