package server

import (
	"fmt"
	"io"
	"slices"

	"github.com/emulator/emulator/internal/store/snapshot"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Save writes a snapshot of a project: readable JSON that Load takes.
func (s *Server) Save(w io.Writer, project string) error {
	text, err := snapshot.Encode(s.world.Snapshot(project))
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}

// Load reads a snapshot, whose projects replace those with the same ids, or the
// JSON or YAML that a gcloud describe or list command printed, whose resources
// are added as they are. If it fails, nothing has changed.
func (s *Server) Load(r io.Reader) error {
	content, err := snapshot.Read(r)
	if err != nil {
		return err
	}
	if content.Snapshot == nil {
		return s.adopt(content.Described)
	}
	kinds := map[string]state.Kind{}
	for _, a := range apis() {
		for _, kind := range slices.Concat(a.Resources, a.Bookkeeping) {
			kinds[kind.Name] = kind
		}
	}
	return s.world.Restore(*content.Snapshot, kinds)
}

func (s *Server) adopt(described []jsontree.Value) error {
	return s.world.Do(AllProjects, state.Settings{Era: s.era, Version: "v1"}, func(tx *state.Tx) error {
		for i, resource := range described {
			if err := adoptOne(tx, resource); err != nil {
				return fmt.Errorf("resource %d of %d: %s", i+1, len(described), err.Error())
			}
		}
		return nil
	})
}

func adoptOne(tx *state.Tx, resource jsontree.Value) error {
	for _, a := range apis() {
		if a.Adopt == nil {
			continue
		}
		if adopted, err := a.Adopt(tx, resource); adopted || err != nil {
			return err
		}
	}
	return fmt.Errorf("%.80s is neither a snapshot nor a resource as gcloud describes it, with its selfLink or full name", resource)
}
