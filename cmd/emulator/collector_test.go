package main

import "testing"

func TestGrowthPercent(t *testing.T) {
	for liveMiB, want := range map[uint64]int{0: 1200, 4: 1200, 48: 100, 192: 25, 4096: 25} {
		if got := growthPercent(liveMiB << 20); got != want {
			t.Errorf("a heap of %d MiB may grow by %d%%, want %d%%", liveMiB, got, want)
		}
	}
}
