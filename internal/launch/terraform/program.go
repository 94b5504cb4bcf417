// Package terraform drives OpenTofu or Terraform, and finds releases of Google's provider for it.
package terraform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// Program is the path of tofu or terraform.
type Program string

// Find looks for tofu on PATH, and then for terraform.
func Find() (Program, error) {
	for _, name := range []string{"tofu", "terraform"} {
		if path, err := exec.LookPath(name); err == nil {
			return Program(path), nil
		}
	}
	return "", errors.New("neither tofu nor terraform is on PATH. Install OpenTofu (https://opentofu.org/docs/intro/install/, " +
		"or: conda install -c conda-forge opentofu) or Terraform 1.0 or later")
}

// Name is tofu or terraform.
func (p Program) Name() string { return strings.TrimSuffix(filepath.Base(string(p)), ".exe") }

// registryHost is where the program looks for a provider whose source names no host.
func (p Program) registryHost() string {
	if p.Name() == "tofu" {
		return tofuRegistry
	}
	return terraformRegistry
}

// maxOutput bounds what is kept of each of a command's two streams.
const maxOutput = 256 << 20

type boundedBuffer struct{ kept bytes.Buffer }

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.kept.Len()+len(data) > maxOutput {
		return 0, fmt.Errorf("it printed more than the limit of %d MiB", maxOutput>>20)
	}
	return b.kept.Write(data)
}

type output struct {
	stdout, stderr []byte
	failed         bool
}

// run fails only if the program could not run to its end. No process that it started outlives it.
func (p Program) run(ctx context.Context, dir string, env []string, args ...string) (output, error) {
	var stdout, stderr boundedBuffer
	command := exec.CommandContext(ctx, string(p), args...)
	command.Dir, command.Env, command.Stdout, command.Stderr, command.WaitDelay = dir, env, &stdout, &stderr, time.Second
	err := runAsGroup(command)
	if ctx.Err() != nil {
		return output{}, context.Cause(ctx)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited && !errors.Is(err, exec.ErrWaitDelay) {
		return output{}, fmt.Errorf("%s %s: %w", p.Name(), args[0], err)
	}
	return output{stdout.kept.Bytes(), stderr.kept.Bytes(), !command.ProcessState.Success()}, nil
}

// mustRun returns the standard output of a command whose failure is no finding.
func (p Program) mustRun(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	out, err := p.run(ctx, dir, env, args...)
	if err == nil && out.failed {
		err = fmt.Errorf("%s %s failed: %s", p.Name(), args[0], strings.Join(strings.Fields(string(out.stderr)), " "))
	}
	return out.stdout, err
}
