package state

import (
	"fmt"
	"slices"
)

// Only returns the snapshot cut down to one project, if it holds that one.
func (s Snapshot) Only(projectID string) (cut Snapshot, found bool) {
	for _, part := range s.Projects {
		if part.ID == projectID {
			part.Controls = part.under(s.Controls)
			cut.Projects = append(cut.Projects, part)
		}
	}
	return cut, cut.Projects != nil
}

// Restore puts the projects of a snapshot in place of those with the same ids, and
// changes no other. It checks the whole snapshot first, so a bad one changes nothing.
func (w *World) Restore(snapshot Snapshot) error {
	if err := snapshot.check(); err != nil {
		return err
	}
	loaded := map[string]*contents{}
	var resizes []resize
	for _, part := range snapshot.Projects {
		if loaded[part.ID] != nil {
			return fmt.Errorf("project %q is there twice", part.ID)
		}
		c, err := w.build(part)
		if err != nil {
			return fmt.Errorf("project %q: %w", part.ID, err)
		}
		loaded[part.ID], resizes = c, append(resizes, resize{w.usageOf(part.ID), c.usage})
	}
	others := slices.DeleteFunc(w.selected(""), func(p *project) bool {
		return loaded[p.id] != nil || p.committed.Load().isEmpty()
	})
	if len(others)+len(loaded) > w.limits.projects {
		return w.limits.tooManyProjects()
	}
	if err := w.checkRoom(resizes); err != nil {
		return err
	}
	// What the file set for all becomes this world's only if nobody else would feel it.
	takesOver := len(others) == 0 && snapshot.Controls != Controls{}
	if takesOver {
		w.all.Store(&snapshot.Controls)
	}
	for id, c := range loaded {
		if !takesOver {
			c.Controls = c.under(snapshot.Controls)
			c.ClockOffset = max(0, c.ClockOffset-w.all.Load().ClockOffset)
		}
		p, err := w.lock(id)
		if err != nil {
			return err
		}
		w.replace(p, c)
		w.unlock(p)
	}
	return nil
}

func (w *World) usageOf(projectID string) usage {
	if p := w.find(projectID); p != nil {
		return p.committed.Load().usage
	}
	return usage{}
}

func (w *World) build(part ProjectSnapshot) (*contents, error) {
	if err := part.check(); err != nil {
		return nil, err
	}
	c := noContents.draft()
	c.Controls, c.minted = part.Controls, part.Minted
	for _, object := range part.Objects {
		r := *object.row
		if r.project = part.ID; r.retired != 0 {
			c.set(c.retire(r))
		} else {
			c.set(&r)
		}
	}
	for _, e := range part.Events {
		if w.config.Handlers[e.Kind] == nil {
			return nil, fmt.Errorf("unknown kind of event %q", e.Kind)
		}
		if e.Settings.Era == 0 {
			return nil, fmt.Errorf("the event for %s has no asOf", e.Name)
		}
		c.schedule(e)
	}
	return c, nil
}
