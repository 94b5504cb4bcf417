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

func main() {
	root := &cobra.Command{
		Use:           "emulator",
		Short:         "An offline stand-in for Google Cloud's Dataproc and GKE APIs",
		SilenceErrors: true, SilenceUsage: true,
	}
	root.AddCommand(
		reproCommand(),
		checkCommand(),
		serveCommand(),
		replayCommand(),
		rulesCommand(),
		runCommand(),
		envCommand(),
		healthcheckCommand(),
		versionCommand(),
	)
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
