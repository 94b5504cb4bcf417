package state

// Projects returns the ids of the projects that hold something, in order.
func (w *World) Projects() (ids []string) {
	for _, p := range w.selected("") {
		if p.committed.Load().objects > 0 {
			ids = append(ids, p.id)
		}
	}
	return ids
}

// Objects returns up to limit objects of the given kinds, of one project or with "" of all.
func (w *World) Objects(projectID string, kinds []*Kind, limit int) (objects []Object, more bool) {
	projects := w.selected(projectID)
	for _, p := range projects {
		w.catchUp(p)
	}
	for _, kind := range kinds {
		for _, p := range projects {
			for r := range ascend(p.committed.Load().rows, kind, "") {
				if len(objects) == limit {
					return objects, true
				}
				objects = append(objects, Object{r})
			}
		}
	}
	return objects, false
}
