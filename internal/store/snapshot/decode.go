package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// decoder reads a snapshot one object at a time, and keeps only each one's stored form.
type decoder struct {
	*json.Decoder
	source *source
	kinds  state.Kinds
	file   file
	size   state.Size
}

// source counts the lines that were read, and bounds the text of one object.
type source struct {
	io.LimitedReader
	lines int
}

func (s *source) Read(p []byte) (int, error) {
	n, err := s.LimitedReader.Read(p)
	s.lines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

// refusal is a fault in what a well-formed file says.
type refusal struct{ error }

func decode(r io.Reader, kinds state.Kinds) (*state.Snapshot, error) {
	d := decoder{source: &source{LimitedReader: io.LimitedReader{R: r, N: maxInMemory}}, kinds: kinds}
	d.Decoder = json.NewDecoder(d.source)
	d.DisallowUnknownFields()
	hasProjects, err := d.object(&d.file, "projects", d.project)
	if err != nil {
		return nil, d.explain(err)
	}
	if _, err := d.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("the snapshot is damaged at line %d: there is more after its end", d.line())
	}
	if d.file.Version < 1 || !hasProjects {
		return nil, errors.New(`the snapshot is damaged: it lacks "version" or "projects"`)
	}
	return &d.file.Snapshot, nil
}

func (d *decoder) explain(err error) error {
	_, malformed := errors.AsType[*json.SyntaxError](err)
	switch _, refused := errors.AsType[refusal](err); {
	case refused:
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the snapshot is damaged at line %d: it ends too early", d.source.lines+1)
	case malformed:
		return fmt.Errorf("the snapshot is damaged at line %d: %w", d.line(), err)
	default:
		return fmt.Errorf("the snapshot is damaged: %w", err)
	}
}

// line returns where the decoder stopped: at the start of its next value, or at the fault inside it.
func (d *decoder) line() int {
	unread, _ := io.ReadAll(d.Buffered())
	offset := len(unread) - len(bytes.TrimLeft(unread, " \t\r\n"))
	err := json.NewDecoder(bytes.NewReader(unread)).Decode(new(json.RawMessage))
	if syntax, inside := errors.AsType[*json.SyntaxError](err); inside {
		offset = int(syntax.Offset) - 1
	}
	return d.source.lines - bytes.Count(unread, []byte("\n")) + lineAt(unread, offset)
}

// object reads an object's members into a struct, but for one long list, whose items it leaves to item.
func (d *decoder) object(into any, listKey string, item func() error) (listed bool, err error) {
	if token, err := d.Token(); err != nil || token != json.Delim('{') {
		return false, unexpected(token, err, "an object")
	}
	for d.More() {
		token, err := d.Token()
		key, _ := token.(string)
		switch {
		case err != nil:
		case strings.EqualFold(key, listKey):
			listed, err = d.list(item)
		default:
			err = d.member(into, key)
		}
		if err != nil {
			return false, err
		}
	}
	_, err = d.Token()
	return listed, err
}

func (d *decoder) member(into any, key string) error {
	var value json.RawMessage
	if err := d.Decode(&value); err != nil {
		return err
	}
	alone := json.NewDecoder(bytes.NewReader(fmt.Appendf(nil, "{%s:%s}", jsontree.Text(key), value)))
	alone.DisallowUnknownFields()
	if err := alone.Decode(into); err != nil {
		return err
	}
	if err := d.file.checkVersion(); err != nil {
		return refusal{err}
	}
	return nil
}

func (d *decoder) list(item func() error) (listed bool, err error) {
	switch token, err := d.Token(); {
	case err == nil && token == nil:
		return false, nil
	case token != json.Delim('['):
		return false, unexpected(token, err, "a list")
	}
	for d.More() {
		if err := item(); err != nil {
			return false, err
		}
	}
	_, err = d.Token()
	return true, err
}

func unexpected(token json.Token, err error, wanted string) error {
	if err != nil {
		return err
	}
	return fmt.Errorf("it has %.40v in place of %s", token, wanted)
}

func (d *decoder) project() error {
	var part state.ProjectSnapshot
	_, err := d.object(&part, "objects", func() error {
		var printed state.Printed
		d.source.N = maxInMemory
		if err := d.Decode(&printed); err != nil {
			return err
		}
		object, err := d.kinds.Parse(printed)
		if err == nil {
			err = d.size.Add(object)
		}
		if err != nil {
			return refusal{fmt.Errorf("project %q: %w", part.ID, err)}
		}
		part.Objects = append(part.Objects, object)
		return nil
	})
	d.file.Projects = append(d.file.Projects, part)
	return err
}
