package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/replay"
	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/server"
)

type replayFlags struct {
	asOf, compare, failOn, format string
	json, defaults, lenient       bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "replay FILE|-",
		Short: "Replay the requests in a bug report, and say what Google does to them",
		Long: `Replay the Dataproc and GKE requests in a text, and name the rule behind each refusal and change.

The text may be a whole issue, a Terraform or Pulumi debug log, the output of gcloud --log-http,
describe or export, a curl command, JSON, a Python literal, proto text or audit log entries.

The exit status is 0 whatever the API answers, 1 if --fail-on matches, and 2 if no request can be read.`,
		Example: "  emulator replay debug.log --as-of 2024-11\n  pbpaste | emulator replay - --format markdown",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("replay takes one file, or - for standard input")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	flags := command.Flags()
	flags.StringVar(&f.asOf, "as-of", "", "behave as Google did in a month, written `YYYY-MM`")
	flags.StringVar(&f.compare, "compare-as-of", "", "show what Google changed between two months, written `YYYY-MM,YYYY-MM`")
	flags.StringVar(&f.failOn, "fail-on", "", "exit 1 on these `kinds` of finding: rejected,changed,dropped,ignored,defaulted")
	flags.StringVar(&f.format, "format", "text", "the `form` to print: text, json or markdown")
	flags.BoolVar(&f.json, "json", false, "the same as --format json")
	flags.BoolVar(&f.defaults, "defaults", false, "list each field that the server filled")
	flags.BoolVar(&f.lenient, "lenient", false, "pass over fields and enum values that the emulator does not know")
	command.MarkFlagsMutuallyExclusive("as-of", "compare-as-of")
	command.MarkFlagsMutuallyExclusive("json", "format")
	return command
}

func (f replayFlags) run(command *cobra.Command, path string) error {
	failOn, badKind := report.ParseFailOn(f.failOn)
	options, badMonths := f.options()
	write, badFormat := f.writer()
	if err := errors.Join(badKind, badMonths, badFormat); err != nil {
		return err
	}
	input, name, err := openInput(command, path)
	if err != nil {
		return err
	}
	defer func() { _ = input.Close() }()
	result, err := replay.Run(command.Context(), input, options)
	if err != nil {
		return fmt.Errorf("%s: %w", name, printable(err))
	}
	if err := write(result, command.OutOrStdout(), f.defaults); err != nil {
		return err
	}
	if n := report.Failing(result.Findings(), failOn); n > 0 {
		command.PrintErrf("emulator: --fail-on matches %s\n", report.Count(n, "finding"))
		return exitStatus(1)
	}
	return nil
}

func (f replayFlags) options() (replay.Options, error) {
	options := server.ReplayOptions(inside.Key{}, f.asOf, f.lenient)
	if f.compare != "" {
		if options.Earlier, options.AsOf, _ = strings.Cut(f.compare, ","); options.Earlier == "" || options.AsOf == "" {
			return options, fmt.Errorf("--compare-as-of takes two months, such as 2022-06,2024-11, not %q", f.compare)
		}
	}
	for _, month := range []string{options.Earlier, options.AsOf} {
		if _, err := era.Parse(month); month != "" && err != nil {
			return options, err
		}
	}
	return options, nil
}

func (f replayFlags) writer() (func(r *replay.Report, w io.Writer, showDefaults bool) error, error) {
	switch {
	case f.json || f.format == "json":
		return func(r *replay.Report, w io.Writer, _ bool) error { return printJSON(w, r) }, nil
	case f.format == "text":
		return (*replay.Report).WriteText, nil
	case f.format == "markdown":
		return (*replay.Report).WriteMarkdown, nil
	default:
		return nil, fmt.Errorf("--format takes text, json or markdown, not %q", f.format)
	}
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
