package storage

import (
	"crypto/md5"
	"encoding/base64"
	"hash/crc32"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// Both tables are keyed by "b/BUCKET/o/OBJECT". Only the newest generation is kept.
var (
	objects  = state.Records[plain.Doc]("storage.object").Shared()
	contents = state.Blobs("storage.content").Shared()
)

func objectKey(bucket, name string) string { return "b/" + bucket + "/o/" + name }

// SplitURI returns the bucket and the object that a gs:// URI names.
func SplitURI(uri string) (bucket, name string) {
	bucket, name, _ = strings.Cut(strings.TrimPrefix(uri, "gs://"), "/")
	return bucket, name
}

// WriteObject stores text at a gs:// URI as the transaction's project's, making its bucket exist.
func WriteObject(tx *state.Tx, uri, text string) {
	bucketName, name := SplitURI(uri)
	EnsureBucket(tx, bucketName, "")
	if b, found := findBucket(tx, bucketName); found {
		putObject(tx, b, plain.Texts("name", name, "contentType", "text/plain"), state.NewBlob([]byte(text)))
	}
}

func putObject(tx *state.Tx, b bucket, sent plain.Doc, content state.Blob) plain.Doc {
	name, bucketName := sent.Get("name").Text, b.name()
	key, path := objectKey(bucketName, name), b.key()+"/o/"+url.PathEscape(name)
	old, _ := objects.Get(tx, key)
	generation := strconv.FormatInt(max(tx.Now.UnixMicro(), old.Get("generation").Int64()+1), 10)
	digest, checksum, now := md5.New(), crc32.New(crc32.MakeTable(crc32.Castagnoli)), plain.Now(tx).Text
	_, _ = content.WriteTo(io.MultiWriter(digest, checksum)) // hashes cannot fail
	metadata := plain.Texts("contentType", "application/octet-stream").With("storageClass", b.Metadata.Get("storageClass")).
		Patched(sent).Patched(plain.Texts(
		"kind", "storage#object", "id", bucketName+"/"+name+"/"+generation, "bucket", bucketName, "selfLink", linkURL+path,
		"mediaLink", "https://storage.googleapis.com/download"+root+path+"?generation="+generation+"&alt=media",
		"generation", generation, "metageneration", "1", "size", strconv.Itoa(content.Len()), "etag", "CAE=",
		"md5Hash", base64.StdEncoding.EncodeToString(digest.Sum(nil)), "crc32c", base64.StdEncoding.EncodeToString(checksum.Sum(nil)),
		"timeCreated", now, "updated", now))
	if metadata.Get("componentCount").Exists() {
		metadata = metadata.Without("md5Hash") // a composite has none
	}
	objects.Put(tx, key, metadata)
	contents.Put(tx, key, content)
	return metadata
}

func objectEndpoints() []api.Endpoint {
	const one = root + "b/{bucket}/o/{object}"
	return []api.Endpoint{
		inBucket("GET", root+"b/{bucket}/o", listObjects),
		onObject("GET", one, getObject),
		onObject("GET", "/download"+one, getObject),
		onObject("PATCH", one, func(tx *state.Tx, o object, r *api.Request) (api.Response, error) {
			patch, err := plain.ParseObject(r.Body)
			metadata := revised(tx, o.metadata, patch)
			objects.Put(tx, o.key, metadata)
			return api.Response{JSON: withoutKey(metadata)}, err
		}),
		onObject("DELETE", one, func(tx *state.Tx, o object, _ *api.Request) (api.Response, error) {
			return api.Response{Status: http.StatusNoContent}, o.remove(tx)
		}),
	}
}

// object is one that exists, in whichever project.
type object struct {
	key      string
	metadata plain.Doc
}

// findObject returns an object that meets the conditions, and has the generation if they name one.
func findObject(tx *state.Tx, bucket, name string, conditions url.Values) (object, error) {
	key := objectKey(bucket, name)
	metadata, found := objects.Everywhere().Get(tx, key)
	if wanted := conditions.Get("generation"); !found || (wanted != "" && wanted != metadata.Get("generation").Text) {
		return object{}, apierror.NotFoundf("No such object: %s/%s", bucket, name)
	}
	return object{key, metadata}, checkConditions(metadata, conditions)
}

func (o object) content(tx *state.Tx) state.Blob {
	content, _ := contents.Everywhere().Get(tx, o.key)
	return content
}

func (o object) remove(tx *state.Tx) error {
	if !objects.Has(tx, o.key) {
		return errTwoProjects
	}
	objects.Delete(tx, o.key)
	contents.Delete(tx, o.key)
	return nil
}

// onObject returns an endpoint that acts on an object that exists and meets the request's conditions.
func onObject(verb, path string, handle func(*state.Tx, object, *api.Request) (api.Response, error)) api.Endpoint {
	return inBucket(verb, path, func(tx *state.Tx, b bucket, r *api.Request) (api.Response, error) {
		o, err := findObject(tx, b.name(), r.Params["object"], r.Query)
		if err != nil {
			return api.Response{}, err
		}
		return handle(tx, o, r)
	}).OwnedBy(objectOwner)
}

// checkTarget applies a write's preconditions to the object that it would replace.
func checkTarget(tx *state.Tx, b bucket, name string, conditions url.Values) error {
	old, _ := objects.Get(tx, objectKey(b.name(), name))
	return checkConditions(old, conditions)
}
