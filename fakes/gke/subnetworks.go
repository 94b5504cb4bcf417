package gke

import (
	"context"
	"maps"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/fakes/internal/compute"
	"github.com/emulator/emulator/fakes/internal/page"
	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/known"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

const subnetworksPerPage = 500

func (service) ListUsableSubnetworks(
	ctx context.Context, req *pb.ListUsableSubnetworksRequest,
) (*pb.ListUsableSubnetworksResponse, error) {
	tx := state.From(ctx)
	project, err := networkProject(namedAddress(tx, req.GetParent()).project, req.GetFilter())
	if err != nil {
		return nil, err
	}
	request := page.Request{
		Prefix: "projects/" + project + "/", Token: req.GetPageToken(),
		Size: int(req.GetPageSize()), Default: subnetworksPerPage, Max: subnetworksPerPage,
	}
	after, err := request.After()
	if err != nil {
		return nil, err
	}
	all, response := subnetworksOf(tx, project), &pb.ListUsableSubnetworksResponse{}
	response.Subnetworks, response.NextPageToken = page.Cut(tx.BytesRead, request, func(yield func(string, *pb.UsableSubnetwork) bool) {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			if name > after && !yield(name, usable(all[name])) {
				return
			}
		}
	}, nil)
	return response, nil
}

// networkProject returns the project whose subnetworks are asked for: a Shared VPC's host, if the filter names one.
func networkProject(project, filter string) (string, error) {
	switch host, filtered := strings.CutPrefix(strings.ReplaceAll(filter, " ", ""), "networkProjectId="); {
	case project == "":
		return "", apierror.Invalidf("'parent' must name a project").At("parent")
	case filter == "":
		return project, nil
	case !filtered || strings.Trim(host, `"`) == "":
		return "", apierror.Invalidf("The filter can only be networkProjectId=PROJECT, not %q.", filter).At("filter")
	default:
		return strings.Trim(host, `"`), nil
	}
}

// subnetworksOf returns by name those that were made in a project, and the default ones.
func subnetworksOf(tx *state.Tx, project string) map[string]*known.Subnetwork {
	all := map[string]*known.Subnetwork{}
	for _, s := range compute.Subnetworks(tx, project) {
		all[s.Name] = s
	}
	for _, region := range geography.Regions {
		if s := compute.Subnetwork(tx, names.Subnetwork(project, region.Name, "default")); s != nil {
			all[s.Name] = s
		}
	}
	return all
}

func usable(s *known.Subnetwork) *pb.UsableSubnetwork {
	u := &pb.UsableSubnetwork{Subnetwork: s.Name, Network: s.Network, IpCidrRange: s.Range}
	for _, name := range slices.Sorted(maps.Keys(s.Secondary)) {
		u.SecondaryIpRanges = append(u.SecondaryIpRanges, &pb.UsableSubnetworkSecondaryRange{RangeName: name, IpCidrRange: s.Secondary[name]})
	}
	return u
}
