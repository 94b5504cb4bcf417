package field

import (
	"strconv"

	"google.golang.org/protobuf/proto"
)

// These make the paths that refusals name. Those of Item and Key are not for Get or Set.

// Item returns the path of an item of a list.
func Item(list string, index int) string { return list + "[" + strconv.Itoa(index) + "]" }

// Key returns the path of an entry of a map.
func Key(entries, key string) string { return entries + "[" + strconv.Quote(key) + "]" }

// FirstSet returns the first of the paths that is set, or else the last.
func FirstSet(m proto.Message, paths ...string) string {
	last := len(paths) - 1
	for _, path := range paths[:last] {
		if Has(m, path) {
			return path
		}
	}
	return paths[last]
}
