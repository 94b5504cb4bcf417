package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/emulator/emulator/internal/launch/kubernetes"
	"github.com/emulator/emulator/server"
)

// kubernetesFlag is --kubernetes.
type kubernetesFlag bool

func (f *kubernetesFlag) register(flags *pflag.FlagSet) {
	flags.BoolVar((*bool)(f), "kubernetes", false, "put a real Kubernetes API behind each GKE cluster, with programs from $KUBEBUILDER_ASSETS or PATH")
}

// find returns nil without the flag.
func (f kubernetesFlag) find() (*server.Kubernetes, error) {
	if !f {
		return nil, nil
	}
	found, err := kubernetes.Find()
	if err != nil {
		return nil, fmt.Errorf("--kubernetes: %w", err)
	}
	return found, nil
}
