package paste_test

import (
	"bytes"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/triage/paste"
)

const mebibyte = 1 << 20

// bodyOf returns a cluster whose JSON has a size, in lines of about a width.
func bodyOf(size, width int) string {
	const start, end = `{"clusterName":"c","config":{"gceClusterConfig":{"tags":[`, `"z"]}}}`
	tag := `"` + strings.Repeat("x", width-len(`"",`+"\n")) + "\",\n"
	room := size - len(start) - len(end)
	return start + strings.Repeat(tag, room/width) + `"` + strings.Repeat("x", room%width) + end[1:]
}

func creates(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s{\"clusterName\": \"c%d\"}\n", create, i)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	const small = create + `{"clusterName": "c"}`
	nested := func(open, end string, levels int) string {
		return strings.Repeat(open, levels) + "1" + strings.Repeat(end, levels)
	}
	for name, tc := range map[string]struct {
		limit int
		text  func(n int) string
		want  string
	}{
		"a line": {
			16 * mebibyte, func(n int) string { return small + "\r\n" + strings.Repeat("x", n) + "\r\n" },
			"line 3 is longer than the limit of 16 MiB",
		},
		"a body": {4 * mebibyte, func(n int) string { return create + bodyOf(n, 2*n) }, "larger than the limit of 4 MiB"},
		"all bodies": {
			16 * mebibyte, func(n int) string {
				return strings.Repeat(create+bodyOf(3*mebibyte, n)+"\n", 5) + create + bodyOf(n-15*mebibyte, n)
			},
			"bodies pass the limit of 16 MiB",
		},
		"levels":             {100, func(n int) string { return create + nested(`{"a":`, "}", n) }, "deeper than the limit of 100"},
		"levels of a Go map": {100, func(n int) string { return pulumi + nested("map[a:", "]", n) }, "deeper than the limit of 100"},
		"requests":           {5000, creates, "limit of 5000 different requests"},
		"requests to Compute": {
			5000, func(n int) string { return strings.Repeat(listNetworks+"\n", n) }, "limit of 5000 different requests",
		},
		"a joined string": {
			64 << 10, func(n int) string { return create + `{"clusterName": "c" + "` + strings.Repeat("x", n-1) + `"}` },
			"joined of more than 64 KiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mustRead(t, tc.text(tc.limit))
			wantError(t, tc.text(tc.limit+1), tc.want)
		})
	}
}

// Reading stops at the limit, and what was read until then must not pass for the whole.
func TestABodyOfManyLinesIsNeverCutAtTheLimit(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	lines := func(format string) string { return strings.Repeat(fmt.Sprintf(format, long), 45) }
	for name, text := range map[string]string{
		"JSON":       create + bodyOf(4*mebibyte+200_000, 100_000),
		"YAML":       "clusterName: c\nconfig:\n  gceClusterConfig:\n    tags:\n" + lines("    - %s\n"),
		"proto text": "cluster_name: \"c\"\nconfig { worker_config {} }\n" + lines("labels { key: \"k\" value: \"%s\" }\n"),
		"Go map":     pulumi + "map[clusterName:c config:map[gceClusterConfig:map[tags:[\n" + lines("%s\n") + "]]]]",
		"curl":       "curl " + clusters + " -d '" + bodyOf(4*mebibyte+200_000, 100_000) + "'",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantError(t, text, "larger than the limit of 4 MiB")
		})
	}
}

func TestReadsAndRepeatsFoldAfterAThousandRequests(t *testing.T) {
	const poll, write = "GET " + clusters + "/a\n", create + `{"clusterName": "c"}` + "\n"
	if found := mustRead(t, strings.Repeat(poll, 1000)); len(found.Requests) != 1000 || found.Warnings != nil {
		t.Errorf("%d requests, warnings %v", len(found.Requests), found.Warnings)
	}
	found := mustRead(t, strings.Repeat(poll, 1007)+write+write)
	if len(found.Requests) != 1001 || !strings.Contains(fmt.Sprint(found.Warnings), " 8 reads and repeated writes") {
		t.Errorf("%d requests, warnings %v", len(found.Requests), found.Warnings)
	}
}

func TestAnswersLoseTheirBodiesAfter32MiB(t *testing.T) {
	t.Parallel()
	found := mustRead(t, strings.Repeat("GET "+clusters+"/c\n"+ok+bodyOf(4*mebibyte, 8*mebibyte)+"\n", 9))
	for i, r := range found.Requests {
		if isKept := r.Answer.Body != nil; r.Answer.Status != 200 || isKept != (i < 8) {
			t.Errorf("answer %d has status %d and %d bytes", i, r.Answer.Status, len(r.Answer.Body))
		}
	}
}

func TestNotesSayWhereTheyEnd(t *testing.T) {
	for damaged, want := range map[int]string{100: "cannot be read", 101: "left out", 150: "left out"} {
		warnings := mustRead(t, creates(1)+strings.Repeat(create+`{"a" 1}`+"\n", damaged)).Warnings
		if len(warnings) != min(damaged, 101) || !strings.Contains(warnings[len(warnings)-1].Text, want) {
			t.Errorf("%d damaged bodies give %d warnings, the last %v", damaged, len(warnings), warnings[len(warnings)-1])
		}
	}
}

func TestEveryCurlCommandGetsTheBodyAfterIt(t *testing.T) {
	const count = 150 // more than may wait at once
	found := mustRead(t, strings.Repeat("curl -d @body.json "+clusters+"\n"+`{"clusterName": "c"}`+"\n", count))
	if len(found.Requests) != count || found.Warnings != nil {
		t.Errorf("%d requests, warnings %v", len(found.Requests), found.Warnings)
	}
}

// Past a limit a name has no value, and so is a placeholder.
func TestLimitsOfVariables(t *testing.T) {
	assign := func(name string, size int) string {
		return name + " = '" + strings.Repeat("x", size-len(`""`)) + "';\n"
	}
	for name, tc := range map[string]struct {
		limit int
		text  func(n int) string // that ends by giving v a value
	}{
		"names": {2000, func(n int) string {
			var text strings.Builder
			for i := range n - 1 {
				fmt.Fprintf(&text, "v%d = 1\n", i)
			}
			return text.String() + "v = 1\n"
		}},
		"bytes held": {8 * mebibyte, func(n int) string { return assign("a", n-10) + assign("v", 10) }},
		"bytes put in": {8 * mebibyte, func(n int) string {
			return assign("a", mebibyte) + assign("b", n-7*mebibyte) + "x({'k': [a, a, a, a, a, a, a, b]})\n" + assign("v", 10)
		}},
		"levels": {100, func(n int) string {
			return "v = 1\nv = {'a': v}\nv = " + strings.Repeat("{'a': ", n-1) + "v" + strings.Repeat("}", n-1) + "\n"
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for n, want := range map[int]bool{tc.limit: false, tc.limit + 1: true} {
				if got := mustRead(t, tc.text(n)+create+"{'a': v}").Variables["v"]; got != want {
					t.Errorf("at %d, v is a placeholder: %t, want %t", n, got, want)
				}
			}
		})
	}
}

// Each line of these makes a finder look ahead over all the rest.
func TestARequestIsFoundAfterManyFalseStarts(t *testing.T) {
	for name, line := range map[string]string{
		"a trace log":  "[TRACE] value {\n",
		"like headers": "X-Note: see GET https://example.com/a for more\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if found := mustRead(t, strings.Repeat(line, 5000)+"\n\n"+creates(1)); len(found.Requests) != 1 {
				t.Errorf("%d requests", len(found.Requests))
			}
		})
	}
}

// memoryWatcher samples the memory that the process holds, as the input is read.
type memoryWatcher struct {
	io.Reader
	reads int
	peak  uint64
}

func (w *memoryWatcher) Read(p []byte) (int, error) {
	if w.reads++; w.reads%512 == 0 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		w.peak = max(w.peak, stats.Sys)
	}
	return w.Reader.Read(p)
}

// BenchmarkDebugLog streams logs of two sizes: the same MB/s shows linear time.
func BenchmarkDebugLog(b *testing.B) {
	piece := []byte(forms(b, "tf-debug-provider-prefix")["tf-debug-provider-prefix"])
	for _, megabytes := range []int{20, 200} {
		b.Run(fmt.Sprint(megabytes, "MB"), func(b *testing.B) {
			pieces := make([]io.Reader, megabytes*1e6/len(piece))
			b.SetBytes(int64(len(pieces) * len(piece)))
			for b.Loop() {
				for i := range pieces {
					pieces[i] = bytes.NewReader(piece)
				}
				log := &memoryWatcher{Reader: io.MultiReader(pieces...)}
				if _, err := paste.Read(log, router); err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(log.peak>>20), "peak-MiB")
			}
		})
	}
}
