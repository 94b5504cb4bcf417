package resourcemanager

import (
	"cmp"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// The provider asks about noProject before it makes a project, and crashes on any answer but an error.
const noProject = "00000000000"

// serviceUsageAPI reports every service as enabled until it is disabled. Disabling one stops nothing.
func serviceUsageAPI() *api.API {
	service := plain.Standard("serviceusage", "/v1/").LongRunning()
	notFound := service.Missing
	service.Missing = func(c *plain.Collection, name string) error {
		if c.Kind == "Operation" {
			return notFound(c, name)
		}
		return apierror.Newf(codes.PermissionDenied, "Project '%s' not found or permission denied.", noProject)
	}
	services := &plain.Collection{
		Service: service, Path: "projects/*/services", Kind: "Service", Permanent: true,
		Given: func(tx *state.Tx, name string) (plain.Doc, bool) {
			parent := "projects/" + mint.ProjectNumber(tx.Project())
			return plain.Texts("name", parent+"/services/"+names.Last(name), "parent", parent, "state", "ENABLED").
				With("config", plain.Texts("name", names.Last(name))), tx.Project() != noProject
		},
		GivenIDs: func(*state.Tx, string) []string {
			return []string{"compute.googleapis.com", "container.googleapis.com", "dataproc.googleapis.com"}
		},
	}
	set := func(tx *state.Tx, name, to string) plain.Doc {
		doc, _ := services.Find(tx, name)
		doc = doc.With("state", jsontree.Text(to))
		service.Table.Put(tx, name, doc)
		return doc
	}
	action := func(to string) plain.Action {
		return func(tx *state.Tx, name string, _, _ plain.Doc) (plain.Doc, error) {
			return services.Done(tx, "", name, jsontree.Record().With("service", set(tx, name, to))), nil
		}
	}
	services.Actions = map[string]plain.Action{"POST :enable": action("ENABLED"), "POST :disable": action("DISABLED")}
	a := plain.API("serviceusage", services)
	beta := *service
	beta.Root = "/v1beta1/"
	a.Endpoints = append(a.Endpoints, beta.ReadOperation("GET", "{name=operations/*}"),
		plain.JSON("POST", beta.Root+"{name=projects/*/services/*}:generateServiceIdentity", func(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
			return services.Done(tx, "", r.Name, serviceAgent(tx.Project(), names.Last(r.Name))), nil
		}))
	a.Endpoints = append(a.Endpoints, plain.JSON("POST", "/v1/{name=projects/*/services}:batchEnable",
		func(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
			var enabled []plain.Doc
			for _, id := range r.JSON.Get("serviceIds").Strings() {
				enabled = append(enabled, set(tx, r.Name+"/"+id, "ENABLED"))
			}
			return services.Done(tx, "", r.Name, jsontree.Record().With("services", jsontree.List(enabled...))), nil
		}))
	return a
}

// olderAgents has the services around clusters whose agents do not follow the pattern gcp-sa-SERVICE.
var olderAgents = map[string]string{
	"compute": "compute-system", "container": "container-engine-robot", "dataproc": "dataproc-accounts",
	"servicenetworking": "service-networking", "storage": "gs-project-accounts",
}

func serviceAgent(project, host string) plain.Doc {
	service, _, _ := strings.Cut(host, ".")
	email := "service-" + mint.ProjectNumber(project) + "@" + cmp.Or(olderAgents[service], "gcp-sa-"+service) + ".iam.gserviceaccount.com"
	return plain.Texts("email", email, "uniqueId", mint.Source(email).Digits("unique id", 21))
}
