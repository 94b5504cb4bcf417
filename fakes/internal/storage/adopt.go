package storage

import (
	"cmp"
	"strings"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/store/state"
)

// adopt stores a bucket, or an object without its content, as gcloud storage describes it with or without --raw.
// Neither says its project's id, so they go to no project unless the load names one.
func adopt(in state.Opener, described plain.Doc) (bool, error) {
	kind, name, holder := described.Get("kind").Text, described.Get("name").Text, described.Get("bucket").Text
	raw := kind == "storage#bucket" || kind == "storage#object"
	if name == "" || (!raw && !strings.HasPrefix(described.Get("storage_url").Text, "gs://")) {
		return false, nil
	}
	tx, err := in("")
	if err != nil {
		return true, err
	}
	if !raw {
		described = plain.Texts("name", name, "location", described.Get("location").Text)
	}
	b, found := findBucket(tx, cmp.Or(holder, name))
	if !found || b.Assumed {
		sent := described
		if holder != "" {
			sent = plain.Texts()
		}
		b = newBucket(tx.Project(), cmp.Or(holder, name), sent, plain.Now(tx).Text)
		b.Assumed = false
		buckets.Put(tx, b.key(), b)
	}
	if holder != "" && !objects.Everywhere().Has(tx, objectKey(holder, name)) {
		putObject(tx, b, described.Without("location"), state.NewBlob(nil))
	}
	return true, nil
}
