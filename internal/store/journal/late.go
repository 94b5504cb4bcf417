package journal

// Fail records that the operation or job of a request which had succeeded has ended in an error.
// Others may be reading the entry, so a copy takes its place.
func (j *Journal) Fail(e *Entry, message string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.rings[ringKey{e.Project, e.Write}]
	if r == nil || e.Outcome() != Succeeded {
		return
	}
	place := r.upTo(e.Sequence) - 1
	if place < 0 || r.entries[place] != e {
		return
	}
	failed := &Entry{Exchange: e.Exchange, Notes: e.Notes, RequestType: e.RequestType, Version: e.Version, BytesRead: e.BytesRead}
	failed.OperationError = message
	failed.size = failed.estimateSize()
	r.entries[place], r.bytes, j.bytes = failed, r.bytes+failed.size-e.size, j.bytes+failed.size-e.size
	*r.counts.of(e.Outcome())--
	*r.counts.of(failed.Outcome())++
}
