package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/validation"
)

func rulesCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "rules [WORD|FIELD|ID]...",
		Short:   "List what Google does to requests, search it, or show one rule with its evidence",
		Example: "  emulator rules scopes\n  emulator rules shielded_instance_config\n  emulator rules dataproc.cluster.update-mask",
		RunE: func(command *cobra.Command, words []string) error {
			rules := rule.Search(validation.Rules(inside.Key{}), strings.Join(words, " "))
			if asJSON {
				return printJSON(command.OutOrStdout(), rules)
			}
			if len(rules) == 0 {
				command.PrintErrf("emulator: no rule matches %q\n", strings.Join(words, " "))
				return exitStatus(1)
			}
			_, err := io.WriteString(command.OutOrStdout(), describeRules(rules))
			return err
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the rules as a JSON list")
	return command
}

func describeRules(rules []rule.Info) string {
	var out strings.Builder
	if len(rules) > 1 {
		for _, r := range rules {
			fmt.Fprintf(&out, "%s\n  %s\n", r.ID, r.Does)
		}
		return out.String()
	}
	r, holds := rules[0], ""
	if r.Since != 0 {
		holds = "from " + r.Since.String()
	}
	if r.Until != 0 {
		holds = strings.TrimSpace(holds + " until " + r.Until.String())
	}
	out.WriteString(r.ID + "\n")
	for _, row := range [][2]string{
		{"does", r.Does}, {"advice", r.Advice}, {"fields", strings.Join(r.Fields, ", ")}, {"holds", holds},
		{"evidence", strings.Join(claimLines(r.Claims), "\n"+strings.Repeat(" ", 12))},
	} {
		if row[1] != "" {
			fmt.Fprintf(&out, "  %-9s %s\n", row[0], row[1])
		}
	}
	return out.String()
}

// claimLines gives each claim a line with its rank, and each of its sources one with a link.
func claimLines(claims []rule.Claim) (lines []string) {
	for _, claim := range claims {
		heading := string(claim.Rank)
		if claim.About != "" {
			heading = claim.About + ": " + heading
		}
		if claim.Reasoning != "" {
			heading += " (" + claim.Reasoning + ")"
		}
		lines = append(lines, heading)
		for _, source := range claim.Sources {
			_, note, _ := strings.Cut(source.Name, " ")
			lines = append(lines, strings.TrimRight("  "+source.URL+" "+note, " "))
		}
	}
	return lines
}
