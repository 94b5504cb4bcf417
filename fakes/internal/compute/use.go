package compute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// guests holds, by cluster, the uses of another project's networks, which that project has no other way to see.
var guests = state.Records[[]api.NetworkUse]("compute.guest").Shared()

// NoteUses is told what a cluster uses whenever it is stored; nothing, when it is gone.
func NoteUses(tx *state.Tx, cluster string, uses []api.NetworkUse) {
	uses = slices.DeleteFunc(uses, func(use api.NetworkUse) bool { return tx.ProjectID(names.Segment(use.Of, "projects")) == tx.Project() })
	if len(uses) == 0 {
		guests.Delete(tx, cluster)
	} else {
		guests.Put(tx, cluster, uses)
	}
}

// GuardNetworks makes Compute refuse to delete a network or a subnetwork that the clusters of some APIs use.
func GuardNetworks(compute *api.API, users ...*api.API) *api.API {
	compute.Bookkeeping = append(compute.Bookkeeping, guests.Kind())
	for i, endpoint := range compute.Endpoints {
		if endpoint.Verb != "DELETE" || !strings.HasSuffix(endpoint.Path, "networks/*}") {
			continue
		}
		// Asking for the owner ends the work that is due in other projects, such as a guest's deletion.
		compute.Endpoints[i].Owner = func(*state.Tx, *api.Request) string { return "" }
		compute.Endpoints[i].Handle = func(tx *state.Tx, r *api.Request) (api.Response, error) {
			inUse := checkUnused(tx, r.Params["name"], users)
			response, err := endpoint.Handle(tx, r) // its 404 comes first, and a refusal undoes it
			return response, cmp.Or(err, inUse)
		}
	}
	return compute
}

func checkUnused(tx *state.Tx, name string, users []*api.API) error {
	noun := "network"
	if names.Segment(name, "subnetworks") != "" {
		noun = "subnetwork"
	}
	for _, use := range allUses(tx, users) {
		used := use.Of
		if noun == "network" && names.Segment(used, "subnetworks") != "" {
			if s := Subnetwork(tx, used); s != nil {
				used = s.Network
			}
		}
		if used == name {
			return inUseBy(noun, name, use.By).By(finding.NetworkInUseRule)
		}
	}
	return nil
}

func inUseBy(noun, name, user string) *apierror.Error {
	return apierror.Invalidf("The %s resource '%s' is already being used by '%s'", noun, name, user).WithReason("resourceInUseByAnotherResource")
}

func allUses(tx *state.Tx, users []*api.API) (all []api.NetworkUse) {
	for _, user := range users {
		all = append(all, user.NetworkUses(tx)...)
	}
	for _, uses := range guests.Everywhere().All(tx, "") {
		all = append(all, uses...)
	}
	return all
}
