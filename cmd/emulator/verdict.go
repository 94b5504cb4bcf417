package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/triage/release"
	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/triage/repro"
)

// verdictFlags are the flags that repro, check and sweep share.
type verdictFlags struct {
	formatFlags
	settings repro.Settings
	quiet    bool
}

func (f *verdictFlags) register(command *cobra.Command, timeout time.Duration) {
	flags := command.Flags()
	flags.StringVar(&f.settings.Providers.Mirror, "providers", "", "download nothing, and take providers from this unpacked mirror's `folder`")
	flags.StringVar(&f.settings.Binary, "provider-binary", "", "run this `program` as the provider, to see that a fix works")
	flags.StringVar(&f.settings.AsOf, "as-of", "", "behave as Google did in a month, written `YYYY-MM`")
	flags.DurationVar(&f.settings.Timeout, "timeout", timeout, "the time limit of one run of a configuration")
	flags.BoolVar(&f.quiet, "quiet", false, "print no progress")
	f.registerFormat(command)
}

// answer is what such a command prints.
type answer interface {
	WriteText(io.Writer) error
	WriteMarkdown(io.Writer) error
}

// work reaches an answer and prints it. A signal ends the work, which then cleans up.
func work[A answer](f *verdictFlags, command *cobra.Command, reach func(context.Context, repro.Settings) (A, error)) (none A, _ error) {
	if err := errors.Join(f.checkFormat(), f.settle()); err != nil {
		return none, err
	}
	f.settings.Progress = func(doing string) {
		if !f.quiet {
			command.PrintErrln("emulator:", report.Printable(report.RedactText(doing)))
		}
	}
	ctx, stop := signal.NotifyContext(command.Context(), forwardedSignals()...)
	defer stop()
	outliveReaders() // a reader that leaves must not skip the clean-up
	v, err := reach(ctx, f.settings)
	switch {
	case ctx.Err() != nil:
		command.PrintErrln("emulator: interrupted")
		return none, exitStatus(statusSignalled + int(syscall.SIGINT))
	case err != nil:
		return none, printable(err)
	}
	return v, f.print(command.OutOrStdout(), v, v.WriteText, v.WriteMarkdown)
}

// settleRelease checks the value of --provider-version.
func settleRelease(version *string) error {
	if *version = strings.TrimPrefix(*version, "v"); *version != "" && !release.IsVersion(*version) {
		return fmt.Errorf("--provider-version takes a release such as 6.8.0, not %q", *version)
	}
	return nil
}

// registerRelease adds the flags of a command that picks a release itself.
func (f *verdictFlags) registerRelease(command *cobra.Command, version *string, usage string) {
	command.Flags().StringVar(version, "provider-version", "", usage)
	command.Flags().StringVar(&f.settings.Providers.Registry, "registry", "", "list and download releases at the `URL` of another registry's providers service")
	command.MarkFlagsMutuallyExclusive("provider-binary", "provider-version")
	command.MarkFlagsMutuallyExclusive("providers", "registry")
}

// settle checks the flags before any long work.
func (f *verdictFlags) settle() (err error) {
	s := &f.settings
	if _, err := era.Parse(s.AsOf); s.AsOf != "" && err != nil {
		return err
	}
	if s.Timeout <= 0 {
		return errors.New("--timeout must be more than zero")
	}
	if s.Binary == "" {
		return nil
	}
	if info, err := os.Stat(s.Binary); err != nil || info.IsDir() {
		return fmt.Errorf("--provider-binary: %s is not a program", s.Binary)
	}
	s.Binary, err = filepath.Abs(s.Binary)
	return err
}
