package schema

import (
	"cmp"
	"iter"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Chunk is one field occurrence in a message's wire form.
type Chunk struct {
	Number protowire.Number
	Type   protowire.Type
	Bits   uint64 // a varint or fixed-width value
	Bytes  []byte // a length-delimited value
}

// Split appends the chunks of a wire form to chunks, in the order of their
// numbers. It stops at the first malformed one.
func Split(chunks []Chunk, wire []byte) []Chunk {
	start, sorted := len(chunks), true
	for chunk := range Chunks(wire) {
		sorted = sorted && (len(chunks) == start || chunks[len(chunks)-1].Number <= chunk.Number)
		chunks = append(chunks, chunk)
	}
	if !sorted {
		slices.SortStableFunc(chunks[start:], func(a, b Chunk) int { return cmp.Compare(a.Number, b.Number) })
	}
	return chunks
}

// Chunks yields the chunks of a wire form as they come. It stops at the first malformed one.
func Chunks(wire []byte) iter.Seq[Chunk] {
	return func(yield func(Chunk) bool) {
		for len(wire) > 0 {
			chunk, size := next(wire)
			if size < 0 || !yield(chunk) {
				return
			}
			wire = wire[size:]
		}
	}
}

// next returns the first chunk of a wire form and its size, which is negative if it is malformed.
func next(wire []byte) (Chunk, int) {
	number, typ, tagSize := protowire.ConsumeTag(wire)
	if tagSize < 0 {
		return Chunk{}, tagSize
	}
	chunk, size := consume(wire[tagSize:], number, typ)
	if size < 0 {
		return Chunk{}, size
	}
	return chunk, tagSize + size
}

func consume(wire []byte, number protowire.Number, typ protowire.Type) (chunk Chunk, size int) {
	chunk = Chunk{Number: number, Type: typ}
	switch typ {
	case protowire.VarintType:
		chunk.Bits, size = protowire.ConsumeVarint(wire)
	case protowire.Fixed32Type:
		var bits uint32
		bits, size = protowire.ConsumeFixed32(wire)
		chunk.Bits = uint64(bits)
	case protowire.Fixed64Type:
		chunk.Bits, size = protowire.ConsumeFixed64(wire)
	case protowire.BytesType:
		chunk.Bytes, size = protowire.ConsumeBytes(wire)
	default:
		size = -1
	}
	return chunk, size
}

// Append appends the chunk's wire form.
func (c Chunk) Append(wire []byte) []byte {
	wire = protowire.AppendTag(wire, c.Number, c.Type)
	switch c.Type {
	case protowire.VarintType:
		return protowire.AppendVarint(wire, c.Bits)
	case protowire.Fixed32Type:
		return protowire.AppendFixed32(wire, uint32(c.Bits))
	case protowire.Fixed64Type:
		return protowire.AppendFixed64(wire, c.Bits)
	default:
		return protowire.AppendBytes(wire, c.Bytes)
	}
}

// WireType returns how one value of the field is encoded.
func (f *Field) WireType() protowire.Type {
	switch f.Kind {
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind:
		return protowire.BytesType
	case protoreflect.FloatKind:
		return protowire.Fixed32Type
	case protoreflect.DoubleKind:
		return protowire.Fixed64Type
	default:
		return protowire.VarintType
	}
}

// Unpack returns the values in one chunk of a field: several if it is packed.
func (f *Field) Unpack(chunk Chunk) []Chunk {
	if chunk.Type != protowire.BytesType || f.WireType() == protowire.BytesType {
		return []Chunk{chunk}
	}
	var values []Chunk
	for wire := chunk.Bytes; len(wire) > 0; {
		value, size := consume(wire, chunk.Number, f.WireType())
		if size < 0 {
			break
		}
		values, wire = append(values, value), wire[size:]
	}
	return values
}

// AppendHeader appends what stands before a value of a size in a length-delimited field.
func (f *Field) AppendHeader(wire []byte, size int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(wire, f.Number, protowire.BytesType), uint64(size))
}

func entrySize(key, value string) int {
	return 2*protowire.SizeTag(1) + protowire.SizeBytes(len(key)) + protowire.SizeBytes(len(value))
}

// SizeOfEntries returns how much AppendEntries appends.
func (f *Field) SizeOfEntries(entries map[string]string) (size int) {
	for key, value := range entries {
		size += protowire.SizeTag(f.Number) + protowire.SizeBytes(entrySize(key, value))
	}
	return size
}

// AppendEntries appends the wire form of a field that maps strings to strings.
func (f *Field) AppendEntries(wire []byte, entries map[string]string) []byte {
	for key, value := range entries {
		wire = f.AppendHeader(wire, entrySize(key, value))
		wire = protowire.AppendString(protowire.AppendTag(wire, 1, protowire.BytesType), key)
		wire = protowire.AppendString(protowire.AppendTag(wire, 2, protowire.BytesType), value)
	}
	return wire
}

// Pair returns fields 1 and 2 of a small message: a map entry's key and value,
// an Any's type and content, or a time's seconds and nanoseconds.
func Pair(wire []byte) (first, second Chunk) {
	for len(wire) > 0 {
		chunk, size := next(wire)
		if size < 0 {
			break
		}
		switch wire = wire[size:]; chunk.Number {
		case 1:
			first = chunk
		case 2:
			second = chunk
		}
	}
	return first, second
}

// CountValues returns how many values a wire form holds, those of its parts included,
// without decoding it. It stops counting once there are more than limit.
func (m *Message) CountValues(wire []byte, limit int) (count int) {
	for len(wire) > 0 && count <= limit {
		chunk, size := next(wire)
		if size < 0 {
			break
		}
		count, wire = count+1, wire[size:]
		switch f := m.Numbered(chunk.Number); {
		case f == nil || chunk.Type != protowire.BytesType:
		case f.Map && f.Message() != nil:
			_, value := Pair(chunk.Bytes)
			count += f.Message().CountValues(value.Bytes, limit-count)
		case f.Message() != nil:
			count += f.Message().CountValues(chunk.Bytes, limit-count)
		case !f.Map && f.WireType() != protowire.BytesType: // packed, at a byte or more each
			count += len(chunk.Bytes)
		}
	}
	return count
}
