// Package budget bounds the memory that request bodies take at any one time.
package budget

import (
	"io"
	"sync/atomic"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/wire/apierror"
)

// limit is the most that the bodies of the requests in progress may add up to.
const limit = 512 << 20

// Budget is safe for concurrent use.
type Budget struct {
	spent atomic.Int64
	turns chan struct{}
}

// Decoded, a body may take a hundred times its size, so only a few large ones are worked on at once.
const (
	maxTurns  = 4
	needsTurn = 64 << 10
)

// New returns a budget that is all unspent.
func New() *Budget { return &Budget{turns: make(chan struct{}, maxTurns)} }

// TakeTurn waits until a body of a size, which has been read, may be decoded. Call done when its request is over.
func (b *Budget) TakeTurn(size int) (done func()) {
	if size <= needsTurn {
		return func() {}
	}
	b.turns <- struct{}{}
	return func() { <-b.turns }
}

// Meter charges one request's reads to a Budget, until Release.
type Meter struct {
	io.ReadCloser
	budget *Budget
	spent  int64
}

// Meter wraps a body. A read past the limit fails rather than waits: streams
// that wait would starve the others on their HTTP/2 connection.
func (b *Budget) Meter(body io.ReadCloser) *Meter { return &Meter{ReadCloser: body, budget: b} }

func (m *Meter) Read(p []byte) (int, error) {
	n, err := m.ReadCloser.Read(p)
	m.spent += int64(n)
	if m.budget.spent.Add(int64(n)) > limit && m.spent > small {
		return n, apierror.Newf(codes.ResourceExhausted,
			"The emulator holds at most %d MiB of requests at once. Send this one again in a moment.", limit>>20)
	}
	return n, err
}

// small is the size up to which a body is never refused, so ordinary requests do not suffer for huge ones.
const small = 256 << 10

// Release gives back what was read. The request must be over.
func (m *Meter) Release() { m.budget.spent.Add(-m.spent) }
