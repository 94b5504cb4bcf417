// Package compute fakes the Compute calls that surround Dataproc and GKE.
package compute

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const (
	root       = "/compute/{version}/"
	timeLayout = "2006-01-02T15:04:05.000-07:00"
)

var service = &plain.Service{
	Root:    root,
	Table:   state.Records[plain.Doc]("compute.resource").Shared(), // for Shared VPC
	Missing: func(_ *plain.Collection, name string) error { return missing(name) },
	Taken: func(_ *plain.Collection, name string) error {
		return apierror.Existsf("The resource '%s' already exists", name)
	},
	Stamp:  stamp,
	Answer: finished,
	Page: func(c *plain.Collection, parent string, items []plain.Doc) plain.Doc {
		return list(c.Kind, parent, items)
	},
}

// API returns the fake.
func API() *api.API {
	collections := append([]*plain.Collection{networks(), subnetworks(), addresses("global"), addresses("regions/*")}, ordinary()...)
	a := &api.API{
		Name: "compute", LegacyErrors: true,
		Endpoints:   slices.Concat(plain.Endpoints(collections...), placeEndpoints(), groupEndpoints(), sharedVPCEndpoints(), instanceEndpoints()),
		Resources:   []*state.Kind{service.Table.Kind(), groups.Kind()},
		Bookkeeping: []*state.Kind{hosts.Kind()},
		Adopt: func(in state.Opener, described jsontree.Value) (bool, error) {
			return plain.Adopt(in, names.Relative(described.Get("selfLink").Text), described, collections)
		},
	}
	for _, scope := range []string{"global", "regions/*", "zones/*"} {
		path := "{name=projects/*/" + scope + "/operations/*}"
		a.Endpoints = append(a.Endpoints, service.ReadOperation("GET", path), service.ReadOperation("POST", path+"/wait"))
	}
	return a
}

func missing(name string) error { return apierror.NotFoundf("The resource '%s' was not found", name) }

func collection(path, kind, defaults string) *plain.Collection {
	return &plain.Collection{
		Service: service, Path: "projects/*/" + path, Kind: kind, Defaults: defaults, IDField: "name", Creating: checkName,
	}
}

const namePattern = `(?:[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?)`

var nameSyntax = lazy.Regexp("^" + namePattern + "$")

func checkName(_ *state.Tx, name string, _ plain.Doc) error {
	if !nameSyntax().MatchString(names.Last(name)) {
		return invalidField("name", names.Last(name), "Must be a match of regex '"+namePattern+"'")
	}
	return nil
}

func invalidField(field, value, problem string) error {
	return apierror.Invalidf("Invalid value for field 'resource.%s': '%s'. %s", field, value, problem).WithReason("invalid")
}

func stamp(tx *state.Tx, c *plain.Collection, name string, doc plain.Doc) plain.Doc {
	return doc.Patched(identity(c.Kind, name)).With("creationTimestamp", jsontree.Text(tx.Now.Format(timeLayout)))
}

// identity returns the fields that follow from a resource's name.
func identity(kind, name string) plain.Doc {
	doc := plain.Texts("kind", "compute#"+kind, "id", mint.Source(name).Digits("id", 19),
		"name", names.Last(name), "selfLink", names.ComputeURL+name)
	for _, scope := range []string{"region", "zone"} {
		if parent := names.Parent(name); names.Segment(parent, scope+"s") != "" {
			doc = doc.With(scope, jsontree.Text(names.ComputeURL+parent))
		}
	}
	return doc
}

func finished(tx *state.Tx, verb, target string, _ plain.Doc) plain.Doc {
	now := tx.Now.Format(timeLayout)
	id := "operation-" + strconv.FormatInt(tx.Now.UnixMilli(), 10) + "-" + tx.Mint().Hex("operation", 29)
	scope := cmp.Or(names.Parent(target), target+"/global") // a project has no parent
	name := scope + "/operations/" + id
	return plain.KeepOperation(tx, name, identity("operation", name).With("progress", jsontree.Int(100)).Patched(plain.Texts(
		"operationType", verb, "status", "DONE", "insertTime", now, "startTime", now, "endTime", now,
		"targetLink", names.ComputeURL+target, "targetId", mint.Source(target).Digits("id", 19))))
}

func list(kind, parent string, items []plain.Doc) plain.Doc {
	doc := plain.Texts("kind", "compute#"+kind+"List", "id", parent, "selfLink", names.ComputeURL+parent)
	if items == nil {
		return doc
	}
	return doc.With("items", jsontree.List(items...))
}

// withLinks turns references to other resources into full URLs, as Compute does.
func withLinks(doc plain.Doc, fields ...string) plain.Doc {
	link := func(reference jsontree.Value) jsontree.Value {
		if relative := names.Relative(reference.Text); strings.HasPrefix(relative, "projects/") {
			return jsontree.Text(names.ComputeURL + relative)
		}
		return reference
	}
	for _, field := range fields {
		value := link(doc.Get(field))
		if value.Kind == jsontree.Array {
			value.Items = slices.Clone(value.Items)
			for i, item := range value.Items {
				value.Items[i] = link(item)
			}
		}
		doc = doc.With(field, value)
	}
	return doc
}
