package main

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/synctest"
)

func TestEveryLogLineIsWrittenOrCounted(t *testing.T) {
	for name, tc := range map[string]struct{ lines, size int }{
		"many lines": {2 * maxQueuedLines, 1}, "long lines": {40, maxQueuedBytes / 20},
	} {
		synctest.Test(t, func(t *testing.T) {
			reader, writer := io.Pipe()
			log, _ := newLog(writer, "json")
			defer close(log.lines)
			for range tc.lines {
				log.Info(strings.Repeat("x", tc.size))
			}
			log.flush() // gives up, as nothing reads yet
			go func() {
				log.flush()
				_ = writer.Close()
			}()
			text, _ := io.ReadAll(reader)
			written, dropped := 0, 0
			for line := range bytes.Lines(text) {
				var entry struct{ DroppedLines int }
				if err := json.Unmarshal(line, &entry); err != nil {
					t.Fatal(err)
				}
				if dropped += entry.DroppedLines; entry.DroppedLines == 0 {
					written++
				}
			}
			if dropped == 0 || written+dropped != tc.lines {
				t.Errorf("%s: of %d, %d were written and %d counted", name, tc.lines, written, dropped)
			}
		})
	}
}
