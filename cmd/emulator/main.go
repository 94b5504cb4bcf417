// Command emulator is an offline stand-in for Google Cloud's Dataproc and GKE APIs.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// exitStatus is an error that has been reported already, and only sets the status.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "emulator",
		Short:         "An offline stand-in for Google Cloud's Dataproc and GKE APIs",
		SilenceErrors: true, SilenceUsage: true,
	}
	job := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	cobra.EnableCommandSorting = false // the likeliest comes first
	job("Reproduce a bug report:", reproCommand(), replayCommand(), rulesCommand())
	job("Check a configuration or a provider in CI:", checkCommand(), sweepCommand())
	job("Stand in for Google in tests:", runCommand(), serveCommand(), envCommand(), healthcheckCommand())
	root.AddCommand(versionCommand())
	for _, command := range root.Commands() {
		addCompletion(command)
	}
	return root
}

func main() {
	root := rootCommand()
	root.SetArgs(withTerraformSpelling(os.Args[1:]))
	err := root.Execute()
	if status, reported := errors.AsType[exitStatus](err); reported {
		os.Exit(int(status))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "emulator:", err)
		os.Exit(2)
	}
}
