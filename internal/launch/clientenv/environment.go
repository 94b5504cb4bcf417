package clientenv

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/keyfile"
)

// Environment holds variables by name. Among changes, an empty value removes one.
type Environment map[string]string

// Parse reads NAME=value entries, such as os.Environ returns.
func Parse(entries []string) Environment {
	e := Environment{}
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		e[canonical(name)] = value
	}
	return e
}

// Apply returns NAME=value entries with the changes made.
func (e Environment) Apply(entries []string) []string {
	changed := map[string]bool{}
	for name := range e {
		changed[canonical(name)] = true
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return changed[canonical(name)]
	})
	for _, name := range e.names() {
		if e[name] != "" {
			entries = append(entries, name+"="+e[name])
		}
	}
	return entries
}

// Project returns the project that clients will use.
func (e Environment) Project() string {
	return e.first(keyfile.DefaultProject, "GOOGLE_PROJECT", "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CORE_PROJECT")
}

func (e Environment) first(fallback string, names ...string) string {
	for _, name := range names {
		if e[name] != "" {
			return e[name]
		}
	}
	return fallback
}

func (e Environment) names() []string { return slices.Sorted(maps.Keys(e)) }

func canonical(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}
