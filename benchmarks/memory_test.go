package benchmarks

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// BenchmarkSnapshot reports the peak memory of `emulator serve` as it saves 10,000 clusters, and of
// new ones as they load them, as multiples of the memory of the first while it only held them.
func BenchmarkSnapshot(b *testing.B) {
	emulator := serveCommand(b)
	each(b, func(b *testing.B, w workload) {
		results, file := figures{}, filepath.Join(b.TempDir(), "state.json")
		for b.Loop() {
			p := start(b, w, emulator...)
			rate(b, 0, 10_000, func(i int) (int, []byte) { return w.create(p.send, i) })
			held := p.residentKiB(b)
			saved, err := os.Create(file)
			check(b, err)
			size := p.transfer(b, "/_emulator/snapshot", nil, saved)
			results.add("save/state", p.peakKiB(b)/held)
			p.stop()

			p = start(b, w, emulator...)
			p.transfer(b, "/_emulator/snapshot", io.NewSectionReader(saved, 0, size), io.Discard)
			results.add("load/state", p.peakKiB(b)/held)
			p.stop()
			check(b, saved.Close())

			p = start(b, w, emulator[0], "serve", "--state", file, "--listen")
			results.add("state-file/state", p.peakKiB(b)/held)
			p.stop()
			results.add("state-MiB", held/1024)
			results.add("file-MB", float64(size)/1e6)
		}
		results.report(b)
	})
}

// BenchmarkLargeLists reports the peak memory of `emulator serve` during six lists at once
// of 200 clusters of 400 KB each, as a multiple of its memory before them.
func BenchmarkLargeLists(b *testing.B) {
	emulator, filler := serveCommand(b), strings.Repeat("x", 400_000)
	patches := map[string]string{"dataproc": `{"status": {"detail": "` + filler + `"}}`, "gke": `{"description": "` + filler + `"}`}
	each(b, func(b *testing.B, w workload) {
		results := figures{}
		for b.Loop() {
			p := start(b, w, emulator...)
			for i := range 200 {
				w.create(p.send, i)
				drift := fmt.Sprintf(`{"resource": "%s/c%d", "patch": %s}`, w.collection, i, patches[w.name])
				p.transfer(b, "/_emulator/drift", strings.NewReader(drift), io.Discard)
			}
			held := p.residentKiB(b)
			var lists sync.WaitGroup
			for range 6 {
				lists.Go(func() {
					for token := w.page(p.send, ""); token != ""; {
						token = w.page(p.send, token)
					}
				})
			}
			lists.Wait()
			results.add("peak/state", p.peakKiB(b)/held)
			results.add("state-MiB", held/1024)
			p.stop()
		}
		results.report(b)
	})
}

// transfer posts a body, or without one gets, and copies the answer.
func (p process) transfer(b *testing.B, path string, body io.Reader, answer io.Writer) (size int64) {
	b.Helper()
	verb := http.MethodPost
	if body == nil {
		verb = http.MethodGet
	}
	request, err := http.NewRequest(verb, "http://"+p.address+path, body)
	check(b, err)
	response, err := patientClient.Do(request)
	check(b, err)
	defer func() { _ = response.Body.Close() }()
	if size, err = io.Copy(answer, response.Body); err != nil || response.StatusCode != http.StatusOK {
		b.Fatalf("%s %s: %s, %v", verb, path, response.Status, err)
	}
	return size
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
