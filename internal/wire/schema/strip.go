package schema

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// Strip returns a wire form with nothing in it but what the Go protos declare,
// and with map entries sorted so that equal messages give equal bytes.
func (m *Message) Strip(wire []byte) []byte {
	if m.Name == "google.protobuf.Any" {
		url, content := Pair(wire)
		if inner := Lookup(strings.TrimPrefix(string(url.Bytes), TypePrefix)); inner != nil {
			content = Chunk{Number: 2, Type: protowire.BytesType, Bytes: inner.Strip(content.Bytes)}
			return content.Append(url.Append(nil))
		}
		return wire
	}
	chunks := Split(nil, wire)
	slices.SortStableFunc(chunks, func(a, b Chunk) int {
		if f := m.Numbered(a.Number); a.Number == b.Number && f != nil && f.Map {
			return bytes.Compare(a.Bytes, b.Bytes)
		}
		return cmp.Compare(a.Number, b.Number)
	})
	stripped := make([]byte, 0, len(wire))
	for _, chunk := range chunks {
		if f := m.Numbered(chunk.Number); f != nil && f.Descriptor != nil {
			stripped = f.appendStripped(stripped, chunk)
		}
	}
	return stripped
}

func (f *Field) appendStripped(wire []byte, chunk Chunk) []byte {
	switch {
	case f.Map && f.Message() != nil:
		chunk.Bytes = Lookup(string(f.Descriptor.Message().FullName())).Strip(chunk.Bytes)
	case f.Message() != nil:
		chunk.Bytes = f.Message().Strip(chunk.Bytes)
	case f.Enum != nil && !f.Map:
		for _, value := range f.Unpack(chunk) {
			if int32(value.Bits) < firstAdded {
				wire = value.Append(wire)
			}
		}
		return wire
	}
	return chunk.Append(wire)
}
