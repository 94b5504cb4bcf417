package budget

// Decoded, a body may take a hundred times its size, so only a few large ones are worked on at once, one for each project.
const (
	maxTurns = 4
	// largeBody is the size above which a body needs a turn.
	largeBody = 64 << 10
)

// maxLists is how many lists a project may have in progress, since an answer takes memory until its client has read it.
const maxLists = 4

// Turn is a request's leave to take much memory. A nil Turn is that of a request which needs none.
type Turn struct {
	budget  *Budget
	project string
	gates   []chan struct{} // the project's own first, so that its queue holds up no other
}

// ForBody waits until a body of a size, which has been read, may be decoded.
func (b *Budget) ForBody(project string, size int) *Turn {
	if size <= largeBody {
		return nil
	}
	return (&Turn{b, project, []chan struct{}{b.join(project).large, b.turns}}).enter()
}

// ForList waits until a project may have one more list in progress.
func (b *Budget) ForList(project string) *Turn {
	return (&Turn{b, project, []chan struct{}{b.join(project).lists}}).enter()
}

func (t *Turn) enter() *Turn {
	for _, gate := range t.gates {
		gate <- struct{}{}
	}
	return t
}

func (t *Turn) exit() {
	for _, gate := range t.gates {
		<-gate
	}
}

// StandAside gives the turn up while the request only waits, and then queues for it again.
func (t *Turn) StandAside(wait func()) {
	if t != nil {
		t.exit()
		defer t.enter()
	}
	wait()
}

// End gives the turn up for good. It may be called again.
func (t *Turn) End() {
	if t != nil && t.gates != nil {
		t.exit()
		t.budget.leave(t.project)
		t.gates = nil
	}
}
