package dataproc

import (
	"strings"

	"github.com/emulator/emulator/fakes/internal/compute"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// place is a region of a project.
type place struct{ project, region string }

func newPlace(tx *state.Tx, project, region string) (place, error) {
	if len(project) > names.MaxProjectID {
		return place{}, apierror.Invalidf("The emulator takes project ids of at most %d bytes.", names.MaxProjectID).At("projectId")
	}
	if project == "" || strings.Contains(project, "/") {
		return place{}, apierror.Invalidf("Project id '%s' is invalid; a project id is required.", project).At("projectId")
	}
	return place{tx.ProjectID(project), region}, rules.CheckRegion(region)
}

// parsePlace reads a parent, which may say regions/ or locations/.
func parsePlace(tx *state.Tx, parent string) (place, error) {
	ids, ok := names.Match("projects/*/regions|locations/*", parent)
	if !ok {
		return place{}, apierror.Invalidf("Parent '%s' must have the form projects/PROJECT/regions/REGION.", parent).At("parent")
	}
	return newPlace(tx, ids[0], ids[1])
}

// placeOf returns the place in a name that we made ourselves.
func placeOf(name string) place {
	return place{names.Segment(name, "projects"), names.Segment(name, "regions") + names.Segment(name, "locations")}
}

func (p place) facts(tx *state.Tx) known.Dataproc {
	return known.Dataproc{Facts: tx.Facts(), Region: p.region}
}

// withNetwork adds what is known of the network that a cluster or a workload will use.
func withNetwork(tx *state.Tx, f known.Dataproc, region, networkURI, subnetworkURI string) known.Dataproc {
	network, subnetwork := rules.NetworkNames(f.Project, region, networkURI, subnetworkURI)
	f.Network, f.Subnetwork = compute.Network(tx, network), compute.Subnetwork(tx, subnetwork)
	return f
}
