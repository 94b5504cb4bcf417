package storage

import (
	"strings"

	"github.com/emulator/emulator/internal/store/state"
)

// DeleteObjects deletes the objects whose gs:// URIs have a prefix.
func DeleteObjects(tx *state.Tx, uriPrefix string) {
	name, prefix, _ := strings.Cut(strings.TrimPrefix(uriPrefix, "gs://"), "/")
	objects.DeleteAll(tx, "b/"+name+"/o/"+prefix)
	contents.DeleteAll(tx, "b/"+name+"/o/"+prefix)
}

// ReleaseBucket deletes a bucket that was only assumed, if it is empty.
func ReleaseBucket(tx *state.Tx, name string) {
	if b, _ := buckets.Get(tx, "b/"+name); b.Assumed {
		b.removeIfEmpty(tx)
	}
}
