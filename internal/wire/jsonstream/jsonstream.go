// Package jsonstream writes JSON piece by piece, so that a long list is never in memory whole.
package jsonstream

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Writer writes one JSON value, laid out as encoding/json would. Its methods take
// the key of a member, or "" inside a list and at the top. After an error they do nothing.
type Writer struct {
	out      *bufio.Writer
	indented bool
	closers  []byte // of what is open
	started  bool   // the innermost of those has something in it
	scratch  bytes.Buffer
	err      error
}

// Indented returns a writer of lines that are indented by two spaces a level.
func Indented(w io.Writer) *Writer { return &Writer{out: bufio.NewWriter(w), indented: true} }

// Compact returns a writer that leaves no white space.
func Compact(w io.Writer) *Writer { return &Writer{out: bufio.NewWriter(w)} }

// Object opens an object.
func (w *Writer) Object(key string) { w.open(key, '{', '}') }

// List opens a list.
func (w *Writer) List(key string) { w.open(key, '[', ']') }

func (w *Writer) open(key string, opener, closer byte) {
	w.begin(key)
	w.write([]byte{opener})
	w.closers, w.started = append(w.closers, closer), false
}

// End closes the innermost object or list.
func (w *Writer) End() {
	closer := w.closers[len(w.closers)-1]
	if w.closers = w.closers[:len(w.closers)-1]; w.started {
		w.newLine()
	}
	w.write([]byte{closer})
	w.started = true
}

// Raw writes compact JSON.
func (w *Writer) Raw(key string, text []byte) {
	if w.begin(key); w.indented && w.err == nil {
		w.scratch.Reset()
		w.err = json.Indent(&w.scratch, text, w.margin(), "  ")
		text = w.scratch.Bytes()
	}
	w.write(text)
}

// Value writes what encoding/json makes of a value.
func (w *Writer) Value(key string, value any) { w.Raw(key, w.marshal(value)) }

// Members writes the members of a value, such as a struct, into the open object.
func (w *Writer) Members(value any) {
	if text := w.marshal(value); w.err == nil {
		for _, m := range jsontree.MustParse(string(text)).Members {
			w.Raw(m.Key, m.Value.Append(nil))
		}
	}
}

// Failed reports whether there was an error, after which more work is wasted.
func (w *Writer) Failed() bool { return w.err != nil }

// Finish closes whatever is open, and returns the first error.
func (w *Writer) Finish() error {
	for len(w.closers) > 0 {
		w.End()
	}
	if w.newLine(); w.err != nil {
		return w.err
	}
	return w.out.Flush()
}

func (w *Writer) marshal(value any) (text []byte) {
	if w.err == nil {
		text, w.err = json.Marshal(value)
	}
	return text
}

func (w *Writer) begin(key string) {
	if w.started {
		w.write([]byte{','})
	}
	if w.started = true; len(w.closers) > 0 {
		w.newLine()
	}
	if key == "" {
		return
	}
	if w.write(append(jsontree.AppendString(nil, key), ':')); w.indented {
		w.write([]byte{' '})
	}
}

func (w *Writer) margin() string { return strings.Repeat("  ", len(w.closers)) }

func (w *Writer) newLine() {
	if w.indented {
		w.write([]byte("\n" + w.margin()))
	}
}

func (w *Writer) write(text []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(text)
	}
}
