package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/agreement"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/triage/replay"
	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/server"
)

type replayFlags struct {
	formatFlags
	gate                        gateFlags
	asOf, compare               string
	defaults, lenient, requests bool
	minAgreement                percentage
}

func replayCommand() *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "replay FILE|FOLDER|-...",
		Short: "Replay the requests in a bug report or a recording, and say what Google does to them",
		Long: `Replay the Dataproc and GKE requests in a text, and name the rule behind each refusal and change.

The text may be a whole issue, a Terraform or Pulumi debug log, the output of gcloud --log-http,
describe or export, a curl command, JSON, a Python literal, proto text or audit log entries.

For recordings (HAR, go-vcr cassettes, Config Connector's _http.log), several files or a folder, it
prints the share of fields in which the emulator answers as Google did, and what differs.

The exit status is 0 whatever the API answers, 1 if --fail-on matches or the share is below
--min-agreement, and 2 if no request can be read or nothing can be compared.`,
		Example: "  emulator replay debug.log --as-of 2024-11\n  pbpaste | emulator replay - --format markdown\n" +
			"  emulator replay cassettes/ --min-agreement 95",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("replay takes one file, or - for standard input, or several recordings or folders")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error { return f.run(command, args) },
	}
	flags := command.Flags()
	flags.StringVar(&f.asOf, "as-of", "", "behave as Google did in a month, written `YYYY-MM`")
	flags.StringVar(&f.compare, "compare-as-of", "", "show what Google changed between two months, written `YYYY-MM,YYYY-MM`")
	f.gate.register(flags)
	f.registerFormat(command)
	flags.BoolVar(&f.defaults, "defaults", false, "list each field that the server filled")
	flags.BoolVar(&f.lenient, "lenient", false, "pass over fields and enum values that the emulator does not know")
	flags.Var(&f.minAgreement, "min-agreement", "exit 1 if less than this `percentage` of fields agrees with Google's answers")
	flags.BoolVar(&f.requests, "requests", false, "go through a recording request by request, as through a bug report")
	command.MarkFlagsMutuallyExclusive("as-of", "compare-as-of")
	return command
}

func (f replayFlags) run(command *cobra.Command, paths []string) error {
	gate, badGate := f.gate.parse()
	options, badMonths := f.options()
	if err := errors.Join(badGate, badMonths, f.checkFormat()); err != nil {
		return err
	}
	byRequest := f.requests || f.defaults || f.gate.failOn != "" || f.compare != ""
	if len(paths) > 1 || agreement.IsFolder(paths[0]) || f.minAgreement.isSet {
		if byRequest {
			return errors.New("--requests, --defaults, --fail-on and --compare-as-of take one file, and no --min-agreement")
		}
		return f.measure(command, paths, options)
	}
	result, name, err := replayFile(command, paths[0], options)
	if err != nil {
		return err
	}
	if result.IsRecording && !byRequest {
		var summary agreement.Summary
		summary.Add(name, result)
		return f.conclude(command, &summary)
	}
	err = f.print(command.OutOrStdout(), result,
		func(w io.Writer) error { return result.WriteText(w, f.defaults) },
		func(w io.Writer) error { return result.WriteMarkdown(w, f.defaults) })
	if n := gate.Failing(result.Findings()); err == nil && n > 0 {
		command.PrintErrf("emulator: --fail-on matches %s\n", report.Count(n, "finding"))
		return exitStatus(1)
	}
	return err
}

func replayFile(command *cobra.Command, path string, options replay.Options) (result *replay.Report, name string, err error) {
	input, name, err := openInput(command, path)
	if err != nil {
		return nil, name, err
	}
	defer func() { _ = input.Close() }()
	options.File, options.FiledUnder = path, agreement.MonthOf(path)
	if result, err = replay.Run(command.Context(), input, options); err != nil {
		return nil, name, fmt.Errorf("%s: %w", report.Printable(name), printable(err))
	}
	return result, name, nil
}

// measure replays each recording on an emulator of its own.
func (f replayFlags) measure(command *cobra.Command, paths []string, options replay.Options) error {
	files, err := agreement.Files(paths)
	if err != nil {
		return printable(err)
	}
	var summary agreement.Summary
	options.AsRecording = true
	for _, file := range files {
		switch result, name, err := replayFile(command, file, options); {
		case err == nil:
			summary.Add(name, result)
		case errors.Is(err, paste.ErrNothingToReplay) && len(files) > 1:
			summary.Skipped = append(summary.Skipped, name)
		default:
			return err
		}
	}
	return f.conclude(command, &summary)
}

func (f replayFlags) conclude(command *cobra.Command, summary *agreement.Summary) error {
	if err := summary.Finish(); err != nil {
		return err
	}
	err := f.print(command.OutOrStdout(), summary, summary.WriteText, summary.WriteMarkdown)
	if err == nil && summary.IsBelow(f.minAgreement.value) {
		command.PrintErrf("emulator: %.1f%% is below --min-agreement %v\n", summary.Percent, f.minAgreement.value)
		return exitStatus(1)
	}
	return err
}

// percentage is a flag's value from 0 to 100.
type percentage struct {
	value float64
	isSet bool
}

func (p *percentage) Type() string   { return "percentage" }
func (p *percentage) String() string { return fmt.Sprint(p.value) }

func (p *percentage) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	// A fraction such as 0.95 is meant as 95, and would let anything pass.
	if isValid := value == 0 || value >= 1 && value <= 100; err != nil || !isValid {
		return errors.New("write a percentage from 1 to 100, such as 95, or 0 for no limit")
	}
	*p = percentage{value, true}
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
