package benchmarks

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// BenchmarkCores reports how many times as fast creates in separate projects run on two cores as on one, in process.
func BenchmarkCores(b *testing.B) {
	if runtime.NumCPU() < 2 {
		b.Skip("it needs two cores")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	each(b, func(b *testing.B, w workload) {
		createsOn := func(cores int) float64 {
			runtime.GOMAXPROCS(cores)
			send := w.inProcess(b)
			runtime.GC()
			return rate(b, 0, 5000, func(i int) (int, []byte) { return w.in(fmt.Sprint("project-", i%workers)).create(send, i) })
		}
		results := figures{}
		for b.Loop() {
			results.add("two/one", createsOn(2)/createsOn(1))
		}
		results.report(b)
	})
}

// atTheLimits returns, by name, requests that are as costly as the limits allow. Each is one project's.
func atTheLimits() map[string]func(send sender, i int) (int, []byte) {
	const region = "/v1/projects/noisy/regions/us-central1"
	properties := joined(240_000, `"spark:key.%[1]d": "value"`)
	steps := joined(1000, `{"stepId": "step-%[1]d", "sparkJob": {"mainClass": "a.B"}}`)
	jar := strings.Repeat("x", 20<<20)
	return map[string]func(sender, int) (int, []byte){
		"properties": func(send sender, i int) (int, []byte) {
			return send(http.MethodPost, region+"/clusters", fmt.Sprintf(`{"clusterName": "c%d", "config": {"softwareConfig": {"properties": {%s}}}}`, i, properties))
		},
		"workflow": func(send sender, _ int) (int, []byte) {
			return send(http.MethodPost, region+"/workflowTemplates:instantiateInline",
				`{"placement": {"managedCluster": {"clusterName": "m", "config": {}}}, "jobs": [`+steps+`]}`)
		},
		"downloads": func(send sender, i int) (int, []byte) {
			if i == 0 {
				send(http.MethodPost, "/storage/v1/b?project=noisy", `{"name": "jars"}`)
				return send(http.MethodPost, "/upload/storage/v1/b/jars/o?name=a.jar", jar)
			}
			return send(http.MethodGet, "/storage/v1/b/jars/o/a.jar?alt=media", "")
		},
	}
}

func joined(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(items, ",")
}

// BenchmarkNeighbour reports how long a quiet project's read takes while four clients
// of another send requests at the limits, as a multiple of its time on an idle server.
func BenchmarkNeighbour(b *testing.B) {
	emulator, w := serveCommand(b), workloads[0]
	for name, request := range atTheLimits() {
		b.Run(name, func(b *testing.B) {
			results := figures{}
			for b.Loop() {
				p := start(b, w, emulator...)
				anyAPI := workload{host: "localhost"}.over(patientClient, p.address)
				w.create(p.send, 0)
				if status, body := request(anyAPI, 0); status != http.StatusOK {
					b.Fatalf("status %d: %.300s", status, body)
				}
				idle := readTimes(b, w, p)
				noise, stop := context.WithCancel(b.Context())
				var clients sync.WaitGroup
				for client := range 4 {
					clients.Go(func() {
						for i := 1 + client; noise.Err() == nil; i += 4 {
							if status, body := request(anyAPI, i); status != http.StatusOK && noise.Err() == nil {
								b.Errorf("status %d: %.300s", status, body)
							}
						}
					})
				}
				busy := readTimes(b, w, p)
				stop()
				p.stop()
				clients.Wait()
				results.add("median-ratio", busy.median("ms")/idle.median("ms"))
				results.add("busy-p99-ms", busy.quantile("ms", 0.99))
			}
			results.report(b)
		})
	}
}

// readTimes starts reads on a schedule, so that a stall counts for all the reads that fall into it.
func readTimes(b *testing.B, w workload, p process) figures {
	times := make([]float64, 600)
	var reads sync.WaitGroup
	for i := range times {
		time.Sleep(5 * time.Millisecond)
		reads.Go(func() {
			began := time.Now()
			if status, body := w.read(p.send, 0); status != http.StatusOK {
				b.Errorf("status %d: %s", status, body)
			}
			times[i] = time.Since(began).Seconds() * 1000
		})
	}
	reads.Wait()
	return figures{"ms": times}
}
