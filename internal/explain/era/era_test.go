package era

import "testing"

func TestParse(t *testing.T) {
	if month, err := Parse("2023-02"); err != nil || month != 2023_02 || month.String() != "2023-02" || Of(month.Start()) != month {
		t.Errorf("2023-02 reads as %v, %v", month, err)
	}
	for _, text := range []string{"", "2023", "2023-13", "2023-2", "2023-02-01", "0000-01"} {
		if month, err := Parse(text); err == nil {
			t.Errorf("%q reads as %v", text, month)
		}
	}
}

func TestTableHoldsTheEarliestValueBeforeAnyEvidence(t *testing.T) {
	table := Table[string]{2020_06: "old", 2023_02: "new"}
	for month, want := range map[Month]string{2015_01: "old", 2020_06: "old", 2023_01: "old", 2023_02: "new", Latest: "new"} {
		if got := table.At(month); got != want {
			t.Errorf("in %v: got %s, want %s", month, got, want)
		}
	}
}
