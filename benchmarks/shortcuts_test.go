package benchmarks

import (
	"strings"
	"testing"
	"time"

	"github.com/emulator/emulator/server"
)

// saving reports the share of the plain way's time that a short cut saves. The two take turns, so that a busy moment slows both.
func saving(b *testing.B, shortCut, plain func(i int)) {
	results, done := figures{}, 0
	for b.Loop() {
		from := func(call func(int)) float64 { return secondsFor(100, func(i int) { call(done + i) }) }
		results.add("saved", 1-from(shortCut)/from(plain))
		done += 100
	}
	results.report(b)
}

// BenchmarkCreateShortCut sets a create that takes no time beside one that is stored in its passing state.
func BenchmarkCreateShortCut(b *testing.B) {
	each(b, func(b *testing.B, w workload) {
		instant, scheduled := w.inProcess(b), w.inProcessWith(b, server.Options{OperationTime: time.Nanosecond})
		saving(b, func(i int) { w.create(instant, i) }, func(i int) { w.create(scheduled, i) })
	})
}

// BenchmarkReadShortCut sets a read that passes a stored cluster on beside one of GKE's beta version, which decodes it.
func BenchmarkReadShortCut(b *testing.B) {
	stable := workloads[1]
	beta, send := stable, stable.inProcess(b)
	beta.collection = strings.Replace(beta.collection, "v1", "v1beta1", 1)
	stable.create(send, 0)
	saving(b, func(int) { stable.read(send, 0) }, func(int) { beta.read(send, 0) })
}
