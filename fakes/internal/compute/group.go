package compute

import (
	"strings"

	"github.com/emulator/emulator/fakes/internal/page"
	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// group is the managed instance group behind one zone of a node pool. GKE keeps
// it in step; providers read node counts from it.
type group struct {
	TargetSize int32  `json:"targetSize"`
	Template   string `json:"instanceTemplate"`
}

var groups = state.Records[group]("compute.instance-group-manager")

// PutGroup creates or changes the instance group manager with a URL.
func PutGroup(tx *state.Tx, url string, size int32, template string) {
	groups.Put(tx, names.Relative(url), group{size, template})
}

// Group returns the size and template of the instance group manager with a URL.
func Group(tx *state.Tx, url string) (size int32, template string, found bool) {
	g, found := groups.Get(tx, names.Relative(url))
	return g.TargetSize, g.Template, found
}

// DeleteGroup removes the instance group manager with a URL.
func DeleteGroup(tx *state.Tx, url string) { groups.Delete(tx, names.Relative(url)) }

func groupEndpoints() []api.Endpoint {
	const managers = root + "{name=projects/*/zones/*/instanceGroupManagers"
	return []api.Endpoint{
		plain.JSON("GET", managers+"/*}", func(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
			g, found := groups.Get(tx, r.Name)
			if !found {
				return plain.Doc{}, missing(r.Name)
			}
			return g.describe(r.Name), nil
		}),
		plain.JSON("GET", managers+"}", listGroups),
	}
}

func listGroups(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
	wanted, err := plain.Filter(r.Query.Get("filter"))
	if err != nil {
		return plain.Doc{}, err
	}
	request := plain.PageRequest(r.Request, r.Name+"/")
	after, err := request.After()
	if err != nil {
		return plain.Doc{}, err
	}
	items, next := page.Cut(tx.BytesRead, request, func(yield func(string, plain.Doc) bool) {
		for name, g := range groups.After(tx, request.Prefix, after) {
			if doc := g.describe(name); wanted(doc) && !yield(name, doc) {
				return
			}
		}
	}, nil)
	return plain.WithNextPage(list("instanceGroupManager", r.Name, items), next), nil
}

var settledGroup = jsontree.MustParse(`{
	"currentActions": {"abandoning": 0, "creating": 0, "creatingWithoutRetries": 0, "deleting": 0, "recreating": 0,
		"refreshing": 0, "restarting": 0, "resuming": 0, "starting": 0, "stopping": 0, "suspending": 0, "verifying": 0},
	"status": {"isStable": true, "versionTarget": {"isReached": true}},
	"updatePolicy": {"type": "OPPORTUNISTIC"},
	"listManagedInstancesResults": "PAGINATED"}`)

func (g group) describe(name string) plain.Doc {
	size := jsontree.Int(int64(g.TargetSize))
	template := names.ComputeURL + "projects/" + names.Segment(name, "projects") +
		"/regions/" + geography.RegionOf(names.Segment(name, "zones")) + "/instanceTemplates/" + g.Template
	version := plain.Texts("instanceTemplate", template).With("targetSize", jsontree.Record().With("calculated", size))
	return identity("instanceGroupManager", name).Patched(settledGroup).Patched(plain.Texts(
		"baseInstanceName", strings.TrimSuffix(names.Last(name), "-grp"), "instanceTemplate", template,
		"instanceGroup", names.ComputeURL+names.Parent(name)+"/instanceGroups/"+names.Last(name),
	)).With("targetSize", size).With("versions", jsontree.List(version)).Put(jsontree.ParsePath("currentActions.none"), size)
}
