package gke

import (
	"cmp"
	"strings"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// everywhere is the location of a list that spans a project.
const everywhere = "-"

// address names a location, a cluster or a pool. Requests give it as one name or,
// on the legacy routes, as separate ids.
type address struct{ project, location, cluster, pool string }

type legacyRequest interface {
	GetProjectId() string
	GetZone() string
}

func parseAddress(tx *state.Tx, name string, req legacyRequest) address {
	var cluster, pool string
	if r, ok := req.(interface{ GetClusterId() string }); ok {
		cluster = r.GetClusterId()
	}
	if r, ok := req.(interface{ GetNodePoolId() string }); ok {
		pool = r.GetNodePoolId()
	}
	// A legacy route's body may hold a bare id in name, which is then no path.
	return addressOf(name).or(address{req.GetProjectId(), req.GetZone(), cluster, pool}).resolved(tx)
}

// namedAddress is parseAddress for a request that has no legacy ids.
func namedAddress(tx *state.Tx, name string) address { return addressOf(name).resolved(tx) }

func addressOf(name string) address {
	var a address
	parts := strings.Split(names.Relative(name), "/")
	for i := 0; i+1 < len(parts); i += 2 {
		switch id := parts[i+1]; parts[i] {
		case "projects":
			a.project = id
		case "locations", "zones":
			a.location = id
		case "clusters":
			a.cluster = id
		case "nodePools":
			a.pool = id
		}
	}
	return a
}

func (a address) or(b address) address {
	return address{cmp.Or(a.project, b.project), cmp.Or(a.location, b.location), cmp.Or(a.cluster, b.cluster), cmp.Or(a.pool, b.pool)}
}

func (a address) resolved(tx *state.Tx) address {
	// The front end has picked the transaction's project, from a full name or else from the ids.
	a.project = tx.Project()
	return a
}

// checkPlace checks the project and the location. Only a list may be of every location.
func (a address) checkPlace(listing bool) error {
	switch {
	case a.project == "" || strings.Contains(a.project, "/"):
		return apierror.Invalidf("'project_id' or project in 'name' must be specified")
	case len(a.project) > names.MaxProjectID:
		return apierror.Invalidf("The emulator allows at most %d characters in a project's id.", names.MaxProjectID)
	case listing && a.location == everywhere:
		return nil
	default:
		return rules.CheckLocation(a.location)
	}
}

func (a address) checkCluster() error {
	if err := a.checkPlace(false); err != nil || a.cluster != "" {
		return err
	}
	return apierror.Invalidf("'cluster_id' or cluster in 'name' must be specified")
}

// under returns the start of the names in the address's location, or in all.
func (a address) under(collection string) string {
	if a.location == everywhere {
		return "projects/" + a.project + "/locations/"
	}
	return "projects/" + a.project + "/locations/" + a.location + "/" + collection + "/"
}

func (a address) region() string { return geography.RegionOf(a.location) }

// key is what a cluster is stored under, whichever route named it.
func (a address) key() string { return a.under("clusters") + a.cluster }

func (a address) name() string {
	if a.pool == "" {
		return a.key()
	}
	return a.key() + "/nodePools/" + a.pool
}

// link returns the address as GKE's messages and links write it, with a project's id or number.
func (a address) link(project string) string {
	return rules.Link(project, a.location) + strings.TrimPrefix(a.name(), names.Parent(a.key()))
}

// keepsLinks reports whether the request is in the API version that stored links have.
func keepsLinks(tx *state.Tx) bool { return tx.Version == "v1" || tx.Version == "" }

// versioned puts the request's API version into a stored link.
func versioned(tx *state.Tx, link *string) {
	if rest, ours := strings.CutPrefix(*link, rules.LinkPrefix()); ours && !keepsLinks(tx) {
		*link = strings.TrimSuffix(rules.LinkPrefix(), "v1/") + tx.Version + "/" + rest
	}
}

type namedRequest interface {
	legacyRequest
	GetName() string
}
