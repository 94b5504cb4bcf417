// Package snapshot reads and writes the files that hold an emulator's state.
package snapshot

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/support/textfile"
	"github.com/emulator/emulator/internal/wire/jsonstream"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	format = "emulator-snapshot"
	// version is the format that Write writes. Every earlier one must stay readable.
	version = 1
	// maxInMemory is the most that Read holds at once: one object of a snapshot as Write wrote it, or any other file whole.
	maxInMemory = 4 << 30
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type file struct {
	header
	state.Snapshot
}

// Write writes a snapshot file, one object at a time.
func Write(w io.Writer, s state.Snapshot) error {
	out := jsonstream.Indented(w)
	out.Object("")
	out.Members(file{header{format, version}, s})
	out.List("projects")
	for _, part := range s.Projects {
		events := part.Events
		part.Events = nil // they follow the objects
		out.Object("")
		out.Members(part)
		if len(part.Objects) > 0 {
			writeObjects(out, part.Objects)
		}
		if len(events) > 0 {
			out.Value("events", events)
		}
		out.End()
	}
	return out.Finish()
}

func writeObjects(out *jsonstream.Writer, objects []state.Object) {
	out.List("objects")
	for _, object := range objects {
		if !out.Failed() {
			out.Value("", object.Print())
		}
	}
	out.End()
}

// Content is what a file holds: a snapshot, or resources as gcloud prints them.
type Content struct {
	Snapshot  *state.Snapshot
	Described []jsontree.Value
}

// Read reads a snapshot, or the JSON or YAML of a describe or list command.
func Read(r io.Reader, kinds state.Kinds) (Content, error) {
	source, described, err := open(r)
	if source == nil {
		return Content{Described: described}, err
	}
	s, err := decode(source, kinds)
	return Content{Snapshot: s}, err
}

// IsSnapshot tells a snapshot, even a damaged one, from what gcloud printed.
func IsSnapshot(r io.Reader) (bool, error) {
	source, _, err := open(r)
	return source != nil, err
}

var startsAsWritten = lazy.Regexp(`^\s*\{\s*"format"\s*:\s*"` + format + `"\s*,\s*"version"`)

// open returns the text of a snapshot, or else the resources of any other file.
func open(r io.Reader) (snapshot io.Reader, described []jsontree.Value, err error) {
	buffered := bufio.NewReader(textfile.Decode(r))
	if head, _ := buffered.Peek(128); startsAsWritten().Match(head) {
		return buffered, nil, nil
	}
	text, err := io.ReadAll(io.LimitReader(buffered, maxInMemory+1))
	switch text = plainIndentation(text); {
	case err != nil:
		return nil, nil, err
	case int64(len(text)) > maxInMemory:
		return nil, nil, fmt.Errorf("it is larger than %d GiB", maxInMemory>>30)
	case len(bytes.TrimSpace(text)) == 0:
		return nil, nil, errors.New("it is empty")
	}
	h, isSnapshot := headerOf(text)
	if !isSnapshot {
		described, err = readDescribed(text)
		return nil, described, err
	}
	if err := h.checkVersion(); err != nil { // it may come last, after fields that only a newer emulator knows
		return nil, nil, err
	}
	return bytes.NewReader(text), nil, nil
}

// headerOf takes a file that is too damaged to parse for a snapshot if it names the format.
func headerOf(text []byte) (h header, isSnapshot bool) {
	if !bytes.Contains(text, []byte(`"`+format+`"`)) {
		return h, false
	}
	_, damaged := errors.AsType[*json.SyntaxError](json.Unmarshal(text, &h))
	return h, h.Format == format || (damaged && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")))
}

func (h header) checkVersion() error {
	if h.Version > version {
		return fmt.Errorf("the snapshot has format version %d, and this emulator reads up to %d: use a newer emulator", h.Version, version)
	}
	return nil
}

func lineAt(text []byte, offset int) int {
	return 1 + bytes.Count(text[:min(offset, len(text))], []byte("\n"))
}

// plainIndentation turns the no-break spaces that a web page leaves at the start of lines into spaces.
func plainIndentation(text []byte) []byte {
	const noBreak = "\u00a0"
	if !bytes.Contains(text, []byte(noBreak)) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		rest := bytes.TrimLeft(line, " "+noBreak)
		plain = append(append(plain, bytes.ReplaceAll(line[:len(line)-len(rest)], []byte(noBreak), []byte(" "))...), rest...)
	}
	return plain
}
