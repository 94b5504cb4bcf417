// Package kubernetes runs a real Kubernetes control plane for a GKE cluster, as plain processes.
package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-version"

	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/server"
)

const (
	etcd              = "etcd"
	apiServer         = "kube-apiserver"
	controllerManager = "kube-controller-manager"
	scheduler         = "kube-scheduler"

	oldestEtcd, oldestKubernetes = "3.4", "1.29"

	assetsVariable = "KUBEBUILDER_ASSETS"
	installAdvice  = "conda-forge's packages etcd and kubernetes-server have them all, as in: micromamba install -c conda-forge etcd kubernetes-server"
)

// programs holds the path of each program, by its name.
type programs map[string]string

// Find returns a back end that uses the programs in $KUBEBUILDER_ASSETS, or else on PATH.
func Find() (*server.Kubernetes, error) {
	if errUnsupported != nil {
		return nil, errUnsupported
	}
	names := []string{etcd, apiServer, controllerManager, scheduler}
	paths, faults := make([]string, len(names)), make([]error, len(names))
	var looking sync.WaitGroup
	for i, name := range names {
		looking.Go(func() { paths[i], faults[i] = find(name) })
	}
	looking.Wait()
	if err := errors.Join(faults...); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, installAdvice)
	}
	found := programs{}
	for i, name := range names {
		found[name] = paths[i]
	}
	return server.NewKubernetes(inside.Key{}, found.launch), nil
}

func find(name string) (string, error) {
	path, err := exec.LookPath(name)
	if assets := os.Getenv(assetsVariable); assets != "" {
		if there, missing := exec.LookPath(assets + string(filepath.Separator) + name); missing == nil {
			path, err = there, nil
		}
	}
	if err != nil {
		return "", fmt.Errorf("%s is neither in $%s nor on PATH", name, assetsVariable)
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	if name == etcd {
		return path, checkVersion(path, oldestEtcd)
	}
	return path, checkVersion(path, oldestKubernetes)
}

var versionNumber = lazy.Regexp(`\d+\.\d+\.\d+`)

func checkVersion(path, oldest string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, path, "--version")
	command.Env, command.WaitDelay = environment(), time.Second
	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s --version failed (%w): %s", path, err, lastLine(string(output)))
	}
	has, err := version.NewVersion(string(versionNumber().Find(output)))
	switch {
	case err != nil:
		return fmt.Errorf("%s --version names no version: %s", path, lastLine(string(output)))
	case has.LessThan(version.Must(version.NewVersion(oldest))):
		return fmt.Errorf("%s is version %s, and the oldest that works is %s", path, has, oldest)
	default:
		return nil
	}
}

// environment keeps the user's proxy and ETCD_* settings from the programs. A version manager's shim needs these two.
func environment() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.Getenv("HOME")}
}

func lastLine(output string) string {
	const longest = 300
	text := strings.TrimSpace(output)
	text = text[strings.LastIndexByte(text, '\n')+1:]
	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}
