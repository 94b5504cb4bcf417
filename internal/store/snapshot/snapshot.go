// Package snapshot reads and writes the files that hold an emulator's state.
package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/textfile"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	format = "emulator-snapshot"
	// Version is the format that Encode writes. Every earlier one must stay readable.
	Version = 1
	// maxSize is the largest file that Read takes.
	maxSize = 4 << 30
)

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type file struct {
	header
	state.Snapshot
}

// Encode returns a snapshot file.
func Encode(s state.Snapshot) ([]byte, error) {
	text, err := json.MarshalIndent(file{header{format, Version}, s}, "", "  ")
	return append(text, '\n'), err
}

// Content is what a file holds: a snapshot, or resources as gcloud prints them.
type Content struct {
	Snapshot  *state.Snapshot
	Described []jsontree.Value
}

// isSnapshot takes a file that is too damaged to parse for one if it names the format.
func isSnapshot(text []byte) bool {
	if !bytes.Contains(text, []byte(`"`+format+`"`)) {
		return false
	}
	var h struct{ Format string }
	err := json.Unmarshal(text, &h)
	return h.Format == format || (err != nil && bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")))
}

// Read reads a snapshot, or the JSON or YAML of a describe or list command.
func Read(r io.Reader) (Content, error) {
	text, err := io.ReadAll(io.LimitReader(textfile.Decode(r), maxSize+1))
	switch text = plainIndentation(text); {
	case err != nil:
		return Content{}, err
	case int64(len(text)) > maxSize:
		return Content{}, fmt.Errorf("it is larger than %d GiB", maxSize>>30)
	case len(bytes.TrimSpace(text)) == 0:
		return Content{}, errors.New("it is empty")
	case isSnapshot(text):
		s, err := decode(text)
		return Content{Snapshot: s}, err
	default:
		described, err := readDescribed(text)
		return Content{Described: described}, err
	}
}

func decode(text []byte) (*state.Snapshot, error) {
	var h header
	if err := json.Unmarshal(text, &h); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("the snapshot is damaged at line %d: %w", lineAt(text, int(syntax.Offset)), err)
		}
		return nil, fmt.Errorf("the snapshot is damaged: %w", err)
	}
	if h.Version > Version {
		return nil, fmt.Errorf("the snapshot has format version %d, and this emulator reads up to %d: use a newer emulator", h.Version, Version)
	}
	var f file
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&f); err != nil {
		return nil, fmt.Errorf("the snapshot is damaged: %w", err)
	}
	if h.Version < 1 || f.Projects == nil {
		return nil, errors.New(`the snapshot is damaged: it lacks "version" or "projects"`)
	}
	return &f.Snapshot, nil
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
