package storage

import (
	"strings"

	"github.com/emulator/emulator/internal/store/state"
)

// DeleteObjects deletes the project's objects whose gs:// URIs have a prefix.
func DeleteObjects(tx *state.Tx, uriPrefix string) {
	name, prefix, _ := strings.Cut(strings.TrimPrefix(uriPrefix, "gs://"), "/")
	objects.DeleteAll(tx, "b/"+name+"/o/"+prefix)
	contents.DeleteAll(tx, "b/"+name+"/o/"+prefix)
}

// ReleaseBucket lets go of a bucket that the project only assumed, if it has nothing in it.
func ReleaseBucket(tx *state.Tx, name string) {
	if b, _ := buckets.Get(tx, "b/"+name); b.Assumed && !objects.HasAny(tx, b.key()+"/o/") {
		b.remove(tx)
	}
}
