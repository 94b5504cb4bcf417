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

// Identity returns the object's kind and name, without the work of printing it.
func (o Object) Identity() (kind, name string) { return o.row.kind.Name, o.row.name }
