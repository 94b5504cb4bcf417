package main

import (
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const defaultAddress = "127.0.0.1:8080"

func serveCommand() *cobra.Command {
	var flags instanceFlags
	var listen string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve gRPC, REST and the HTTPS proxy on one port",
		Long: "Serve gRPC, REST and the HTTPS proxy on one port, until interrupted.\n\n" +
			"Each flag has a variable, such as EMULATOR_AS_OF for --as-of. The flag wins.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			tuneCollector()
			ctx, stop := signal.NotifyContext(command.Context(), forwardedSignals()...)
			defer stop()
			if err := fillFromEnvironment(command.Flags()); err != nil {
				return err
			}
			emulator, err := flags.start(listen)
			if err != nil {
				return err
			}
			if flags.logFormat == "json" {
				emulator.log.Info("listening", "url", emulator.URL())
			} else {
				_, _ = fmt.Fprintln(emulator.log, "listening on", emulator.URL())
			}
			<-ctx.Done()
			return emulator.stop()
		},
	}
	flags.register(command.Flags(), "text")
	command.Flags().StringVar(&listen, "listen", defaultAddress, "the `address` to listen on; port 0 picks a free one")
	command.Flags().StringVar(&flags.options.CADir, "ca-dir", "", "keep the proxy's CA in a `folder` across restarts")
	command.Flags().StringSliceVar(&flags.options.AllowHosts, "allow-host", nil,
		"a further host `name` under which the control routes answer (repeatable)")
	return command
}

// fillFromEnvironment sets each flag that was not given from its variable.
func fillFromEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "EMULATOR_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		text := os.Getenv(name)
		if flag.Changed || text == "" {
			return
		}
		values := []string{text}
		if flag.Value.Type() == "stringArray" {
			values = filepath.SplitList(text)
		}
		for _, value := range values {
			if cause := flag.Value.Set(value); cause != nil {
				err = fmt.Errorf("invalid value %q of %s: %w", value, name, cause)
			}
		}
	})
	return err
}
