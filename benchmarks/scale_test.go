package benchmarks

import (
	"net/http"
	"strconv"
	"testing"
	"time"
)

func secondsFor(calls int, call func(i int)) float64 {
	began := time.Now()
	for i := range calls {
		call(i)
	}
	return time.Since(began).Seconds()
}

// BenchmarkScale reports what a create, a first read and a page of a list cost at 100,000
// clusters, as a multiple of their cost at 10,000. It runs in process, so no network evens them out.
func BenchmarkScale(b *testing.B) {
	each(b, func(b *testing.B, w workload) {
		results := figures{}
		for b.Loop() {
			send, made := w.inProcess(b), 0
			create := func(int) { w.create(send, made); made++ }
			// At the larger size one collection outlasts several rounds, so the rounds are many and are added up.
			costsAt := func(size int) map[string]float64 {
				secondsFor(size-made, create)
				costs, token := map[string]float64{}, ""
				for round := range 90 {
					costs["create"] += secondsFor(20, create)
					costs["read"] += secondsFor(1000, func(i int) { w.read(send, (round*1000+i)*7919%size) })
					if w.paged {
						costs["page"] += secondsFor(5, func(int) { token = w.page(send, token) })
					}
				}
				return costs
			}
			small, large := costsAt(10_000), costsAt(100_000)
			for name := range large {
				results.add(name+"-ratio", large[name]/small[name])
			}
		}
		results.report(b)
	})
}

// BenchmarkChurn reports the resident memory of `emulator serve` during the last of ten batches
// of 100,000 create-and-delete pairs, as a multiple of that during the second. The first fills the journal.
func BenchmarkChurn(b *testing.B) {
	emulator := serveCommand(b)
	each(b, func(b *testing.B, w workload) {
		const batch, step = 100_000, 10_000
		for b.Loop() {
			p, resident := start(b, w, emulator...), figures{}
			for done := 0; done < 10*batch; done += step {
				rate(b, done, done+step, func(i int) (int, []byte) {
					if status, body := w.create(p.send, i); status != http.StatusOK {
						return status, body
					}
					return w.remove(p.send, i)
				})
				resident.add(strconv.Itoa(1+done/batch), p.residentKiB(b))
			}
			p.stop()
			b.ReportMetric(resident.median("10")/resident.median("2"), "memory-ratio")
			b.ReportMetric(resident.median("10")/1024, "MiB")
		}
	})
}
