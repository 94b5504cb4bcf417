package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"
)

var formats = []string{"text", "json", "markdown"}

// formatFlags choose the form in which a command prints its answer.
type formatFlags struct {
	format string
	json   bool
}

func (f *formatFlags) registerFormat(command *cobra.Command) {
	command.Flags().StringVar(&f.format, "format", "text", "the `form` to print: text, json or markdown")
	command.Flags().BoolVar(&f.json, "json", false, "the same as --format json")
	command.MarkFlagsMutuallyExclusive("json", "format")
}

func (f *formatFlags) checkFormat() error {
	if !slices.Contains(formats, f.format) {
		return fmt.Errorf("--format takes text, json or markdown, not %q", f.format)
	}
	return nil
}

func (f *formatFlags) print(w io.Writer, value any, asText, asMarkdown func(io.Writer) error) error {
	switch {
	case f.json || f.format == "json":
		return printJSON(w, value)
	case f.format == "markdown":
		return asMarkdown(w)
	default:
		return asText(w)
	}
}

func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
