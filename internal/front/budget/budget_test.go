package budget

import (
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { return len(p), nil }

func read(b *Budget, size int64) (*Meter, error) {
	meter := b.Meter(io.NopCloser(io.LimitReader(zeros{}, size)))
	_, err := io.Copy(io.Discard, meter)
	return meter, err
}

func TestOnlyLargeBodiesAreRefusedAndOnlyWhileTheBudgetIsSpent(t *testing.T) {
	b := New()
	first, err := read(b, limit)
	if err != nil {
		t.Fatalf("a body of the whole budget: %v", err)
	}
	refused, err := read(b, 1<<20)
	if err == nil || !strings.Contains(err.Error(), "at most 512 MiB") {
		t.Errorf("one more large body: %v", err)
	}
	ordinary, err := read(b, 100<<10)
	if err != nil {
		t.Errorf("an ordinary body: %v", err)
	}
	for _, meter := range []*Meter{first, refused, ordinary} {
		meter.Release()
	}
	if _, err := read(b, limit); err != nil {
		t.Errorf("after the others ended: %v", err)
	}
}

func TestLargeBodiesTakeTurnsAndSmallOnesNeverWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, began := New(), time.Now()
		waited := make([]time.Duration, 6)
		var group sync.WaitGroup
		for i, size := range []int{1 << 20, 1 << 20, 1 << 20, 1 << 20, 64<<10 + 1, 64 << 10} {
			group.Go(func() {
				defer b.TakeTurn(size)()
				waited[i] = time.Since(began)
				time.Sleep(time.Second)
			})
			synctest.Wait()
		}
		group.Wait()
		if want := []time.Duration{0, 0, 0, 0, time.Second, 0}; !slices.Equal(waited, want) {
			t.Errorf("on the test's clock they waited %v, want %v", waited, want)
		}
	})
}
