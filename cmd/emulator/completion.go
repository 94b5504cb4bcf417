package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/launch/clientenv"
	"github.com/emulator/emulator/internal/launch/preset"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/triage/release"
	"github.com/emulator/emulator/internal/triage/sweep"
	"github.com/emulator/emulator/validation"
)

// addCompletion tells a shell what a command's arguments and flags take. Without it each would offer file names.
func addCompletion(command *cobra.Command) {
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	switch command.Name() {
	case "repro", "replay", "run":
	case "check":
		command.ValidArgsFunction = folders
	case "sweep":
		command.ValidArgsFunction = oneOf(sweep.Types)
	case "rules":
		command.ValidArgsFunction = oneOf(ruleIDs)
	default:
		command.ValidArgsFunction = cobra.NoFileCompletions
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		complete := oneOf(func() []string { return choices(command.Name(), flag.Name) })
		switch takes, _ := pflag.UnquoteUsage(flag); takes {
		case "", "file", "program":
			return
		case "folder":
			complete = folders
		}
		_ = command.RegisterFlagCompletionFunc(flag.Name, complete) // it fails only for a flag that is missing or has one
	})
}

func choices(command, flag string) (words []string) {
	switch flag {
	case "format":
		if command == "env" {
			return clientenv.FormNames
		}
		return formats
	case "log-format":
		return []string{"text", "json", "none"}
	case "fail-on":
		for _, kind := range finding.Kinds {
			words = append(words, string(kind))
		}
	case "except-rule":
		return ruleIDs()
	case "preset":
		return preset.Names()
	case "direct":
		return []string{clientenv.Registries}
	case "provider-version":
		return release.Known()
	}
	return words
}

func ruleIDs() (ids []string) {
	for _, r := range validation.Rules(inside.Key{}) {
		ids = append(ids, r.ID)
	}
	return ids
}

// oneOf completes the last of a list's words, which commas part.
func oneOf(words func() []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (fitting []string, _ cobra.ShellCompDirective) {
		earlier := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, word := range words() {
			if strings.HasPrefix(earlier+word, typed) {
				fitting = append(fitting, earlier+word)
			}
		}
		return fitting, cobra.ShellCompDirectiveNoFileComp
	}
}
