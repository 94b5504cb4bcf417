package repro

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/verdict"
)

// CheckEmpty fails on a folder that holds anything, before the work whose result would overwrite it.
func CheckEmpty(folder string) error {
	entries, err := os.ReadDir(folder)
	switch {
	case folder == "" || errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("--keep: %w", err)
	case len(entries) > 0:
		return fmt.Errorf("--keep: %s is not empty; name a new folder", folder)
	}
	return nil
}

const secondStep = "step2"

// keep writes the configuration that was run, and how to run it again.
func (s *session) keep(folder string, p *provider, steps []*tfconfig.Node, shown *verdict.Verdict) error {
	version, flags := p.version, ""
	if version == ownBinary {
		version, flags = "", " --provider-binary PATH"
	}
	if s.month != "" {
		flags += " --as-of " + s.month
	}
	files := map[string]string{requirementFile: terraform.Requirement(p.name, version)}
	for i, step := range steps {
		name := configFile
		if i > 0 {
			name, flags = secondStep+"/"+configFile, flags+" --then "+secondStep
		}
		files[name] = step.Print()
		if err := complete.Vet(files[name]); err != nil {
			return fmt.Errorf("--keep: %w", err)
		}
	}
	var readme strings.Builder
	fmt.Fprintf(&readme, "# Reproduction\n\nIn this folder, with `tofu` or `terraform` on PATH and no Google account:\n\n    emulator check .%s\n\n", flags)
	if err := shown.WriteMarkdown(&readme); err != nil {
		return err
	}
	files["README.md"] = readme.String()
	return writeFiles(folder, files)
}
