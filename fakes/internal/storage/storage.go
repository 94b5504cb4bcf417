// Package storage fakes the buckets and objects that Dataproc, its clients and Terraform's state use.
package storage

import (
	"slices"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const (
	root    = "/storage/v1/"
	linkURL = "https://www.googleapis.com" + root
)

// API returns the fake.
func API() *api.API {
	const one = root + "b/{bucket}"
	return &api.API{
		Name: "storage", LegacyErrors: true, Adopt: adopt,
		Resources: []*state.Kind{buckets.Kind()}, Bookkeeping: []*state.Kind{objects.Kind(), contents.Kind(), uploads.Kind()},
		Endpoints: slices.Concat(objectEndpoints(), uploadEndpoints(), copyEndpoints(), xmlEndpoints(), []api.Endpoint{
			plain.JSON("POST", root+"b", createBucket).OwnedBy(ownerInQuery),
			plain.JSON("GET", root+"b", listBuckets).OwnedBy(ownerInQuery),
			plain.JSON("GET", root+"projects/{project}/serviceAccount", serviceAccount),
			onBucket("GET", one, func(_ *state.Tx, b bucket, _ *api.Request) (api.Response, error) {
				return api.Response{JSON: b.Metadata}, nil
			}),
			onBucket("PATCH", one, patchBucket),
			onBucket("DELETE", one, deleteBucket),
			inBucket("GET", one+"/iam", getPolicy),
			inBucket("PUT", one+"/iam", setPolicy),
			inBucket("GET", one+"/storageLayout", layout),
			// The provider lists caches before it deletes a bucket, and gcloud managed folders. None can be made here.
			inBucket("GET", one+"/anywhereCaches", none("storage#anywhereCaches")),
			inBucket("GET", one+"/managedFolders", none("storage#managedFolders")),
			inBucket("GET", one+"/managedFolders/{folder}", func(*state.Tx, bucket, *api.Request) (api.Response, error) {
				return api.Response{}, apierror.NotFoundf("The specified managed folder does not exist.")
			}),
		}),
	}
}

func serviceAccount(tx *state.Tx, _ *plain.Request) (plain.Doc, error) {
	address := "service-" + mint.ProjectNumber(tx.Project()) + "@gs-project-accounts.iam.gserviceaccount.com"
	return plain.Texts("kind", "storage#serviceAccount", "email_address", address), nil
}
