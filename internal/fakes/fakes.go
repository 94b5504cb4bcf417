// Package fakes lists the APIs that the emulator serves.
package fakes

import (
	"slices"

	"github.com/emulator/emulator/internal/api"
	"github.com/emulator/emulator/internal/fakes/compute"
	"github.com/emulator/emulator/internal/fakes/dataproc"
	"github.com/emulator/emulator/internal/fakes/gke"
	"github.com/emulator/emulator/internal/fakes/iam"
	"github.com/emulator/emulator/internal/fakes/kms"
	"github.com/emulator/emulator/internal/fakes/oauth"
	"github.com/emulator/emulator/internal/fakes/resourcemanager"
	"github.com/emulator/emulator/internal/fakes/secretmanager"
	"github.com/emulator/emulator/internal/fakes/storage"
)

// APIs returns every fake. Where a path alone must decide, earlier ones win.
func APIs() []*api.API {
	return slices.Concat(
		[]*api.API{dataproc.API(), gke.API(), compute.API(), storage.API(), iam.API(), kms.API(), secretmanager.API()},
		oauth.APIs(), others(), resourcemanager.APIs(),
	)
}
