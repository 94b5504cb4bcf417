package state

import (
	"errors"
	"slices"
	"testing"
	"time"
)

func claim(w *World, project, name string) error {
	return w.Do(project, settings, func(tx *Tx) error {
		claims.Put(tx, name, project)
		return nil
	})
}

func TestARequestInProgressHoldsUpNoOtherProjectAndShowsToNone(t *testing.T) {
	w := newWorld()
	must(t, claim(w, "p", "committed"))
	do(t, w, func(tx *Tx) {
		claims.Put(tx, "drafted", "p")
		claims.Delete(tx, "committed")
		// Each of these would deadlock if it waited for p.
		must(t, w.Do("q", settings, func(other *Tx) error {
			if got := slices.Collect(claims.Everywhere().Names(other, "")); !slices.Equal(got, []string{"committed"}) || claims.Has(other, "committed") {
				t.Errorf("another project sees %q", got)
			}
			return nil
		}))
		must(t, errors.Join(claim(w, "q", "own"), w.Advance("q", time.Hour), w.Restore(w.Snapshot("q"))))
		w.Reset("q")
		if saved := w.Snapshot("").Projects; len(saved) != 1 || saved[0].Objects[0].Print().Name != "committed" {
			t.Errorf("a snapshot holds %+v", saved)
		}
	})
	if got := slices.Collect(claims.Everywhere().Names(w.Onlooker(), "")); !slices.Equal(got, []string{"drafted"}) {
		t.Errorf("afterwards the shared table holds %q", got)
	}
}

func TestOfTwoProjectsThatSeeANameFreeOnlyOneTakesIt(t *testing.T) {
	w, runs := newWorld(), 0
	wantError(t, w.Do("p", settings, func(tx *Tx) error {
		if claims.Everywhere().Has(tx, "name") {
			return errors.New("taken")
		}
		runs++
		must(t, claim(w, "q", "name"))
		claims.Put(tx, "name", "p")
		notes.Put(tx, "beside it", "")
		return nil
	}), "taken")
	if holder, _ := claims.Kind().Holder(w.Onlooker(), "name"); holder != "q" || runs != 1 {
		t.Errorf("%q holds the name, after %d runs that saw it free", holder, runs)
	}
	wantNames(t, w)
}

func TestSharedRowsFollowAResetAndARestore(t *testing.T) {
	w := newWorld()
	holders := func(want ...string) {
		t.Helper()
		var got []string
		for project := range claims.Everywhere().Holders(w.Onlooker(), "name") {
			got = append(got, project)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the holders are %q, want %q", got, want)
		}
	}
	must(t, errors.Join(claim(w, "p", "name"), claim(w, "q", "name"), claim(w, "r", "name too")))
	if count := claims.Everywhere().Count(w.Onlooker(), "name"); count != 2 {
		t.Errorf("%d names are counted", count)
	}
	saved := w.Snapshot("p")
	w.Reset("p")
	holders("q")
	must(t, w.Restore(saved))
	holders("p", "q")
	w.Reset("")
	if holders(); w.total.load() != (usage{}) {
		t.Errorf("an empty world counts %+v", w.total.load())
	}
}

func TestWorkAcrossProjectsIsKeptWholeOrNotAtAll(t *testing.T) {
	w := newWorld()
	for _, outcome := range []error{errors.New("refused"), nil} {
		err := w.DoAcross(settings, func(in Opener) error {
			for i, project := range []string{"p", "q", "p"} {
				tx, err := in(project)
				must(t, err)
				if seen := slices.Collect(claims.Everywhere().Names(tx, "")); len(seen) != i {
					t.Errorf("step %d sees %q", i, seen)
				}
				claims.Put(tx, "abc"[i:i+1], "")
				notes.Put(tx, "abc"[i:i+1], "")
			}
			return outcome
		})
		if !errors.Is(err, outcome) {
			t.Fatalf("got the error %v, want %v", err, outcome)
		}
		if err != nil {
			wantNames(t, w)
		}
	}
	wantNames(t, w, "a", "c", "b")
}
