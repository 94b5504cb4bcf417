package storage

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/emulator/emulator/fakes/internal/iampolicy"
	"github.com/emulator/emulator/fakes/internal/page"
	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

type bucket struct {
	Project string `json:"project"`
	// Assumed marks a bucket that a cluster named and nobody made. Making it later is no conflict.
	Assumed  bool      `json:"assumed,omitempty"`
	Metadata plain.Doc `json:"metadata"`
}

// buckets is keyed by "b/NAME", since bucket names belong to no project. Several may assume the same one.
var buckets = state.Records[bucket]("storage.bucket").Shared()

func (b bucket) name() string { return b.Metadata.Get("name").Text }
func (b bucket) key() string  { return "b/" + b.name() }

type bucketHandler func(*state.Tx, bucket, *api.Request) (api.Response, error)

var errNoBucket = apierror.NotFoundf("The specified bucket does not exist.")

// inBucket returns an endpoint that acts, for the bucket's project, on a bucket that exists.
func inBucket(verb, path string, handle bucketHandler) api.Endpoint {
	return api.Endpoint{Verb: verb, Path: path, Owner: bucketOwner, Handle: func(tx *state.Tx, r *api.Request) (api.Response, error) {
		b, found := findBucket(tx, r.Params["bucket"])
		if !found {
			return api.Response{}, errNoBucket
		}
		return handle(tx, b, r)
	}}
}

// onBucket is inBucket for a request whose preconditions are about the bucket itself.
func onBucket(verb, path string, handle bucketHandler) api.Endpoint {
	return inBucket(verb, path, func(tx *state.Tx, b bucket, r *api.Request) (api.Response, error) {
		if err := checkConditions(b.Metadata, r.Query); err != nil {
			return api.Response{}, err
		}
		return handle(tx, b, r)
	})
}

var bucketDefaults = jsontree.MustParse(`{
	"storageClass": "STANDARD",
	"iamConfiguration": {
		"bucketPolicyOnly": {"enabled": false}, "uniformBucketLevelAccess": {"enabled": false}, "publicAccessPrevention": "inherited"},
	"softDeletePolicy": {"retentionDurationSeconds": "604800"}}`)

// newBucket returns a bucket that is only assumed.
func newBucket(project, name string, sent plain.Doc, now string) bucket {
	location, locationType := strings.ToUpper(cmp.Or(sent.Get("location").Text, "US")), "multi-region"
	if strings.Contains(location, "-") {
		locationType = "region"
	}
	return bucket{Project: project, Assumed: true, Metadata: bucketDefaults.Patched(sent).Patched(plain.Texts(
		"kind", "storage#bucket", "id", name, "name", name, "selfLink", linkURL+"b/"+name,
		"projectNumber", mint.ProjectNumber(project), "metageneration", "1", "etag", "CAE=",
		"location", location, "locationType", locationType, "timeCreated", now, "updated", now,
	)).Put(jsontree.ParsePath("softDeletePolicy.effectiveTime"), jsontree.Text(now))}
}

// EnsureBucket makes a bucket exist for as long as the transaction's project uses it, unless somebody made it.
func EnsureBucket(tx *state.Tx, name, location string) {
	if name == "" || buckets.Has(tx, "b/"+name) {
		return
	}
	if b, found := findBucket(tx, name); !found || b.Assumed {
		buckets.Put(tx, "b/"+name, newBucket(tx.Project(), name, plain.Texts("location", location), plain.Now(tx).Text))
	}
}

var bucketName = lazy.Regexp(`^[a-z0-9][-_.a-z0-9]+[a-z0-9]$`)

func createBucket(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
	name, project := r.JSON.Get("name").Text, r.Query.Get("project")
	switch old, taken := findBucket(tx, name); {
	case project == "":
		return plain.Doc{}, apierror.Invalidf("Required parameter: project").WithReason("required")
	case !bucketName().MatchString(name) || len(name) > 222:
		return plain.Doc{}, apierror.Invalidf("Invalid bucket name: '%s'", name).WithReason("invalid")
	case taken && !old.Assumed:
		return plain.Doc{}, conflict("Your previous request to create the named bucket succeeded and you already own it.")
	}
	b := newBucket(tx.Project(), name, r.JSON, plain.Now(tx).Text)
	if b.Assumed = false; plain.Flag(r.Request, "enableObjectRetention") {
		b.Metadata = b.Metadata.With("objectRetention", plain.Texts("mode", "Enabled"))
	}
	buckets.Put(tx, b.key(), b)
	return b.Metadata, nil
}

func conflict(message string) error { return apierror.Existsf("%s", message).WithReason("conflict") }

func listBuckets(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
	found, next, err := page.Of(tx, buckets.View, plain.PageRequest(r.Request, "b/"+r.Query.Get("prefix")), nil)
	var items []plain.Doc
	for _, b := range found {
		items = append(items, b.Metadata)
	}
	return plain.WithNextPage(listOf("storage#buckets", items), next), err
}

func listOf(kind string, items []plain.Doc) plain.Doc {
	if items == nil {
		return plain.Texts("kind", kind)
	}
	return plain.Texts("kind", kind).With("items", jsontree.List(items...))
}

func patchBucket(tx *state.Tx, b bucket, r *api.Request) (api.Response, error) {
	patch, err := plain.ParseObject(r.Body)
	if err != nil {
		return api.Response{}, err
	}
	b.Metadata = revised(tx, b.Metadata, patch.Without("location"))
	buckets.Put(tx, b.key(), b)
	return api.Response{JSON: b.Metadata}, nil
}

func revised(tx *state.Tx, metadata, patch plain.Doc) plain.Doc {
	generation := strconv.FormatInt(metadata.Get("metageneration").Int64()+1, 10)
	return metadata.Patched(patch.Without("name", "id", "bucket", "size", "generation", "customerEncryption", "componentCount")).
		Patched(plain.Texts("metageneration", generation, "updated", plain.Now(tx).Text))
}

func deleteBucket(tx *state.Tx, b bucket, _ *api.Request) (api.Response, error) {
	if objects.Everywhere().HasAny(tx, objectKey(b.name(), "")) {
		return api.Response{}, conflict("The bucket you tried to delete is not empty.")
	}
	b.remove(tx)
	return api.Response{Status: http.StatusNoContent}, nil
}

func (b bucket) remove(tx *state.Tx) {
	buckets.Delete(tx, b.key())
	uploads.DeleteAll(tx, uploadsOf(b.name()))
	contents.DeleteAll(tx, uploadsOf(b.name()))
	iampolicy.Policies.Delete(tx, b.key())
}

func getPolicy(tx *state.Tx, b bucket, _ *api.Request) (api.Response, error) {
	identity := plain.Texts("kind", "storage#policy", "resourceId", "projects/_/buckets/"+b.name())
	return api.Response{JSON: identity.Patched(plain.Policy(tx, b.key()))}, nil
}

func setPolicy(tx *state.Tx, b bucket, r *api.Request) (api.Response, error) {
	policy, err := plain.ParseObject(r.Body)
	if err == nil {
		_, err = plain.SetPolicy(tx, b.key(), policy)
	}
	if err != nil {
		return api.Response{}, err
	}
	return getPolicy(tx, b, r)
}

func none(kind string) bucketHandler {
	return func(*state.Tx, bucket, *api.Request) (api.Response, error) {
		return api.Response{JSON: listOf(kind, nil)}, nil
	}
}

func layout(_ *state.Tx, b bucket, _ *api.Request) (api.Response, error) {
	answer := plain.Texts("kind", "storage#storageLayout", "bucket", b.name())
	for _, name := range []string{"location", "locationType", "customPlacementConfig", "hierarchicalNamespace"} {
		answer = answer.With(name, b.Metadata.Get(name))
	}
	return api.Response{JSON: answer}, nil
}
