package main

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"sync/atomic"
	"time"
)

const (
	maxQueuedLines = 16 << 10
	maxQueuedBytes = 8 << 20
	// logPatience is how long an exit waits for a reader that takes nothing.
	logPatience = time.Second
)

// logQueue stands between the requests and the log's reader, so that none of them waits for it.
// When the reader is too far behind, lines are dropped and counted.
type logQueue struct {
	*slog.Logger
	lines           chan []byte
	queued, dropped atomic.Int64 // in bytes; in lines
	wrote           chan struct{}
}

func newLog(out io.Writer, format string) (*logQueue, error) {
	q := &logQueue{lines: make(chan []byte, maxQueuedLines), wrote: make(chan struct{}, 1)}
	switch format {
	case "text":
		q.Logger = slog.New(slog.NewTextHandler(q, nil))
	case "json":
		q.Logger = slog.New(slog.NewJSONHandler(q, nil))
	case "none": // a refused host or a failed save must still be heard of
		q.Logger = slog.New(slog.NewTextHandler(q, &slog.HandlerOptions{Level: slog.LevelWarn}))
	default:
		return nil, fmt.Errorf("the log format is text, json or none, not %q", format)
	}
	go q.drain(out)
	return q, nil
}

// Write takes one line.
func (q *logQueue) Write(line []byte) (int, error) {
	size := int64(len(line))
	if q.queued.Add(size) <= maxQueuedBytes {
		select {
		case q.lines <- bytes.Clone(line):
			return len(line), nil
		default:
		}
	}
	q.queued.Add(-size)
	q.dropped.Add(1)
	return len(line), nil
}

func (q *logQueue) drain(out io.Writer) {
	for line := range q.lines {
		_, _ = out.Write(line) // a reader that has left is no reason to stop serving
		if hasRoom := len(q.lines) < maxQueuedLines/2 && q.queued.Load() < maxQueuedBytes/2; hasRoom || len(q.lines) == 0 {
			if count := q.dropped.Swap(0); count > 0 {
				q.Warn("the log was not read in time", "droppedLines", count)
			}
		}
		q.queued.Add(-int64(len(line)))
		select {
		case q.wrote <- struct{}{}:
		default:
		}
	}
}

// flush waits until all is written, or the reader stalls.
func (q *logQueue) flush() {
	for q.queued.Load() > 0 {
		select {
		case <-q.wrote:
		case <-time.After(logPatience):
			return
		}
	}
}
