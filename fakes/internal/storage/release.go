package storage

import "github.com/emulator/emulator/internal/store/state"

// DeleteObjects deletes the project's objects whose gs:// URIs have a prefix.
func DeleteObjects(tx *state.Tx, uriPrefix string) {
	prefix := objectKey(SplitURI(uriPrefix))
	objects.DeleteAll(tx, prefix)
	contents.DeleteAll(tx, prefix)
}

// ReleaseBucket lets go of a bucket that the project only assumed, if it has nothing in it.
func ReleaseBucket(tx *state.Tx, name string) {
	if b, _ := buckets.Get(tx, "b/"+name); b.Assumed && !objects.HasAny(tx, objectKey(name, "")) {
		b.remove(tx)
	}
}
