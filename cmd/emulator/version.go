package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/explain/era"
)

// version is set by a release's linker flags.
var version string

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the latest month of Google's behaviour that it knows",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Printf("emulator %s (%s %s/%s), Google's behaviour as of %s\n",
				cmp.Or(version, moduleVersion(), "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH, era.Latest)
			return err
		},
	}
}

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}
