package benchmarks

import (
	"slices"
	"testing"
)

// figures gathers the samples of each measure.
type figures map[string][]float64

func (f figures) add(unit string, sample float64) { f[unit] = append(f[unit], sample) }

func (f figures) median(unit string) float64 { return f.quantile(unit, 0.5) }

func (f figures) quantile(unit string, share float64) float64 {
	sorted := slices.Sorted(slices.Values(f[unit]))
	return sorted[int(share*float64(len(sorted)))]
}

func (f figures) report(b *testing.B) {
	for unit := range f {
		b.ReportMetric(f.median(unit), unit)
		if testing.Verbose() {
			b.Logf("%s: %.3g", unit, f[unit])
		}
	}
}
