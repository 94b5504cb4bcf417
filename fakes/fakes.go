// Package fakes lists the APIs that the emulator serves.
package fakes

import (
	"slices"

	"github.com/emulator/emulator/fakes/dataproc"
	"github.com/emulator/emulator/fakes/gke"
	"github.com/emulator/emulator/fakes/internal/compute"
	"github.com/emulator/emulator/fakes/internal/iam"
	"github.com/emulator/emulator/fakes/internal/kms"
	"github.com/emulator/emulator/fakes/internal/oauth"
	"github.com/emulator/emulator/fakes/internal/resourcemanager"
	"github.com/emulator/emulator/fakes/internal/secretmanager"
	"github.com/emulator/emulator/fakes/internal/storage"
	"github.com/emulator/emulator/internal/front/api"
)

// APIs returns every fake. Where a path alone must decide, earlier ones win.
func APIs() []*api.API {
	return slices.Concat(
		[]*api.API{dataproc.API(), gke.API(), compute.API(), storage.API(), iam.API(), kms.API(), secretmanager.API()},
		oauth.APIs(), others(), resourcemanager.APIs(),
	)
}
