package compute

import (
	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// imageEndpoints takes every image to exist, and every family to have one.
func imageEndpoints() []api.Endpoint {
	describe := func(tx *state.Tx, id string) plain.Doc {
		return identity("image", "projects/"+tx.Project()+"/global/images/"+id).Patched(plain.Texts("status", "READY", "creationTimestamp", givenSince))
	}
	return []api.Endpoint{
		plain.JSON("GET", root+"{name=projects/*/global/images/*}", func(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
			return describe(tx, names.Last(r.Name)), nil
		}),
		plain.JSON("GET", root+"{name=projects/*/global/images/family/*}", func(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
			return describe(tx, names.Last(r.Name)+"-v20200101").With("family", jsontree.Text(names.Last(r.Name))), nil
		}),
	}
}
