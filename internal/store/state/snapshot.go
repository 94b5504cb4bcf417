package state

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"time"
)

// Snapshot is a world as data. Its JSON is the snapshot file's, so a change to
// it needs a new format version and a migration.
type Snapshot struct {
	Controls
	Projects []ProjectSnapshot `json:"projects"`
}

// Controls are what a test set for one project or for all.
type Controls struct {
	ClockOffset   time.Duration  `json:"clockOffsetNanos,omitempty"`
	OperationTime *time.Duration `json:"operationTimeNanos,omitempty"`
}

// ProjectSnapshot is one project's part of a Snapshot.
type ProjectSnapshot struct {
	ID string `json:"id"`
	Controls
	Minted  uint64   `json:"idsMinted,omitempty"`
	Objects []Object `json:"objects,omitempty"`
	Events  []Event  `json:"events,omitempty"`
}

// Object is one stored object, as REST JSON.
type Object struct {
	Kind    string          `json:"kind"`
	Name    string          `json:"name"`
	Retired bool            `json:"retired,omitempty"`
	Value   json.RawMessage `json:"value"`

	row row // until it is printed
}

// printAll fills in the objects' values. Rows never change, so this slow part needs no lock.
func printAll(objects []Object) {
	for i, object := range objects {
		objects[i].Value, objects[i].row = object.row.json(), row{}
	}
}

// Snapshot returns one project, or with "" the whole world.
func (w *World) Snapshot(projectID string) Snapshot {
	snapshot := w.gather(projectID)
	for _, part := range snapshot.Projects {
		// Retired objects come last, oldest first, so that a restored world forgets them in the same order.
		slices.SortStableFunc(part.Objects, func(a, b Object) int { return cmp.Compare(a.row.retired, b.row.retired) })
		printAll(part.Objects)
	}
	return snapshot
}

func (w *World) gather(projectID string) Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.drainAll()
	objects := map[*project][]Object{}
	for key, r := range w.rows(projectID, slices.Sorted(maps.Keys(w.tables))) {
		objects[r.owner] = append(objects[r.owner], Object{Kind: key.kind, Name: key.name, Retired: r.retired != 0, row: r})
	}
	snapshot := Snapshot{Controls: w.all, Projects: []ProjectSnapshot{}}
	for _, id := range slices.Sorted(maps.Keys(w.projects)) {
		p := w.projects[id]
		if (projectID != "" && id != projectID) || (p.minted == 0 && w.holdsNothing(p)) {
			continue
		}
		part := ProjectSnapshot{ID: id, Controls: p.Controls, Minted: p.minted, Objects: objects[p]}
		if w.busy[p] {
			for _, e := range p.queue.Items() {
				part.Events = append(part.Events, *e)
			}
		}
		snapshot.Projects = append(snapshot.Projects, part)
	}
	if projectID != "" && len(snapshot.Projects) == 0 { // so that restoring it empties the project
		snapshot.Projects = append(snapshot.Projects, ProjectSnapshot{ID: projectID})
	}
	return snapshot
}

// Objects returns up to limit objects of the given kinds, of one project or with "" of all.
func (w *World) Objects(projectID string, kinds []string, limit int) (objects []Object, more bool) {
	objects, more = w.firstObjects(projectID, kinds, limit)
	printAll(objects)
	return objects, more
}

func (w *World) firstObjects(projectID string, kinds []string, limit int) (objects []Object, more bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.drainAll()
	for key, r := range w.rows(projectID, kinds) {
		if len(objects) == limit {
			return objects, true
		}
		objects = append(objects, Object{Kind: key.kind, Name: key.name, row: r})
	}
	return objects, false
}

func (w *World) rows(projectID string, kinds []string) iter.Seq2[rowKey, row] {
	return func(yield func(rowKey, row) bool) {
		more := true
		for _, kind := range kinds {
			if table := w.tables[kind]; table != nil && more {
				table.Scan(func(name string, r row) bool {
					more = (projectID != "" && r.owner.id != projectID) || yield(rowKey{kind: kind, name: name}, r)
					return more
				})
			}
		}
	}
}
