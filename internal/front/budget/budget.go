// Package budget bounds the memory that the requests in progress take. Each bound
// is for a project, or leaves room for the others when one project uses all that it may.
package budget

import (
	"io"
	"sync"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/wire/apierror"
)

// The most that the bodies of the requests in progress may add up to.
const (
	senderLimit = 512 << 20
	totalLimit  = 2 * senderLimit
)

// small is the size up to which a body is never refused, so ordinary requests do not suffer for huge ones.
const small = 256 << 10

// Budget is safe for concurrent use.
type Budget struct {
	turns chan struct{}

	mu    sync.Mutex
	spent int64
	lanes map[string]*lane // of the senders that have a request in progress
}

// lane is what one sender has in progress.
type lane struct {
	users        int
	spent        int64
	large, lists chan struct{}
}

// New returns a budget that is all unspent.
func New() *Budget { return &Budget{turns: make(chan struct{}, maxTurns), lanes: map[string]*lane{}} }

func (b *Budget) join(sender string) *lane {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.lanes[sender]
	if l == nil {
		l = &lane{large: make(chan struct{}, 1), lists: make(chan struct{}, maxLists)}
		b.lanes[sender] = l
	}
	l.users++
	return l
}

func (b *Budget) leave(sender string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.lanes[sender].users--; b.lanes[sender].users == 0 {
		delete(b.lanes, sender)
	}
}

// Meter charges one request's reads to a Budget, until Release.
type Meter struct {
	io.ReadCloser
	budget *Budget
	sender string
	lane   *lane // nil while the body is small
	spent  int64
}

// Meter wraps a body. Sender is its project or, where that is not known yet, whatever stands for it.
// A read past a limit fails rather than waits: streams that wait would starve the others on their HTTP/2 connection.
func (b *Budget) Meter(sender string, body io.ReadCloser) *Meter {
	return &Meter{ReadCloser: body, budget: b, sender: sender}
}

func (m *Meter) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	more := int64(n)
	if m.spent += more; m.spent <= small {
		return n, err
	}
	if m.lane == nil {
		m.lane, more = m.budget.join(m.sender), m.spent
	}
	if !m.charge(more) {
		return n, apierror.Newf(codes.ResourceExhausted,
			"The emulator holds at most %d MiB of one project's requests at once, and %d MiB in all. Send this one again in a moment.",
			senderLimit>>20, totalLimit>>20)
	}
	return n, err
}

func (m *Meter) charge(size int64) (fits bool) {
	m.budget.mu.Lock()
	defer m.budget.mu.Unlock()
	m.lane.spent += size
	m.budget.spent += size
	return m.lane.spent <= senderLimit && m.budget.spent <= totalLimit
}

// Release gives back what was read. The request must be over.
func (m *Meter) Release() {
	if m.lane != nil {
		m.charge(-m.spent)
		m.budget.leave(m.sender)
	}
}
