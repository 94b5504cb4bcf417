package fakes

import (
	"github.com/emulator/emulator/fakes/internal/inventory"
	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// kmsAPI fakes the key rings and keys that clusters name. It does no cryptography.
func kmsAPI() *api.API {
	service := plain.Standard("cloudkms", "/v1/")
	service.Table = inventory.Keys
	rings := &plain.Collection{
		Service: service, Path: "projects/*/locations/*/keyRings", Kind: "KeyRing", IDParameter: "keyRingId", IAM: true, Permanent: true,
	}
	keys := &plain.Collection{
		Service: service, Path: rings.Path + "/*/cryptoKeys", Kind: "CryptoKey", IDParameter: "cryptoKeyId", IAM: true, Permanent: true,
		Defaults: `{"destroyScheduledDuration": "2592000s",
			"versionTemplate": {"protectionLevel": "SOFTWARE", "algorithm": "GOOGLE_SYMMETRIC_ENCRYPTION"}}`,
	}
	versions := &plain.Collection{
		Service: service, Path: keys.Path + "/*/cryptoKeyVersions", Kind: "CryptoKeyVersion", Permanent: true,
		Defaults: `{"state": "ENABLED"}`, MintID: service.NextNumber,
		Prepare: func(tx *state.Tx, name string, doc plain.Doc) (plain.Doc, error) {
			key, err := keys.Get(tx, names.Parent(name))
			return doc.Patched(key.Get("versionTemplate")), err
		},
	}
	versions.Actions = map[string]plain.Action{
		"POST :destroy": versions.SetState("DESTROY_SCHEDULED"), "POST :restore": versions.SetState("DISABLED"),
	}
	keys.Created = func(tx *state.Tx, r *plain.Request, key plain.Doc) (plain.Doc, error) {
		if _, err := rings.Get(tx, names.Parent(r.Name)); err != nil || plain.Flag(r.Request, "skipInitialVersionCreation") {
			return key, err
		}
		first, err := versions.Create(tx, r.Name+"/cryptoKeyVersions/1", jsontree.Record())
		if err != nil || key.Get("purpose").Text != "ENCRYPT_DECRYPT" {
			return key, err
		}
		return keys.Save(tx, r.Name, key.With("primary", first))
	}
	keys.Show = func(tx *state.Tx, _ *plain.Request, key plain.Doc) (plain.Doc, error) {
		if primary, found := versions.Find(tx, key.At("primary.name").Text); found { // the key holds only a copy
			key = key.With("primary", primary)
		}
		return key, nil
	}
	return plain.API("cloudkms", rings, keys, versions)
}
