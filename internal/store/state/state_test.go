package state

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/explain/era"
)

var (
	notes    = Records[string]("note")
	claims   = Records[string]("claim").Shared()
	start    = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	settings = Settings{Era: era.Latest}
)

func newWorld() *World {
	return New(Config{FixedTime: start, Handlers: Handlers{
		"write": func(tx *Tx, e *Event) {
			log, _ := notes.Get(tx, "log")
			notes.Put(tx, "log", log+e.Name+"@"+tx.Now.Sub(start).String()+" ")
		},
		"panic": func(tx *Tx, _ *Event) {
			notes.Put(tx, "half done", "")
			panic("in an event")
		},
	}})
}

func put(w *World, project string, names ...string) error {
	return w.Do(project, settings, func(tx *Tx) error {
		for _, name := range names {
			notes.Put(tx, name, "text")
		}
		return nil
	})
}

func do(t *testing.T, w *World, work func(*Tx)) {
	t.Helper()
	must(t, w.Do("p", settings, func(tx *Tx) error { work(tx); return nil }))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want %q", err, part)
	}
}

func wantNames(t *testing.T, w *World, want ...string) {
	t.Helper()
	var got []string
	objects, _ := w.Objects("", []*Kind{notes.Kind()}, 100)
	for _, object := range objects {
		got = append(got, object.Print().Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the world holds %q, want %q", got, want)
	}
}

func TestAFailedOrPanickingRequestChangesNothing(t *testing.T) {
	for want, fail := range map[string]func() error{
		"refused":         func() error { return errors.New("refused") },
		"has a bug: oops": func() error { panic("oops") },
	} {
		w := newWorld()
		must(t, put(w, "p", "a", "b"))
		do(t, w, func(tx *Tx) { tx.Schedule(Event{Kind: "write", Name: "kept", Due: start.Add(time.Hour)}) })
		before := w.Snapshot("")
		wantError(t, w.Do("p", settings, func(tx *Tx) error {
			notes.Put(tx, "a", string(tx.Mint()))
			notes.Retire(tx, "a")
			notes.Delete(tx, "b")
			claims.Put(tx, "c", "")
			tx.Unschedule("write", "kept")
			tx.Schedule(Event{Kind: "write", Name: "new", Due: start})
			return fail()
		}), want)
		if after := w.Snapshot(""); !reflect.DeepEqual(before, after) || claims.Everywhere().Has(w.Onlooker(), "c") {
			t.Errorf("%+v became %+v", before, after)
		}
	}
}

func TestEventsRunInOrderAtTheirOwnTimes(t *testing.T) {
	w := newWorld()
	do(t, w, func(tx *Tx) {
		for i, minutes := range []int{2, 1, 2, 9} {
			tx.Schedule(Event{Kind: "write", Name: string("abcd"[i]), Due: start.Add(time.Duration(minutes) * time.Minute)})
		}
	})
	must(t, w.Advance("other", time.Hour))
	wantNames(t, w)
	must(t, w.Advance("p", 5*time.Minute))
	do(t, w, func(tx *Tx) {
		if got, _ := notes.Get(tx, "log"); got != "b@1m0s a@2m0s c@2m0s " {
			t.Errorf("the events ran as %q", got)
		}
	})
}

func TestAPanickingEventEscapesNowhere(t *testing.T) {
	for name, reach := range map[string]func(*World){
		"a request":   func(w *World) { do(t, w, func(*Tx) {}) },
		"a snapshot":  func(w *World) { w.Snapshot("") },
		"a listing":   func(w *World) { w.Objects("", nil, 1) },
		"an onlooker": func(w *World) { w.Onlooker() },
		"an advance":  func(w *World) { must(t, w.Advance("", 0)) },
	} {
		var causes []any
		w := newWorld()
		w.config.OnPanic = func(cause any) { causes = append(causes, cause) }
		do(t, w, func(tx *Tx) {
			tx.Schedule(Event{Kind: "panic", Due: start.Add(time.Second)})
			tx.Schedule(Event{Kind: "write", Due: start.Add(time.Second)})
		})
		w.config.FixedTime = start.Add(time.Second)
		if reach(w); len(causes) != 1 {
			t.Errorf("%s reported the panics %v", name, causes)
		}
		wantNames(t, w, "log")
	}
}

func TestTheClockStaysWithinACentury(t *testing.T) {
	w := newWorld()
	must(t, w.Advance("", maxOffset))
	wantError(t, w.Advance("", 1<<63-1), "100 years")
	wantError(t, w.Advance("", -1), "only moves forward")
	if now, _ := w.Clock("p"); !now.Equal(start.Add(maxOffset)) {
		t.Errorf("the clock says %v", now)
	}
}
