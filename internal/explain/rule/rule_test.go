package rule

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/emulator/emulator/internal/explain/era"
	"github.com/emulator/emulator/internal/wire/apierror"
)

type (
	text      = *wrapperspb.StringValue
	textRules = List[Facts, text]
)

func adds(suffix string) func(Facts, text) { return func(_ Facts, v text) { v.Value += suffix } }

func refuses(part string) func(Facts, text) error {
	return func(_ Facts, v text) error {
		if strings.Contains(v.GetValue(), part) {
			return apierror.Invalidf("no %s", part)
		}
		return nil
	}
}

func TestPhasesRunInOrderWhateverTheOrderOfRules(t *testing.T) {
	rules := textRules{
		{Info: Info{ID: "verify", Fields: []string{"value"}}, Verify: refuses("bx")},
		{Info: Info{ID: "apply"}, Apply: adds("x")},
		{Info: Info{ID: "check"}, Check: refuses("x")},
	}
	sent := wrapperspb.String("a")
	if got, err := rules.Result(Facts{}, sent, nil); err != nil || got.GetValue() != "ax" || sent.GetValue() != "a" {
		t.Errorf("a became %v, %v, and was left as %v", got, err, sent)
	}
	for value, want := range map[string]string{"bx": "check", "b": "verify"} {
		if refusal, _ := errors.AsType[*apierror.Error](rules.Run(Facts{}, wrapperspb.String(value))); refusal == nil || refusal.Rule != want {
			t.Errorf("%s is refused by %+v, want %s", value, refusal, want)
		}
	}
}

func TestRulesHoldInTheirErasAndAreWatched(t *testing.T) {
	rules := textRules{{Info: Info{ID: "old", Until: 2023_02}, Apply: adds("o")}, {Info: Info{ID: "new", Since: 2023_02}, Apply: adds("n")}}
	for month, want := range map[era.Month][]string{2023_01: {"", "o"}, 2023_02: {"", "n"}} {
		var seen []string
		facts := Facts{Era: month}
		facts.Watch(func(_ *Info, value proto.Message) { seen = append(seen, value.(text).GetValue()) })
		if _, err := rules.Result(facts, nil, nil); err != nil || !slices.Equal(seen, want) {
			t.Errorf("in %v the watcher saw %q, %v; want %q", month, seen, err, want)
		}
	}
}

func TestJoinGetsEveryFaultOfAPhase(t *testing.T) {
	rules := textRules{{Check: refuses("a")}, {Check: refuses("b")}, {Verify: refuses("a")}}
	join := func(faults []*apierror.Error) *apierror.Error { return apierror.Invalidf("%v", faults) }
	for value, want := range map[string]string{"ab": "[no a no b]", "b": "no b"} {
		if err := rules.RunJoining(Facts{}, wrapperspb.String(value), join); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", value, err, want)
		}
	}
}

func TestLiftReachesEachPart(t *testing.T) {
	clears := List[Facts, *structpb.Value]{{Apply: func(_ Facts, v *structpb.Value) { v.Kind = nil }}}
	lifted := Lift(clears, func(f Facts, list *structpb.ListValue) iter.Seq2[Facts, *structpb.Value] {
		return func(yield func(Facts, *structpb.Value) bool) {
			_ = yield(f, list.Values[0]) && yield(f, list.Values[2])
		}
	})
	list, _ := structpb.NewList([]any{"a", "b", "c"})
	if err := lifted.Run(Facts{}, list); err != nil || !slices.Equal(list.AsSlice(), []any{nil, "b", nil}) {
		t.Errorf("got %v, %v", list.AsSlice(), err)
	}
}

type placed struct {
	Facts
	path string
}

func (p placed) Path() string { return p.path }

func TestLiftPutsTheFieldUnderItsPart(t *testing.T) {
	for want, r := range map[string]Rule[placed, text]{
		"part":        {Check: func(placed, text) error { return apierror.Invalidf("no") }},
		"part.only":   {Info: Info{Fields: []string{"only"}}, Check: func(placed, text) error { return apierror.Invalidf("no") }},
		"part.chosen": {Info: Info{Fields: []string{"only"}}, Verify: func(placed, text) error { return apierror.Invalidf("no").At("chosen") }},
		"part[1]":     {Check: func(placed, text) error { return apierror.Invalidf("no").At("[1]") }},
	} {
		lifted := Lift(List[placed, text]{r}, func(f Facts, v text) iter.Seq2[placed, text] { return Only(placed{f, "part"}, v) })
		if refusal, _ := errors.AsType[*apierror.Error](lifted.Run(Facts{}, wrapperspb.String(""))); refusal == nil || refusal.Field != want {
			t.Errorf("got %#v, want the field %s", refusal, want)
		}
	}
}
