package benchmarks

import (
	"slices"
	"testing"
)

// figures gathers the samples of each measure.
type figures map[string][]float64

func (f figures) add(unit string, sample float64) { f[unit] = append(f[unit], sample) }

func (f figures) median(unit string) float64 {
	sorted := slices.Sorted(slices.Values(f[unit]))
	return sorted[len(sorted)/2]
}

func (f figures) report(b *testing.B) {
	for unit := range f {
		b.ReportMetric(f.median(unit), unit)
	}
}
