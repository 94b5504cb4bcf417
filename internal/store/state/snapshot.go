package state

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Snapshot is a world as data. Its JSON is the snapshot file's, so a change to
// it needs a new format version and a migration.
type Snapshot struct {
	Controls
	Projects []ProjectSnapshot `json:"-"` // "projects", which is written piece by piece
}

// ProjectSnapshot is one project's part of a Snapshot.
type ProjectSnapshot struct {
	ID string `json:"id"`
	Controls
	Minted  uint64   `json:"idsMinted,omitempty"`
	Objects []Object `json:"-"` // "objects", likewise
	Events  []Event  `json:"events,omitempty"`
}

// Object is one stored object. It shares its bytes with the world, so a snapshot takes little memory.
type Object struct{ row *row }

// Identity returns the object's kind and name, without the work of printing it.
func (o Object) Identity() (kind, name string) { return o.row.kind.Name, o.row.name }

// Printed is an Object as REST JSON.
type Printed struct {
	Kind    string          `json:"kind"`
	Name    string          `json:"name"`
	Retired bool            `json:"retired,omitempty"`
	Value   json.RawMessage `json:"value"`
}

// Print returns the object as JSON.
func (o Object) Print() Printed {
	return Printed{o.row.kind.Name, o.row.name, o.row.retired != 0, o.row.kind.print(o.row.data)}
}

// Kinds maps the name of each kind to it.
type Kinds map[string]*Kind

// Parse checks an object against its kind.
func (k Kinds) Parse(printed Printed) (Object, error) {
	kind := k[printed.Kind]
	if kind == nil {
		return Object{}, fmt.Errorf("%s has the unknown kind %q", printed.Name, printed.Kind)
	}
	value, unreadable := jsontree.ParseOwn(printed.Value)
	data, err := kind.parse(value)
	if err = cmp.Or(unreadable, err); err != nil {
		return Object{}, fmt.Errorf("%s: %w", printed.Name, err)
	}
	r := &row{kind: kind, name: printed.Name, data: data}
	if printed.Retired {
		r.retired = 1 // Restore gives it its place in the line
	}
	return Object{r}, nil
}

// Snapshot returns one project, or with "" the whole world. It holds up no request.
func (w *World) Snapshot(projectID string) Snapshot {
	all := *w.all.Load()
	if projectID != "" {
		part := ProjectSnapshot{ID: projectID} // even if it holds nothing, so that restoring it empties the project
		if p := w.find(projectID); p != nil {
			part = w.snapshotOf(p)
		}
		part.Controls = part.under(all)
		return Snapshot{Projects: []ProjectSnapshot{part}}
	}
	snapshot := Snapshot{Controls: all}
	for _, p := range w.selected("") {
		if c := p.committed.Load(); c.minted > 0 || !c.isEmpty() {
			snapshot.Projects = append(snapshot.Projects, w.snapshotOf(p))
		}
	}
	return snapshot
}

func (w *World) snapshotOf(p *project) ProjectSnapshot {
	w.catchUp(p)
	c := p.committed.Load()
	part := ProjectSnapshot{ID: p.id, Controls: c.Controls, Minted: c.minted}
	for _, r := range c.rows.Items() {
		part.Objects = append(part.Objects, Object{r})
	}
	// Retired objects come last, oldest first, so that a restored world forgets them in the same order.
	slices.SortStableFunc(part.Objects, func(a, b Object) int { return cmp.Compare(a.row.retired, b.row.retired) })
	for _, e := range c.queue.Items() {
		part.Events = append(part.Events, *e)
	}
	return part
}
