// Package gke holds what Google's GKE does to requests. Each entry point
// returns a new value and leaves its arguments as they are.
package gke

import (
	"net/netip"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/vpc"
	"github.com/emulator/emulator/internal/explain/rule"
)

// Facts is what the rules may know besides the request.
type Facts struct {
	rule.Facts
	Location string

	// Nil where the network was not made here.
	Network    *vpc.Network
	Subnetwork *vpc.Subnetwork
	Taken      []netip.Prefix // the ranges that are in use in the network

	// Cluster is the stored cluster; nil while it is being created.
	Cluster *pb.Cluster

	// landed lists the paths that an update wrote. Defaults are filled in only there.
	landed []string
}

func (f Facts) region() string { return geography.RegionOf(f.Location) }

// touches reports whether a path is new: any on a create, and on an update those where it landed.
func (f Facts) touches(path string) bool {
	return f.landed == nil || slices.ContainsFunc(f.landed, func(written string) bool {
		return strings.HasPrefix(path+".", written+".") || strings.HasPrefix(written, path+".")
	})
}

// Link returns the part of GKE's links and messages that names a location.
func Link(project, location string) string {
	if geography.IsZone(location) {
		return "projects/" + project + "/zones/" + location
	}
	return "projects/" + project + "/locations/" + location
}

// LinkPrefix starts the links that are stored. A read puts its own version in.
const LinkPrefix = "https://container.googleapis.com/v1/"

// Sources that many rules cite.
const (
	reference     = "https://container.googleapis.com/$discovery/rest?version=v1, revision 20261027"
	connector     = "GoogleCloudPlatform/k8s-config-connector@"
	provider      = "hashicorp/terraform-provider-google"
	module        = "terraform-google-modules/terraform-google-kubernetes-engine"
	modules       = "GoogleCloudPlatform/magic-modules"
	providerTests = provider + ":google/services/container, acceptance tests of 2026-08"
	ourWording    = "; the wording is ours"
	untraced      = "quoted in public repositories, not traced to a report"
)

// Rules describes every rule of this package.
func Rules() []rule.Info {
	return slices.Concat(
		createRules().Infos(), updateRules().Infos(), newPoolRules().Infos(), poolUpdateRules().Infos(),
		setterInfos, poolSetterInfos, stateInfos,
	)
}
