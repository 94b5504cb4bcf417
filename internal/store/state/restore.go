package state

import (
	"cmp"
	"fmt"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Restore puts the projects of a snapshot in place of those with the same ids.
// It checks the whole snapshot first, so a bad one changes nothing.
func (w *World) Restore(snapshot Snapshot, kinds map[string]Kind) error {
	if err := snapshot.check(); err != nil {
		return err
	}
	rows, replaced := make([][]row, len(snapshot.Projects)), map[string]bool{}
	for i, part := range snapshot.Projects {
		if replaced[part.ID] {
			return fmt.Errorf("project %q is there twice", part.ID)
		}
		replaced[part.ID] = true
		var err error
		if rows[i], err = w.vet(part, kinds); err != nil {
			return fmt.Errorf("project %q: %w", part.ID, err)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.checkRoom(replaced, rows); err != nil {
		return err
	}
	if snapshot.Controls != (Controls{}) {
		w.all = snapshot.Controls
	}
	for i, part := range snapshot.Projects {
		w.drop(part.ID)
		p := w.project(part.ID)
		p.Controls, p.minted = part.Controls, part.Minted
		for j, object := range part.Objects {
			r := rows[i][j]
			if r.owner = p; object.Retired {
				r.retired = w.next()
				w.retired = append(w.retired, rowKey{object.Kind, object.Name, r.retired})
			}
			w.set(object.Kind, object.Name, r)
		}
		for _, e := range part.Events {
			e.order = w.next()
			w.setEvent(p, eventKey{e.Kind, e.Name}, &e)
		}
	}
	return nil
}

func (w *World) vet(part ProjectSnapshot, kinds map[string]Kind) ([]row, error) {
	if err := part.check(); err != nil {
		return nil, err
	}
	for _, e := range part.Events {
		if w.config.Handlers[e.Kind] == nil {
			return nil, fmt.Errorf("unknown kind of event %q", e.Kind)
		}
		if e.Settings.Era == 0 {
			return nil, fmt.Errorf("the event for %s has no asOf", e.Name)
		}
	}
	rows := make([]row, len(part.Objects))
	for i, object := range part.Objects {
		kind, known := kinds[object.Kind]
		if !known {
			return nil, fmt.Errorf("%s has the unknown kind %q", object.Name, object.Kind)
		}
		value, parseErr := jsontree.ParseOwn(object.Value)
		data, err := kind.encode(value)
		if err = cmp.Or(parseErr, err); err != nil {
			return nil, fmt.Errorf("%s: %w", object.Name, err)
		}
		rows[i] = row{data: data, typ: kind.typ()}
	}
	return rows, nil
}
