package benchmarks

import (
	"testing"
)

// BenchmarkCreate is for profiling: one create with its operation, in process.
func BenchmarkCreate(b *testing.B) {
	each(b, func(b *testing.B, w workload) {
		send := w.inProcess(b)
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			w.create(send, i)
		}
	})
}

// BenchmarkFirstRead is for profiling: one read, in process.
func BenchmarkFirstRead(b *testing.B) {
	each(b, func(b *testing.B, w workload) {
		const count = 5000
		send := w.inProcess(b)
		for i := range count {
			w.create(send, i)
		}
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			w.read(send, i%count)
		}
	})
}
