package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/support/atomicfile"
	"github.com/emulator/emulator/internal/support/textfile"
	"github.com/emulator/emulator/internal/triage/repro"
	"github.com/emulator/emulator/internal/triage/sweep"
)

type sweepFlags struct {
	verdictFlags
	options  sweep.Options
	hints    []string
	baseline string
	update   bool
}

func sweepCommand() *cobra.Command {
	var f sweepFlags
	command := &cobra.Command{
		Use:   "sweep RESOURCE_TYPE...",
		Short: "Find a provider's bugs by trying each attribute of a resource",
		Long: `Set, zero, add, change and remove each attribute and block of a resource, with the real provider
against a private emulator. Each cause is listed once, the most harmful first.

The exit status is 0 when it ran, 1 on a bug that --baseline lacks, and 2 on an error or
where no attribute could be tried. The types are:

  ` + strings.Join(sweep.Types(), "\n  "),
		Example: "  emulator sweep google_dataproc_cluster\n  emulator sweep google_container_node_pool --path kubelet_config --baseline known-bugs.txt",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("sweep takes resource types, as in: emulator sweep google_dataproc_cluster")
			}
			return nil
		},
		RunE: f.run,
	}
	f.register(command, time.Minute)
	f.registerRelease(command, &f.options.Version, "sweep this `release` in place of the newest")
	flags := command.Flags()
	flags.BoolVar(&f.options.IsBeta, "beta", false, "sweep google-beta")
	flags.StringSliceVar(&f.options.Paths, "path", nil, "sweep only what is under a `path`, such as node_config.kubelet_config (repeatable)")
	flags.StringArrayVar(&f.hints, "hints", nil, "take further valid values from a `file` (repeatable)")
	flags.StringVar(&f.options.Keep, "keep", "", "leave each bug's smallest configuration in a new `folder`")
	flags.StringVar(&f.baseline, "baseline", "", "list only the bugs that this `file` lacks, and exit 1 on any")
	flags.BoolVar(&f.update, "update-baseline", false, "write what is found into the baseline, and exit 0")
	return command
}

// maxListFile bounds a file of hints or a baseline, which docs/sweep.md states.
const maxListFile = 1 << 20

func readListFile(flag, path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s: cannot read %s: %w", flag, path, rootCause(err))
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(textfile.Decode(file), maxListFile+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: cannot read %s: %w", flag, path, rootCause(err))
	case len(text) > maxListFile:
		return nil, fmt.Errorf("%s: %s passes the limit of %d MiB", flag, path, maxListFile>>20)
	}
	return text, nil
}

func (f *sweepFlags) readHints() error {
	for _, path := range f.hints {
		text, err := readListFile("--hints", path)
		if err != nil {
			return err
		}
		hints, err := sweep.ParseHints(path, text)
		if err != nil {
			return err
		}
		f.options.Hints = append(f.options.Hints, hints)
	}
	return nil
}

// readBaseline returns nil without the flag.
func (f *sweepFlags) readBaseline() (*sweep.Baseline, error) {
	if f.baseline == "" {
		if f.update {
			return nil, errors.New("--update-baseline needs --baseline FILE")
		}
		return nil, nil
	}
	text, err := readListFile("--baseline", f.baseline)
	switch isMissing := errors.Is(err, fs.ErrNotExist); {
	case isMissing && !f.update:
		return nil, fmt.Errorf("%w; --update-baseline makes it", err)
	case err != nil && !isMissing:
		return nil, err
	}
	return sweep.ParseBaseline(f.baseline, string(text))
}

func (f *sweepFlags) run(command *cobra.Command, types []string) error {
	baseline, err := f.readBaseline()
	if err := errors.Join(err, f.readHints(), settleRelease(&f.options.Version)); err != nil {
		return printable(err)
	}
	tuneCollector()
	fresh := 0
	r, err := work(&f.verdictFlags, command, func(ctx context.Context, settings repro.Settings) (*sweep.Report, error) {
		f.options.Settings, f.options.Types = settings, types
		r, err := sweep.Run(ctx, f.options)
		if err == nil && baseline != nil {
			fresh = baseline.Compare(r)
		}
		return r, err
	})
	switch {
	case err != nil:
		return err
	case r.Coverage.Tried == 0 && r.Coverage.Attributes > 0: // a gate must not pass a provider that does nothing
		return errors.New("no attribute could be tried")
	case f.update:
		return atomicfile.Write(f.baseline, []byte(baseline.Updated(r)), 0o644)
	case fresh > 0:
		return exitStatus(1)
	}
	return nil
}
