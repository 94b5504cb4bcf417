package state

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/explain/era"
)

func TestLimitsOnObjectsAndBytes(t *testing.T) {
	for _, room := range []usage{{2, 1 << 20}, {100, int64(2 * len(`"text"`))}} {
		w := newWorld()
		w.limits.total = room
		must(t, put(w, "p", "a", "b"))
		wantError(t, put(w, "p", "c"), "The emulator holds at most")
		must(t, put(w, "p", "a"))

		other := newWorld()
		must(t, put(other, "q", "x"))
		wantError(t, w.Restore(other.Snapshot("")), "The emulator holds at most")
		must(t, w.Restore(w.Snapshot("")))
		wantNames(t, w, "a", "b")

		w.Reset("p")
		must(t, put(w, "p", "c", "d"))
	}
}

func TestAFullWorldStillDeletesAndEndsItsWork(t *testing.T) {
	w := newWorld()
	w.limits.project.objects = 1
	must(t, put(w, "p", "a"))
	must(t, w.Do("p", Settings{Era: era.Latest, Deletes: true}, func(tx *Tx) error {
		notes.Put(tx, "operation", "")
		tx.Schedule(Event{Kind: "write", Due: start})
		return nil
	}))
	wantNames(t, w, "a", "log", "operation")
	wantError(t, put(w, "p", "b"), "holds at most 1 objects")
}

func TestTheStandardLimitOnObjects(t *testing.T) {
	if testing.Short() {
		t.Skip("it stores two million objects")
	}
	w, names := newWorld(), make([]string, 1000)
	for batch := range 2000 {
		for i := range names {
			names[i] = strconv.Itoa(1e7 + batch*len(names) + i)
		}
		must(t, put(w, "p", names...))
	}
	wantError(t, put(w, "p", "one more"), "at most 2000000 objects and 4096 MiB for one project")
	must(t, put(w, "q", "another project's"))
}

func TestOnlyProjectsThatHoldSomethingCount(t *testing.T) {
	w := newWorld()
	w.limits.projects = 2
	must(t, errors.Join(put(w, "a", "a"), put(w, "empty"), put(w, "also empty"), put(w, "b", "b")))
	wantError(t, put(w, "c", "c"), "at most 2 projects")
	wantError(t, w.Advance("c", time.Second), "at most 2 projects")
}

func TestTheStandardLimitOnProjects(t *testing.T) {
	w := newWorld()
	for i := range 100_000 {
		must(t, put(w, "p"+strconv.Itoa(i), strconv.Itoa(i)))
	}
	wantError(t, put(w, "one-more", "a"), "at most 100000 projects")
}

func TestTheOldestRetiredObjectIsForgottenAlsoAfterARestore(t *testing.T) {
	retire := func(w *World, name string) {
		do(t, w, func(tx *Tx) {
			notes.Put(tx, name, "")
			notes.Retire(tx, name)
		})
	}
	w, restored := newWorld(), newWorld()
	w.limits.retired, restored.limits.retired = 2, 2
	must(t, put(w, "p", "live"))
	retire(w, "z")
	retire(w, "y")
	must(t, restored.Restore(w.Snapshot("")))
	for _, world := range []*World{w, restored} {
		retire(world, "x")
		wantNames(t, world, "live", "x", "y")
	}
}

func TestAFullProjectLeavesRoomForTheOthers(t *testing.T) {
	w, larger := newWorld(), newWorld()
	w.limits.project.objects = 2
	must(t, put(w, "p", "a", "b"))
	wantError(t, put(w, "p", "c"), "at most 2 objects and 4096 MiB for one project")
	must(t, put(w, "q", "x", "y"))
	must(t, put(larger, "q", "x", "y", "z"))
	wantError(t, w.Restore(larger.Snapshot("q")), "for one project")
	wantNames(t, w, "a", "b", "x", "y")
}
