package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/triage/report"
)

// openInput opens a file, or with - standard input, and returns what to call it.
func openInput(command *cobra.Command, path string) (input io.ReadCloser, name string, err error) {
	if path == "-" {
		return io.NopCloser(command.InOrStdin()), "standard input", nil
	}
	if input, err = os.Open(path); err != nil {
		return nil, "", fmt.Errorf("cannot read %s: %w", path, rootCause(err))
	}
	return input, path, nil
}

// printable makes an error that quotes a stranger's text safe for a terminal.
func printable(err error) error { return printableError{err} }

type printableError struct{ cause error }

func (e printableError) Unwrap() error { return e.cause }

func (e printableError) Error() string {
	lines := strings.Split(report.RedactText(e.cause.Error()), "\n")
	for i := range lines {
		lines[i] = report.Printable(lines[i])
	}
	return strings.Join(lines, "\n")
}
