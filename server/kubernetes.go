package server

import (
	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/support/inside"
)

// Kubernetes is a back end that runs a real Kubernetes API for each GKE cluster. The server starts no
// program itself, so it is handed one. Several servers may share it.
type Kubernetes struct{ launch controlplane.Launcher }

// NewKubernetes is for the emulator's own packages.
func NewKubernetes(_ inside.Key, launch controlplane.Launcher) *Kubernetes {
	return &Kubernetes{launch}
}
