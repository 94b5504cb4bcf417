package paste

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/emulator/emulator/internal/support/textfile"
)

// line is one line of text, less its wrappers.
type line struct {
	number int
	text   string
	stamp  string // the time in its prefix

	fromProvider bool // Google's Terraform provider logged it
	chatter      bool // a log's own remark, which may land in the middle of a body
	fence        bool // it opens or closes a block of Markdown
}

func (l line) isBlank() bool { return strings.TrimSpace(l.text) == "" }

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

// window is a stream of lines in which finders may look ahead.
type window struct {
	input  *bufio.Scanner
	number int // of the last line read
	step   int // 0 inside a string, whose lines all have the string's number
	err    error

	lines   []line
	dropped int   // how many lines came before those
	solid   []int // the places, dropped lines counted, of the lines that are no chatter
}

func newWindow(r io.Reader) *window { return &window{input: lineScanner(textfile.Decode(r)), step: 1} }

// stringWindow reads a string that stands on one line of the paste.
func stringWindow(text string, number int) *window {
	return &window{input: lineScanner(strings.NewReader(text)), number: number}
}

func lineScanner(r io.Reader) *bufio.Scanner {
	input := bufio.NewScanner(r)
	input.Buffer(nil, maxLine+len(longestLineEnd))
	input.Split(lineSplitter())
	return input
}

// at returns the line i places ahead.
func (w *window) at(i int) (line, bool) {
	for i >= len(w.lines) {
		if !w.read() {
			return line{}, false
		}
	}
	return w.lines[i], true
}

// pastChatter returns the first place from i on that holds no chatter, or that is too far ahead to matter.
// A trace log is nearly all chatter, so walking there from each line would take quadratic time.
func (w *window) pastChatter(i int) int {
	for {
		if j, _ := slices.BinarySearch(w.solid, w.dropped+i); j < len(w.solid) {
			return w.solid[j] - w.dropped
		}
		if len(w.lines)-i >= maxInterruption || !w.read() {
			return max(i, len(w.lines))
		}
	}
}

// strayNULs is how many NULs a first line may have and still be text.
const strayNULs = 8

// read adds the next line of the input, which may unwrap into several.
func (w *window) read() bool {
	if w.err != nil {
		return false
	}
	more := w.input.Scan()
	switch err := w.input.Err(); {
	case errors.Is(err, bufio.ErrTooLong), more && len(w.input.Bytes()) > maxLine:
		w.err = fmt.Errorf("line %d is longer than the limit of %d MiB", w.number+1, maxLine>>20)
	case !more:
		w.err = err
	case w.number == 0 && bytes.Count(w.input.Bytes(), []byte{0}) > strayNULs:
		w.err = errors.New("the input is not text; if it is compressed, unpack it first")
	default:
		w.number += w.step
		first := len(w.lines)
		w.lines = appendUnwrapped(w.lines, line{number: w.number, text: plainText(w.input.Text())}, 0)
		for i := first; i < len(w.lines); i++ {
			if !w.lines[i].chatter || w.lines[i].fence {
				w.solid = append(w.solid, w.dropped+i)
			}
		}
		return true
	}
	return false
}

func (w *window) drop(n int) {
	n = min(n, len(w.lines))
	w.dropped += n
	clear(w.lines[:n])
	if n == len(w.lines) { // the usual case, which reuses the memory
		w.lines, w.solid = w.lines[:0], w.solid[:0]
		return
	}
	passed, _ := slices.BinarySearch(w.solid, w.dropped)
	w.lines, w.solid = w.lines[n:], w.solid[passed:]
}

// Each conversion of a file that has CRLF already adds a CR.
const longestLineEnd = "\r\r\r\n"

// lineSplitter ends a line at LF, with any CRs before it, or at a CR alone. It
// remembers how far it has looked, since a pipe hands a long line over in pieces.
func lineSplitter() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := searched
		for end < len(data) && data[end] != '\n' && data[end] != '\r' {
			end++
		}
		next := end
		for next < len(data) && next-end < len(longestLineEnd)-1 && data[next] == '\r' {
			next++
		}
		if next == len(data) && (!atEOF || len(data) == 0) {
			searched = end
			return 0, nil, nil
		}
		if searched = 0; next < len(data) && data[next] == '\n' {
			return next + 1, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	}
}

// plainText undoes what browsers and word processors do to spaces.
func plainText(text string) string {
	ascii := true
	for i := 0; i < len(text) && ascii; i++ {
		ascii = text[i] < utf8.RuneSelf
	}
	if ascii {
		return text
	}
	if !utf8.ValidString(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // every byte has a meaning there
	}
	return strings.Map(func(r rune) rune {
		switch r {
		case '\u00a0', '\u2002', '\u2003', '\u2007', '\u2009', '\u202f':
			return ' '
		case '\u200b', '\ufeff':
			return -1
		default:
			return r
		}
	}, text)
}
