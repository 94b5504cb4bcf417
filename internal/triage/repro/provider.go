package repro

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/triage/complete"
	"github.com/emulator/emulator/internal/triage/release"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// provider is a release that is ready to run.
type provider struct {
	name, version string
	program       string
	env           []string
	schemas       terraform.Schemas
	shapes        tfconfig.Shapes
}

// ownBinary is the version of a provider that the user built.
const ownBinary = "dev"

// releases lists what can be had of a provider, the oldest first. A registry that does not answer may still have a mirror in the user's settings.
func (s *session) releases(ctx context.Context, name string) (versions, notes []string, err error) {
	versions, err = s.Providers.Releases(ctx, s.program, name)
	if err != nil && s.Providers == (terraform.Providers{}) {
		return release.Known(), []string{"the registry's list of releases could not be had, so newer ones than the emulator knows are missing"}, nil
	}
	return release.Sorted(versions), nil, err
}

// choose picks the release and the month.
func (s *session) choose(ctx context.Context) (chosen provider, notes []string, err error) {
	said := s.report.Provider
	wanted := release.Wanted{Version: said.Version, Constraint: said.Constraint, Date: s.report.Date}
	if said.Pulumi != "" {
		var known bool
		wanted.Version, known = release.Wrapped(said.Pulumi)
		if notes = append(notes, "pulumi-gcp "+said.Pulumi+" wraps "+wanted.Version); !known {
			notes[0] += ", by an estimate from its number"
		}
	}
	if said.IsPulumi {
		notes = append(notes, "the Terraform resources beneath the program were run; Pulumi's own layer was not tried")
	}
	chosen = provider{name: terraform.Google, version: cmp.Or(s.Version, wanted.Version)}
	other := terraform.GoogleBeta
	if said.Beta {
		chosen.name, other = other, chosen.name
	}
	if s.Binary != "" {
		s.setDate(wanted.Version, "")
		return provider{name: terraform.Google, version: ownBinary}, notes, nil
	}
	if s.Providers.Mirror == "" && (s.Version != "" || !release.Date(chosen.version).IsZero()) {
		s.setDate(wanted.Version, chosen.version)
		return chosen, notes, nil
	}
	available, more, err := s.releases(ctx, chosen.name)
	if notes = append(notes, more...); err == nil && len(available) == 0 {
		notes, chosen.name = append(notes, "the mirror has no "+chosen.name+", so "+other+" stands in"), other
		available, _, err = s.releases(ctx, chosen.name)
	}
	switch {
	case err != nil:
		return chosen, nil, err
	case len(available) == 0:
		return chosen, nil, fmt.Errorf("%s holds no release of hashicorp/google for this machine, as HOST/hashicorp/google/VERSION/OS_ARCH/", s.Providers.Mirror)
	case s.Version != "" && !slices.Contains(available, s.Version):
		return chosen, nil, fmt.Errorf("%s %s is not in the mirror, whose nearest release is %s", chosen.name, s.Version, release.Nearest(s.Version, available))
	}
	reported, nearest, why := wanted.Choose(available)
	chosen.version = cmp.Or(s.Version, nearest)
	if s.setDate(wanted.Version, chosen.version); s.Version != "" {
		return chosen, notes, nil
	}
	if why != "" {
		notes = append(notes, why)
	}
	if chosen.version != reported {
		source := "mirror"
		if s.Providers.Mirror == "" {
			source = "registry"
		}
		notes = append(notes, fmt.Sprintf("%s is not in the %s; %s is the nearest", reported, source, chosen.version))
	}
	return chosen, notes, nil
}

// setDate takes the report's day, else that of the release that it names, else that of the one that runs.
// A day before the named release cannot be the report's.
func (s *session) setDate(named, run string) {
	const slack = 45 * 24 * time.Hour
	if s.day = s.report.Date; s.day.IsZero() || s.day.Add(slack).Before(release.Date(named)) || s.day.After(time.Now().Add(slack)) {
		s.day = release.Date(cmp.Or(named, run))
	}
	if month, err := era.Parse(s.AsOf); err == nil && era.Of(s.day) != month {
		s.day = month.Start()
	}
	if !s.day.IsZero() {
		s.month = era.Of(s.day).String()
	}
}

// load gets a release, and asks it for its schema.
func (s *session) load(ctx context.Context, name, version string) (*provider, error) {
	path := s.Binary
	if version != ownBinary {
		var err error
		downloading := func() { s.Progress("downloading " + name + " " + version) }
		if path, err = s.Providers.Locate(ctx, s.program, name, version, downloading); err != nil {
			return nil, err
		}
	}
	folder, err := os.MkdirTemp(s.folder, "")
	if err != nil {
		return nil, err
	}
	// Nothing of the user's environment reaches a stranger's configuration. Older providers put their socket in TMPDIR.
	bare := []string{"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "HOME=" + folder, "TMPDIR=.", "TEMP=" + folder}
	p := &provider{name: name, version: version, program: path}
	if p.env, err = (terraform.Installation{Binary: path}).Apply(bare, folder); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(folder, requirementFile), []byte(terraform.Requirement(name, "")), 0o600); err != nil {
		return nil, err
	}
	s.Progress("reading the schema of " + name + " " + version)
	ctx, cancel := s.limited(ctx)
	defer cancel()
	if p.schemas, err = (terraform.Workspace{Program: s.program, Dir: folder, Env: p.env}).Schemas(ctx, complete.Types); err != nil {
		return nil, fmt.Errorf("%s %s does not start: %w", name, version, err)
	}
	p.shapes = tfconfig.ShapesOf(p.schemas.Resources)
	return p, nil
}

const requirementFile = "versions.tf"
