// Package mint derives the identifiers that Google makes up. They are pure
// functions of a Source, so a rule gives the same result when it is run again.
package mint

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strconv"
)

// Source is any text that identifiers are derived from, such as a resource's
// uuid. Each method takes a purpose, so one Source gives many unrelated values.
type Source string

// Digest returns 32 bytes.
func (s Source) Digest(purpose string) [sha256.Size]byte {
	return sha256.Sum256([]byte(string(s) + "\x00" + purpose))
}

// Int returns a number in [0, n).
func (s Source) Int(purpose string, n int) int {
	digest := s.Digest(purpose)
	return int(binary.BigEndian.Uint64(digest[:]) % uint64(n))
}

// UUID returns a version 4 UUID.
func (s Source) UUID(purpose string) string {
	digest := s.Digest(purpose)
	digest[6], digest[8] = digest[6]&0x0f|0x40, digest[8]&0x3f|0x80
	h := hex.EncodeToString(digest[:16])
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}

// Hex returns n hexadecimal digits.
func (s Source) Hex(purpose string, n int) string { return s.pick(purpose, n, "0123456789abcdef") }

// Letters returns n lower-case letters and digits.
func (s Source) Letters(purpose string, n int) string {
	return s.pick(purpose, n, "abcdefghijklmnopqrstuvwxyz0123456789")
}

// Digits returns n decimal digits, the first of them not zero.
func (s Source) Digits(purpose string, n int) string {
	return strconv.Itoa(1+s.Int(purpose, 8)) + s.pick(purpose, n-1, "0123456789")
}

// pick returns n characters of an ASCII alphabet.
func (s Source) pick(purpose string, n int, alphabet string) string {
	digest := s.Digest(purpose)
	var stream rand.PCG
	stream.Seed(binary.BigEndian.Uint64(digest[8:]), binary.BigEndian.Uint64(digest[16:]))
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[stream.Uint64()%uint64(len(alphabet))]
	}
	return string(out)
}

// ProjectNumber returns the twelve-digit number of a project. It depends on
// the id alone, so it is the same in every run.
func ProjectNumber(project string) string { return Source(project).Digits("project number", 12) }
