package storage

import (
	"strings"

	"github.com/emulator/emulator/internal/store/state"
)

// WasMade reports whether somebody made or loaded a bucket, which is more than that a cluster named it.
func WasMade(tx *state.Tx, name string) bool {
	b, found := findBucket(tx, name)
	return found && !b.Assumed
}

// HasFile reports whether a gs:// URI leads to something as Hadoop reads it: to an object, a folder, or what may match a pattern.
func HasFile(tx *state.Tx, uri string) bool {
	uri, _, _ = strings.Cut(uri, "#") // an archive's alias
	bucketName, name := SplitURI(uri)
	all, prefix := objects.Everywhere(), objectKey(bucketName, "")
	if wild := strings.IndexAny(name, "*?[{"); wild >= 0 {
		return all.HasAny(tx, prefix+name[:wild])
	}
	return all.Has(tx, prefix+name) || all.HasAny(tx, strings.TrimSuffix(prefix+name, "/")+"/")
}
