package benchmarks

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

var client = &http.Client{Timeout: 20 * time.Second, Transport: &http.Transport{MaxIdleConnsPerHost: workers, DisableCompression: true}}

// patientClient is for requests that take long.
var patientClient = &http.Client{Transport: client.Transport}

func build(b *testing.B, pkg string) string {
	b.Helper()
	binary := filepath.Join(b.TempDir(), filepath.Base(pkg))
	if output, err := exec.Command("go", "build", "-o", binary, pkg).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return binary
}

// process is a server in a process of its own.
type process struct {
	*exec.Cmd
	address string
	send    sender
	ready   time.Duration // from its start to its first answer
}

// start runs a command, with a free address as its last argument.
func start(b *testing.B, w workload, command ...string) process {
	b.Helper()
	address := freeAddress(b)
	p := process{Cmd: exec.Command(command[0], append(slices.Clone(command[1:]), address)...), address: address, send: w.over(client, address)}
	began := time.Now()
	check(b, p.Start())
	b.Cleanup(p.stop)
	for ; time.Since(began) < time.Minute; time.Sleep(200 * time.Microsecond) {
		if status, _ := w.read(p.send, -1); status != 0 {
			p.ready = time.Since(began)
			return p
		}
	}
	b.Fatalf("%s did not answer", command[0])
	return p
}

func freeAddress(b *testing.B) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(b, err)
	check(b, listener.Close())
	return listener.Addr().String()
}

func (p process) stop() {
	_ = p.Process.Kill()
	_ = p.Wait()
}

func (p process) residentKiB(b *testing.B) float64 { return p.statusKiB(b, "VmRSS:") }
func (p process) peakKiB(b *testing.B) float64     { return p.statusKiB(b, "VmHWM:") }

func (p process) statusKiB(b *testing.B, label string) float64 {
	b.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
	_, rest, found := bytes.Cut(status, []byte(label))
	if !found {
		b.Skipf("memory is read from /proc: %v", err)
	}
	size, _ := strconv.ParseFloat(string(bytes.Fields(rest)[0]), 64)
	return size
}

func serveCommand(b *testing.B) []string {
	return []string{build(b, "../cmd/emulator"), "serve", "--listen"}
}

const workers = 16

// rate makes the calls numbered from up to to, and returns how many the workers got through in a second.
func rate(b *testing.B, from, to int, call func(i int) (int, []byte)) float64 {
	var done atomic.Int64
	var group sync.WaitGroup
	next := func() int { return from + int(done.Add(1)) - 1 }
	began := time.Now()
	for range workers {
		group.Go(func() {
			for i := next(); i < to; i = next() {
				if status, body := call(i); status != http.StatusOK {
					b.Errorf("call %d: status %d: %s", i, status, body)
					return
				}
			}
		})
	}
	group.Wait()
	return float64(to-from) / time.Since(began).Seconds()
}
