package report

import (
	"slices"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

func isRespelled(f finding.Finding) bool {
	sent, _ := jsontree.Parse(f.Sent)
	stored, _ := jsontree.Parse(f.Stored)
	isSame := func(a, b jsontree.Value) bool {
		return a.Kind == jsontree.String && b.Kind == jsontree.String && IsRespelling(a.Text, b.Text)
	}
	return f.Kind == finding.Changed && (isSame(sent, stored) || len(sent.Items) > 0 && slices.EqualFunc(sent.Items, stored.Items, isSame))
}

var (
	versionAlias = lazy.Regexp(`^(\d+(?:\.\d+)*)(.*)$`)
	fullVersion  = lazy.Regexp(`^\d+\.\d+`)
)

// IsRespelling reports whether a stored text means what was sent: a name as its URL, an alias as its version, a time in UTC.
func IsRespelling(sent, stored string) bool {
	sent, stored = strings.ToLower(sent), strings.ToLower(stored)
	was, notTime := time.Parse(time.RFC3339, strings.ToUpper(sent))
	is, _ := time.Parse(time.RFC3339, strings.ToUpper(stored))
	alias := versionAlias().FindStringSubmatch(sent)
	switch {
	case sent == "" || sent == stored:
		return sent == stored
	case notTime == nil:
		return was.Equal(is)
	case strings.Contains(stored, "/") && !strings.HasPrefix(sent, "gs:"):
		isRange := fullVersion().MatchString(sent) // whose end is only its size
		return !isRange && names.Last(stored) == names.Last(sent)
	case strings.Contains(sent, "/"):
		return stored == names.Last(sent) || "gs://"+stored == sent
	case !fullVersion().MatchString(stored):
		return false
	}
	return slices.Contains([]string{"latest", "-", "preview"}, sent) ||
		alias != nil && strings.Contains(sent, ".") && (strings.HasPrefix(stored, alias[1]+".") || strings.HasPrefix(stored, alias[1]+"-")) && strings.Contains(stored, alias[2])
}
