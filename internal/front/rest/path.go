package rest

import (
	"net"
	"net/url"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
)

func hasVerb(path string) bool { return strings.Contains(names.Last(path), ":") }

// endsInProject spots the one id that may hold a colon: a domain-scoped project's.
func endsInProject(path string) bool {
	last := names.Last(path)
	return names.Segment(path, "projects") == last && strings.Contains(last, ".")
}

// splitVersion cuts the version off a path. Old providers send two; the last counts.
func splitVersion(path string) (version, rest string) {
	for {
		first, tail, more := strings.Cut(strings.TrimPrefix(path, "/"), "/")
		if !more || len(first) < 2 || first[0] != 'v' || first[1] < '1' || first[1] > '9' {
			return version, path
		}
		version, path = first, "/"+tail
	}
}

// targetOf returns the resource or collection that a path names.
func targetOf(path string) string {
	if hasVerb(path) && !endsInProject(path) {
		path = path[:strings.LastIndexByte(path, ':')]
	}
	if plain, err := url.PathUnescape(path); err == nil {
		path = strings.ToValidUTF8(plain, "?")
	}
	return strings.TrimPrefix(names.Relative(path), "/")
}

// HostOf returns a Host header in lower case, without its port or a final dot.
func HostOf(hostPort string) string {
	if host, _, err := net.SplitHostPort(hostPort); err == nil {
		hostPort = host
	}
	return strings.TrimSuffix(strings.ToLower(hostPort), ".")
}

// IsGoogleHost reports whether a host, with or without a port, is one of Google's API hosts.
func IsGoogleHost(host string) bool { return strings.HasSuffix(HostOf(host), ".googleapis.com") }
