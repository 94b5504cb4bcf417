// Package fakes lists the APIs that the emulator serves.
package fakes

import (
	"slices"

	"github.com/emulator/emulator/fakes/dataproc"
	"github.com/emulator/emulator/fakes/gke"
	"github.com/emulator/emulator/fakes/internal/compute"
	"github.com/emulator/emulator/fakes/internal/iam"
	"github.com/emulator/emulator/fakes/internal/resourcemanager"
	"github.com/emulator/emulator/fakes/internal/storage"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/support/inside"
)

// APIs returns every fake. Where a path alone must decide, earlier ones win.
func APIs(key inside.Key) []*api.API {
	return slices.Concat(
		[]*api.API{dataproc.API(key), gke.API(key), compute.API(), storage.API(), iam.API(), kmsAPI(), secretManagerAPI()},
		oauthAPIs(), others(), resourcemanager.APIs(),
	)
}
