package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/triage/repro"
	"github.com/emulator/emulator/internal/triage/verdict"
)

type reproFlags struct {
	verdictFlags
	options repro.Options
}

func reproCommand() *cobra.Command {
	var f reproFlags
	command := &cobra.Command{
		Use:   "repro FILE|-",
		Short: "Reproduce a bug report with the real provider, and name the cause",
		Long: `Find the configuration, plan or Pulumi program in a bug report, complete it, and run the report's
release of the provider against a private emulator: apply, plan, the second step, plan. A text with
only requests is replayed. Nothing in the report that could read a file or start a program takes effect.

The exit status is 0 with a verdict, and 2 with cannot-tell or an error.`,
		Example: "  emulator repro issue.md --bisect\n  gh issue view 20203 --comments | emulator repro - --format markdown",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("repro takes one file, or - for standard input")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	f.register(command, 3*time.Minute)
	f.registerRelease(command, &f.options.Version, "run this `release` in place of the report's")
	flags := command.Flags()
	flags.BoolVar(&f.options.Bisect, "bisect", false, "find the releases that broke and fixed it")
	flags.StringVar(&f.options.Keep, "keep", "", "leave the completed configuration in a new `folder`")
	flags.BoolVar(&f.options.Shrink, "shrink", false, "first remove all that the symptom does not need")
	command.MarkFlagsMutuallyExclusive("provider-binary", "bisect")
	return command
}

// maxReport bounds a report, log lines included, which docs/repro.md states.
const maxReport = 256 << 20

func (f *reproFlags) run(command *cobra.Command, path string) error {
	if err := settleRelease(&f.options.Version); err != nil {
		return err
	}
	input, name, err := openInput(command, path)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	// Read before signals are caught, so that Ctrl-C ends a wait for the keyboard.
	text, err := io.ReadAll(io.LimitReader(input, maxReport+1))
	switch {
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", name, rootCause(err))
	case len(text) > maxReport:
		return fmt.Errorf("%s passes the limit of %d MiB; emulator replay reads a log of any length", name, maxReport>>20)
	case len(bytes.TrimSpace(text)) == 0:
		return fmt.Errorf("%s is empty", name)
	}
	v, err := work(&f.verdictFlags, command, func(ctx context.Context, settings repro.Settings) (*verdict.Verdict, error) {
		f.options.Settings = settings
		return repro.Run(ctx, text, f.options)
	})
	if err == nil && v.Symptom == verdict.CannotTell {
		return exitStatus(2)
	}
	return err
}
