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

func read(b *Budget, sender string, size int64) (*Meter, error) {
	meter := b.Meter(sender, io.NopCloser(io.LimitReader(zeros{}, size)))
	_, err := io.Copy(io.Discard, meter)
	return meter, err
}

func TestOnlyLargeBodiesAreRefusedAndOnlyWhileTheBudgetIsSpent(t *testing.T) {
	b := New()
	var meters []*Meter
	for _, step := range []struct {
		sender  string
		size    int64
		refused bool
	}{
		{"a", senderLimit, false}, {"a", 1 << 20, true}, {"a", 100 << 10, false},
		{"b", senderLimit - 1<<20, false}, {"c", 2 << 20, true}, {"c", 100 << 10, false},
	} {
		meter, err := read(b, step.sender, step.size)
		if meters = append(meters, meter); (err != nil) != step.refused || (err != nil && !strings.Contains(err.Error(), "at most 512 MiB")) {
			t.Errorf("%+v: %v", step, err)
		}
	}
	for _, meter := range meters {
		meter.Release()
	}
	if b.spent != 0 || len(b.lanes) != 0 {
		t.Errorf("%d bytes and %d lanes are left", b.spent, len(b.lanes))
	}
}

// waits starts a request for each project in order, which takes a second, and returns how many seconds each waited.
func waits(t *testing.T, projects string, take func(b *Budget, project string) *Turn, work func(*Turn)) []int {
	waited := make([]int, len(projects))
	synctest.Test(t, func(t *testing.T) {
		b, began := New(), time.Now()
		var group sync.WaitGroup
		for i, project := range projects {
			group.Go(func() {
				turn := take(b, string(project))
				defer turn.End()
				waited[i] = int(time.Since(began).Seconds())
				work(turn)
			})
			synctest.Wait()
		}
		if group.Wait(); len(b.lanes) != 0 {
			t.Errorf("%d lanes are left", len(b.lanes))
		}
	})
	return waited
}

func TestTurns(t *testing.T) {
	body := func(size int) func(*Budget, string) *Turn {
		return func(b *Budget, project string) *Turn { return b.ForBody(project, size) }
	}
	works := func(*Turn) { time.Sleep(time.Second) }
	isDelayed := func(turn *Turn) { turn.StandAside(func() { time.Sleep(time.Second) }) }
	for name, c := range map[string]struct {
		projects string
		take     func(*Budget, string) *Turn
		work     func(*Turn)
		want     []int
	}{
		"four large bodies at once":           {"abcde", body(largeBody + 1), works, []int{0, 0, 0, 0, 1}},
		"a project's queue holds up no other": {"aaaab", body(largeBody + 1), works, []int{0, 1, 2, 3, 0}},
		"small bodies never wait":             {"aaaaa", body(largeBody), works, []int{0, 0, 0, 0, 0}},
		"delayed ones hold up nobody":         {"aabcde", body(largeBody + 1), isDelayed, []int{0, 0, 0, 0, 0, 0}},
		"four lists for each project":         {"aaaaab", (*Budget).ForList, works, []int{0, 0, 0, 0, 1, 0}},
	} {
		if got := waits(t, c.projects, c.take, c.work); !slices.Equal(got, c.want) {
			t.Errorf("%s: on the test's clock they waited %v seconds, want %v", name, got, c.want)
		}
	}
}
