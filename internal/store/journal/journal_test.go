package journal

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/explain/rule"
)

func sequences(exchanges []Exchange) (numbers []uint64) {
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
	if kept := j.List(Query{}); len(kept) != 1+maxEntries || !kept[0].Write || kept[1].Sequence != maxEntries+2 {
		t.Errorf("%d entries are kept, starting with %+v", len(kept), kept[:2])
	}
}

func TestLargeBodiesPushOlderOnesOut(t *testing.T) {
	var j Journal
	body := make([]byte, MaxBytes/2)
	for _, project := range []string{"a", "a", "b"} {
		j.Add(&Entry{Exchange: Exchange{Write: true, Project: project, Sent: body}})
	}
	j.Reset("b")
	j.Add(&Entry{Exchange: Exchange{Write: true, Sent: body}})
	if got := sequences(j.List(Query{})); !slices.Equal(got, []uint64{2, 4}) {
		t.Errorf("entries %v are kept, want 2 and 4", got)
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
	if got := j.List(Query{}); !strings.Contains(got[0].Error, "bug: impure") {
		t.Errorf("got %+v", got)
	}
}
