package control

import (
	"fmt"
	"io"
	"slices"

	"github.com/emulator/emulator/internal/store/snapshot"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Save writes a snapshot of a project.
func (p *Panel) Save(w io.Writer, project string) error {
	return snapshot.Write(w, p.World.Snapshot(p.World.ProjectID(project)))
}

// Load reads a snapshot or what gcloud printed, and changes no project but the given one.
func (p *Panel) Load(r io.Reader, project string) error {
	kinds := state.Kinds{}
	for _, a := range p.APIs {
		for _, kind := range slices.Concat(a.Resources, a.Bookkeeping) {
			kinds[kind.Name] = kind
		}
	}
	content, err := snapshot.Read(r, kinds)
	switch project = p.World.ProjectID(project); {
	case err != nil:
		return err
	case content.Snapshot == nil:
		return p.adopt(content.Described, project)
	case project == "":
		return p.World.Restore(*content.Snapshot)
	}
	part, found := content.Snapshot.Only(project)
	if !found {
		return fmt.Errorf("the snapshot holds no project %q; POST %s/reset empties a project", project, Prefix)
	}
	return p.World.Restore(part)
}

func (p *Panel) adopt(described []jsontree.Value, project string) error {
	settings := state.Settings{Era: p.Era, Version: "v1"}
	adoptAll := func(in state.Opener) error {
		for i, resource := range described {
			if err := p.adoptOne(in, resource); err != nil {
				return fmt.Errorf("resource %d of %d: %s", i+1, len(described), err.Error())
			}
		}
		return nil
	}
	if project == "" {
		return p.World.DoAcross(settings, adoptAll)
	}
	return p.World.Do(project, settings, func(tx *state.Tx) error {
		return adoptAll(func(wanted string) (*state.Tx, error) {
			if wanted != "" && tx.ProjectID(wanted) != project {
				return nil, fmt.Errorf("it is in project %q, not in %q", wanted, project)
			}
			return tx, nil
		})
	})
}

func (p *Panel) adoptOne(in state.Opener, resource jsontree.Value) error {
	for _, a := range p.APIs {
		if a.Adopt == nil {
			continue
		}
		if adopted, err := a.Adopt(in, resource); adopted || err != nil {
			return err
		}
	}
	return fmt.Errorf("%.80s is neither a snapshot nor a resource as gcloud describes it, with its selfLink or full name", resource)
}
