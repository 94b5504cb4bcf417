// Package tail keeps the end of a program's output, where it says why it ended.
package tail

import (
	"slices"
	"sync"
)

// kept is enough for a panic's stack.
const kept = 64 << 10

// Writer holds at least the last 64 KiB that were written to it.
type Writer struct {
	mu   sync.Mutex
	text []byte
}

func (w *Writer) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.text) > 2*kept {
		w.text = slices.Delete(w.text, 0, len(w.text)-kept)
	}
	w.text = append(w.text, data...)
	return len(data), nil
}

func (w *Writer) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return string(w.text)
}
