package journal

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/store/state"
)

func sequences(exchanges []*Entry, _ int) (numbers []uint64) {
	for _, e := range exchanges {
		numbers = append(numbers, e.Sequence)
	}
	return numbers
}

func TestPollingPushesNoWriteOut(t *testing.T) {
	var j Journal
	j.Add(&Entry{Exchange: Exchange{Write: true}})
	for range 2 * maxEntries {
		j.Add(&Entry{})
	}
	if kept, _ := j.List(Query{}); len(kept) != 1+maxEntries || !kept[0].Write || kept[1].Sequence != maxEntries+2 {
		t.Errorf("%d entries are kept, starting with %+v", len(kept), kept[:2])
	}
}

func TestLargeBodiesPushOlderOnesOut(t *testing.T) {
	var j Journal
	body := make([]byte, MaxBytes/2-1024)
	for _, project := range []string{"a", "b", "a", "a", "b"} {
		j.Add(&Entry{Exchange: Exchange{Write: true, Project: project, Sent: body}})
	}
	if got := sequences(j.List(Query{})); !slices.Equal(got, []uint64{2, 3, 4, 5}) {
		t.Errorf("entries %v are kept, want all but the first", got)
	}
	j.Reset("b")
	if got := sequences(j.List(Query{})); !slices.Equal(got, []uint64{3, 4}) || j.bytes > MaxBytes {
		t.Errorf("after a reset, entries %v and %d bytes are kept", got, j.bytes)
	}
}

func TestWhenAllTogetherHoldTooMuchOnlyTheLargestLose(t *testing.T) {
	var j Journal
	j.Add(&Entry{Exchange: Exchange{Write: true, Project: "quiet"}})
	body := make([]byte, 1<<20)
	for i := range 1000 {
		if j.Add(&Entry{Exchange: Exchange{Write: true, Project: strconv.Itoa(i % 10), Sent: body}}); j.bytes > maxTotalBytes {
			t.Fatalf("the journal holds %d bytes", j.bytes)
		}
	}
	if kept, dropped := j.List(Query{Project: "quiet"}); len(kept) != 1 || dropped != 0 {
		t.Errorf("the quiet project has %d entries and lost %d", len(kept), dropped)
	}
	if kept, dropped := j.List(Query{Project: "3"}); len(kept) < 20 || len(kept)+dropped != 100 {
		t.Errorf("a busy project has %d entries and lost %d", len(kept), dropped)
	}
}

func TestAListSaysSoOnlyIfItLacksDroppedEntries(t *testing.T) {
	var j Journal
	for range maxEntries + 3 {
		j.Add(&Entry{Exchange: Exchange{Project: "p"}})
	}
	for query, want := range map[*Query]int{
		{}: 3, {Project: "p"}: 3, {After: 2}: 3, {Last: maxEntries + 1}: 3,
		{Project: "q"}: 0, {After: 3}: 0, {Last: maxEntries}: 0, {WritesOnly: true}: 0,
	} {
		if _, dropped := j.List(*query); dropped != want {
			t.Errorf("%+v: %d were dropped, want %d", query, dropped, want)
		}
	}
}

func TestTheTallyCountsWhatIsKept(t *testing.T) {
	var j Journal
	j.Add(&Entry{Exchange: Exchange{Project: "p", Write: true, OperationError: "pushed out"}})
	for range maxEntries {
		j.Add(&Entry{Exchange: Exchange{Project: "p", Write: true, Status: 400}})
	}
	j.Add(&Entry{Exchange: Exchange{Project: "q"}})
	for project, want := range map[string]Tally{
		"":  {Writes: Counts{Refused: maxEntries}, Reads: Counts{Succeeded: 1}, Newest: maxEntries + 2},
		"p": {Writes: Counts{Refused: maxEntries}, Newest: maxEntries + 1},
		"r": {},
	} {
		if got := j.Tally(project); got != want {
			t.Errorf("project %q has %+v, want %+v", project, got, want)
		}
	}
}

func TestFailedWorkMarksOnlyTheRequestThatStartedIt(t *testing.T) {
	var j Journal
	start := func(name string, epoch uint64) *Entry {
		e := &Entry{Exchange: Exchange{Project: "p", Write: true}}
		j.Start(e, state.Work{Project: "p", Name: name, Epoch: epoch}, "")
		return e
	}
	j.Add(start("taken again", 1))
	j.Add(start("taken again", 1))
	j.Add(start("loaded over", 0))
	overtaken := start("overtaken", 1)
	for _, name := range []string{"taken again", "loaded over", "overtaken"} {
		j.Fail(state.Work{Project: "p", Name: name, Epoch: 1}, name)
		j.Fail(state.Work{Project: "p", Name: name, Epoch: 1}, "a second cause")
	}
	j.Add(overtaken)
	entries, _ := j.List(Query{})
	for i, want := range []string{"", "taken again", "", "overtaken"} {
		if got := entries[i].OperationError; got != want {
			t.Errorf("entry %d fails with %q, want %q", i, got, want)
		}
	}
	if got := j.Tally("p").Writes; got != (Counts{Succeeded: 2, Failed: 2}) || len(j.awaited) > 0 {
		t.Errorf("the counts are %+v, and %d entries are awaited", got, len(j.awaited))
	}
}

func TestFindingsAreWorkedOutOnceAndOnlyWhereNeeded(t *testing.T) {
	var j Journal
	runs := 0
	for range 10 {
		notes := &finding.Notes{}
		_, _ = finding.Explain(notes, finding.Write{}, rule.Facts{}, func(rule.Facts) (*emptypb.Empty, error) {
			runs++
			return &emptypb.Empty{}, nil
		})
		j.Add(&Entry{Notes: notes})
	}
	runs = 0
	if j.List(Query{Keep: Filter{Outcome: Refused, Kind: finding.Changed}.Picks}); runs > 0 {
		t.Errorf("the rules ran %d times for entries of another outcome", runs)
	}
	if j.List(Query{Keep: Filter{Search: []string{"nightly-7"}, RuleIDs: "gke.pool.resize"}.Picks}); runs > 0 {
		t.Errorf("the rules ran %d times for a word that no finding can have", runs)
	}
	byKind := Query{Keep: Filter{Kind: finding.Changed}.Picks}
	j.List(byKind)
	first := runs
	if j.List(byKind); first < 10 || runs != first {
		t.Errorf("the rules ran %d times for a first search, and %d for the second", first, runs-first)
	}
}

func TestAPanickingRuleLeavesTheJournalReadable(t *testing.T) {
	notes, ran := &finding.Notes{}, false
	_, _ = finding.Explain(notes, finding.Write{}, rule.Facts{}, func(rule.Facts) (*emptypb.Empty, error) {
		if ran {
			panic("impure")
		}
		ran = true
		return &emptypb.Empty{}, nil
	})
	var j Journal
	j.Add(&Entry{Notes: notes})
	if got, _ := j.List(Query{}); !strings.Contains(got[0].Explained().Error, "bug: impure") {
		t.Errorf("got %+v", got)
	}
}
