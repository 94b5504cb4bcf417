// Package gke holds what Google's GKE does to requests. Each entry point
// returns a new value and leaves its arguments as they are.
package gke

import (
	"slices"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/support/inside"
)

type facts = known.GKE

// rulebook has the entry points as its methods, where other modules cannot reach them.
type rulebook struct{}

var book rulebook

// Rulebook returns the entry points.
func Rulebook(inside.Key) rulebook { return book } //nolint:revive // An exported type could be made without the key.

// Link returns the part of GKE's links and messages that names a location.
func (rulebook) Link(project, location string) string {
	if geography.IsZone(location) {
		return "projects/" + project + "/zones/" + location
	}
	return "projects/" + project + "/locations/" + location
}

// LinkPrefix starts the links that are stored. A read puts its own version in.
func (rulebook) LinkPrefix() string { return linkPrefix }

const linkPrefix = "https://container.googleapis.com/v1/"

// Sources that many rules cite.
const (
	reference      = "https://container.googleapis.com/$discovery/rest?version=v1 revision 20261206"
	betaReference  = "https://container.googleapis.com/$discovery/rest?version=v1beta1"
	gcloudFlags    = "google-cloud-sdk-unofficial/google-cloud-sdk:lib/googlecloudsdk/command_lib/container/flags.py gcloud's help"
	providerManual = provider + ":website/docs/r/container_cluster.html.markdown"
	connector      = "GoogleCloudPlatform/k8s-config-connector@"
	provider       = "hashicorp/terraform-provider-google"
	module         = "terraform-google-modules/terraform-google-kubernetes-engine"
	modules        = "GoogleCloudPlatform/magic-modules"
	providerTests  = provider + ":google/services/container acceptance tests of 2026-08"
	diagDump       = "GoogleCloudPlatform/gcpdiag@"

	gkeDocs         = "https://docs.cloud.google.com/kubernetes-engine/docs/"
	guides          = "https://cloud.google.com/kubernetes-engine/docs/how-to/"
	releaseNotes    = gkeDocs + "release-notes"
	releaseSchedule = gkeDocs + "release-schedule"
)

var (
	inGcloudHelp = rule.Documented(gcloudFlags)
	inManual     = rule.Documented(providerManual)
)

const treatAsComputed = "Treat these fields as computed when the user did not set them."

// nameless is the reasoning for words that could be read only in a search index.
const nameless = "it is quoted in a public repository whose name we lack"

// Rules describes every rule of this package.
func (rulebook) Rules() []rule.Info {
	return slices.Concat(
		createRules().Infos(), updateRules().Infos(), newPoolRules().Infos(), poolUpdateRules().Infos(),
		setterInfos, poolSetterInfos, stateInfos, constraints().Infos(), referenceTable().Infos(),
	)
}
