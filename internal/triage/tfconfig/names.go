package tfconfig

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

var (
	// VariableUse matches var.NAME. Its group is the name.
	VariableUse = lazy.Regexp(`\bvar\.([\w-]+)`)
	// ListIndex matches an index in an attribute's path, written [0] or .0.
	ListIndex = lazy.Regexp(`\[\d+\]|\.\d+\b`)
)

// Squeezed drops case and underscores, so that disk_size_gb and diskSizeGb are equal.
func Squeezed(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "") }

// IsUnder reports whether a path of names starts with another.
func IsUnder(path, outer []string) bool {
	return len(path) >= len(outer) && slices.Equal(path[:len(outer)], outer)
}

// Overlap reports whether one of two paths is under the other.
func Overlap(a, b []string) bool { return IsUnder(a, b) || IsUnder(b, a) }
