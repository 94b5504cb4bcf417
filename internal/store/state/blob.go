package state

import (
	"bytes"
	"io"
)

// Blob is content that never changes, so readers share it.
type Blob struct{ data []byte }

// NewBlob returns a copy of some bytes.
func NewBlob(data []byte) Blob { return Blob{bytes.Clone(data)} }

// ReadBlob returns all that a reader has, which is about size bytes.
func ReadBlob(r io.Reader, size int) (Blob, error) {
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := content.ReadFrom(r)
	return Blob{content.Bytes()}, err
}

// Joined returns blobs as one.
func Joined(blobs []Blob) Blob {
	parts := make([][]byte, len(blobs))
	for i, b := range blobs {
		parts[i] = b.data
	}
	return Blob{bytes.Join(parts, nil)}
}

// Len returns the size in bytes.
func (b Blob) Len() int { return len(b.data) }

// Slice returns the bytes from one offset up to another.
func (b Blob) Slice(from, to int) Blob { return Blob{b.data[from:to]} }

// WriteTo writes the content.
func (b Blob) WriteTo(w io.Writer) (int64, error) { return bytes.NewReader(b.data).WriteTo(w) }
