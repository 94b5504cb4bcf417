package rest

import (
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/schema"
)

// Resolved is what a REST request means, for code that reads requests without serving them.
type Resolved struct {
	API     string
	Version string
	Target  string // the resource or collection
	api.Route
}

// BodyType returns the type of the request's body; nil if it takes none.
func (r Resolved) BodyType() *schema.Message {
	request := schema.Lookup(r.Request)
	if r.Body == "*" {
		return request
	}
	return request.Field(r.Body).Message()
}

// Resolve finds the route of a request. The host may be empty.
func (r *Router) Resolve(verb, host, escapedPath string) (resolved Resolved, routed bool) {
	found := r.find(verb, host, escapedPath)
	if found.api != nil {
		resolved = Resolved{API: found.api.Name, Version: found.version, Target: found.target}
	}
	if found.route != nil {
		resolved.Route = found.route.Route
	}
	return resolved, found.route != nil
}

var variable = lazy.Regexp(`\{([^}=]+)(=[^}]*)?\}`)

// Locate returns the REST binding and path of an RPC's request: the first that its
// fields fit, or else fill. It returns the first binding and false if they fill none.
func (r *Router) Locate(apiName, rpc string, request proto.Message) (binding api.Route, path string, filled bool) {
	for _, a := range r.apis {
		if a.Name != apiName {
			continue
		}
		for _, candidate := range a.routes() {
			if candidate.RPC != rpc {
				continue
			}
			// A partial name, which GKE takes beside the older fields, fills a binding but does not fit it.
			expanded, whole := expand(candidate.Path, request)
			switch {
			case whole && a.leadsTo(candidate, expanded):
				return candidate.Route, expanded, true
			case whole && !filled:
				binding, path, filled = candidate.Route, expanded, true
			case binding.Verb == "":
				binding = candidate.Route
			}
		}
	}
	return binding, path, filled
}

func (a *apiRoutes) leadsTo(r *route, path string) bool {
	return a.find(r.Verb, escapePercents(path), true).route == r
}

func escapePercents(path string) string { return strings.ReplaceAll(path, "%", "%25") }

func expand(template string, request proto.Message) (path string, filled bool) {
	filled = true
	path = variable().ReplaceAllStringFunc(template, func(v string) string {
		name, _, _ := strings.Cut(strings.Trim(v, "{}"), "=")
		var value string
		if field.Lookup(schema.Of(request), name) != nil {
			value = field.Get(request, name).Text
		}
		filled = filled && value != ""
		return value
	})
	return path, filled
}

// Target returns the resource or collection that a path from Locate names.
func Target(path string) string {
	_, rest := splitVersion(path)
	return targetOf(escapePercents(rest))
}
