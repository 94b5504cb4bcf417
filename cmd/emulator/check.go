package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/triage/repro"
	"github.com/emulator/emulator/internal/triage/verdict"
)

type checkFlags struct {
	verdictFlags
	options    repro.CheckOptions
	kubernetes kubernetesFlag
}

func checkCommand() *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use:   "check FOLDER",
		Short: "Apply, plan and destroy a configuration offline, and name the cause of any symptom",
		Long: `Run init, apply, plan and destroy on a copy of a configuration, against a private emulator
and on a state of its own, whatever backend it names. The folder is left as it is.

The exit status is 0 if all is well, 1 on a symptom, and 2 with cannot-tell or an error.`,
		Example: "  emulator check . -var-file prod.tfvars -var project=example",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("check takes one folder, as in: emulator check live/prod")
			}
			return nil
		},
		PreRunE: func(command *cobra.Command, _ []string) error { return strictFromEnvironment(command.Flags()) },
		RunE:    func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	f.register(command, 15*time.Minute)
	flags := command.Flags()
	flags.Func("var", "set a variable, as `NAME=VALUE` (repeatable)", func(text string) error {
		f.options.Variables = append(f.options.Variables, "-var="+text)
		return nil
	})
	flags.Func("var-file", "read variables from a `file` (repeatable)", func(path string) error {
		f.options.Variables = append(f.options.Variables, varFile+path)
		return nil
	})
	flags.BoolVar(&f.options.Strict, "strict", false, strictUsage)
	f.kubernetes.register(flags)
	flags.StringVar(&f.options.Then, "then", "", "apply a second step, with the files of this `folder` in place of the configuration's")
	return command
}

const varFile = "-var-file="

// withTerraformSpelling lets check take -var and -var-file with one hyphen, as Terraform does.
func withTerraformSpelling(args []string) []string {
	if len(args) == 0 || args[0] != "check" {
		return args
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); name == "-var" || name == "-var-file" {
			args[i] = "-" + arg
		}
	}
	return args
}

func (f *checkFlags) run(command *cobra.Command, folder string) (err error) {
	if f.options.Kubernetes, err = f.kubernetes.find(); err != nil {
		return err
	}
	for i, argument := range f.options.Variables {
		if path, isFile := strings.CutPrefix(argument, varFile); isFile {
			found, err := locate(path, folder)
			if err != nil {
				return fmt.Errorf("-var-file: %w", err)
			}
			f.options.Variables[i] = varFile + found
		}
	}
	if f.options.Then != "" {
		if f.options.Then, err = locate(f.options.Then, folder); err != nil {
			return fmt.Errorf("--then: %w", err)
		}
	}
	v, err := work(&f.verdictFlags, command, func(ctx context.Context, settings repro.Settings) (*verdict.Verdict, error) {
		f.options.Settings = settings
		return repro.Check(ctx, folder, f.options)
	})
	switch {
	case err != nil || v.Symptom == verdict.NotReproduced:
		return err
	case v.Symptom == verdict.CannotTell:
		return exitStatus(2)
	}
	return exitStatus(1)
}

// locate finds a path from the working folder, and else from the configuration's, as terraform -chdir would.
func locate(path, folder string) (string, error) {
	for _, place := range []string{path, filepath.Join(folder, path)} {
		if _, err := os.Stat(place); err == nil {
			return filepath.Abs(place)
		}
	}
	return "", fmt.Errorf("there is no %s, here or in %s", path, folder)
}
