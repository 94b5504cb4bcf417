package benchmarks

import (
	"os"
	"path/filepath"
	"testing"
)

const requests = 20_000

// BenchmarkFloor sets `emulator serve`, as users run it, beside the floor: a bare net/http
// server that answers every request with the bytes of one cluster. It reports medians of its rounds.
func BenchmarkFloor(b *testing.B) {
	emulator, bare := serveCommand(b), build(b, "./testdata/floor")
	each(b, func(b *testing.B, w workload) {
		results := figures{}
		for b.Loop() {
			p := start(b, w, emulator...)
			idle := p.residentKiB(b)
			creates := rate(b, 0, requests, func(i int) (int, []byte) { return w.create(p.send, i) })
			results.add("KiB/cluster", (p.residentKiB(b)-idle)/requests)
			firstReads := rate(b, 0, requests, func(i int) (int, []byte) { return w.read(p.send, i) })
			_, answer := w.read(p.send, 0)
			p.stop()

			floorCommand := []string{bare, saved(b, answer)}
			p = start(b, w, floorCommand...)
			floor := rate(b, 0, requests, func(i int) (int, []byte) { return w.read(p.send, i%100) })
			p.stop()
			results.add("create/floor", creates/floor)
			results.add("first-read/floor", firstReads/floor)
			results.add("floor-req/s", floor)
			results.add("start/floor", startRatio(b, w, emulator, floorCommand))
		}
		results.report(b)
	})
}

func saved(b *testing.B, answer []byte) (file string) {
	file = filepath.Join(b.TempDir(), "answer.json")
	if err := os.WriteFile(file, answer, 0o600); err != nil {
		b.Fatal(err)
	}
	return file
}

// startRatio starts the two in turn, so that a busy moment slows both.
func startRatio(b *testing.B, w workload, emulator, floor []string) float64 {
	times := figures{}
	for range 21 {
		for name, command := range map[string][]string{"emulator": emulator, "floor": floor} {
			p := start(b, w, command...)
			p.stop()
			times.add(name, p.ready.Seconds())
		}
	}
	return times.median("emulator") / times.median("floor")
}
