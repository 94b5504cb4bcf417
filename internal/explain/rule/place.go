package rule

import (
	"strings"

	"github.com/emulator/emulator/internal/wire/apierror"
)

// Relocate returns a refusal with another field in each of its faults; of nil, nil.
func Relocate(err error, move func(field string) string) error {
	if err == nil {
		return nil
	}
	refusal := apierror.From(err)
	if refusal.Causes == nil {
		return refusal.At(move(refusal.Field))
	}
	moved := *refusal
	moved.Causes = make([]*apierror.Error, len(refusal.Causes))
	for i, cause := range refusal.Causes {
		moved.Causes[i] = cause.At(move(cause.Field))
	}
	return &moved
}

// Under turns the refusal of a part into one of the whole that holds the part
// at a path. A refusal that names no field is put down to the part itself.
func Under(path string, err error) error {
	return Relocate(err, func(field string) string {
		if path == "" || field == "" || strings.HasPrefix(field, "[") {
			return path + field
		}
		return path + "." + field
	})
}
