// Package resourcemanager fakes what clients ask about a project: its number,
// its IAM policy, its tags, its billing and its enabled services. Every project exists.
package resourcemanager

import (
	"slices"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// APIs returns Resource Manager, Cloud Billing and Service Usage.
func APIs() []*api.API {
	manager := tagsAPI()
	isProject := func(_ *state.Tx, name string) (string, error) { return name, nil }
	manager.Endpoints = slices.Concat(manager.Endpoints,
		plain.IAM("/v1/{name=projects/*}", isProject), plain.IAM("/v3/{name=projects/*}", isProject),
		[]api.Endpoint{
			plain.JSON("GET", "/v1/projects/{project}", func(tx *state.Tx, _ *plain.Request) (plain.Doc, error) {
				return project(tx, "projectNumber", mint.ProjectNumber(tx.Project()), "name", tx.Project(), "lifecycleState", "ACTIVE"), nil
			}),
			plain.JSON("GET", "/v3/projects/{project}", func(tx *state.Tx, _ *plain.Request) (plain.Doc, error) {
				return project(tx, "name", "projects/"+mint.ProjectNumber(tx.Project()), "displayName", tx.Project(), "state", "ACTIVE"), nil
			}),
		})
	billing := &api.API{Name: "cloudbilling", Endpoints: []api.Endpoint{
		plain.JSON("GET", "/v1/{name=projects/*/billingInfo}", func(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
			return plain.Texts("name", r.Name, "projectId", tx.Project(), "billingAccountName", "billingAccounts/000000-000000-000000").
				With("billingEnabled", jsontree.Flag(true)), nil
		}),
	}}
	return []*api.API{manager, billing, serviceUsageAPI()}
}

func project(tx *state.Tx, more ...string) plain.Doc {
	return plain.Texts(append([]string{"projectId", tx.Project(), "createTime", "2020-01-01T00:00:00.000Z"}, more...)...)
}
