package plain

import (
	"regexp"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
)

var comparison = lazy.Regexp(`^\(?\s*([\w.]+)\s*(=|:|\seq\s)\s*"?([^"()\s]*)"?\s*\)?$`)

// Filter reads a list's filter. It knows one comparison of a field with a
// value; anything more is not built, and says so.
func Filter(text string) (func(Doc) bool, error) {
	if text = strings.TrimSpace(text); text == "" {
		return func(Doc) bool { return true }, nil
	}
	parts := comparison().FindStringSubmatch(text)
	if parts == nil {
		return nil, apierror.Unimplemented("the list filter " + text)
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(parts[3]), `\*`, ".*")
	if strings.TrimSpace(parts[2]) == "eq" {
		pattern = parts[3]
	}
	wanted, err := regexp.Compile("^(?:" + pattern + ")$")
	if err != nil {
		return nil, apierror.Invalidf("Invalid value for field 'filter': '%s'.", text)
	}
	return func(doc Doc) bool { return wanted.MatchString(doc.At(parts[1]).Text) }, nil
}
