package resourcemanager

import (
	"cmp"
	"slices"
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

func tagsAPI() *api.API {
	keys, values := tagCollection("tagKeys", "TagKey"), tagCollection("tagValues", "TagValue")
	keys.Prepare = func(tx *state.Tx, name string, doc plain.Doc) (plain.Doc, error) {
		owner := tx.ProjectID(names.Last(doc.Get("parent").Text))
		if names.Segment(doc.Get("parent").Text, "projects") != "" {
			doc = doc.With("parent", jsontree.Text("projects/"+mint.ProjectNumber(owner)))
		}
		return namespaced(tx, keys, name, owner, doc)
	}
	values.Prepare = func(tx *state.Tx, name string, doc plain.Doc) (plain.Doc, error) {
		key, err := keys.Get(tx, doc.Get("parent").Text)
		if err != nil {
			return doc, err
		}
		return namespaced(tx, values, name, key.Get("namespacedName").Text, doc)
	}
	a := plain.API("cloudresourcemanager", keys, values)
	for _, c := range []*plain.Collection{keys, values} {
		a.Endpoints = slices.Insert(a.Endpoints, 0, plain.JSON("GET", "/v3/"+c.Path+"/namespaced",
			func(tx *state.Tx, r *plain.Request) (plain.Doc, error) {
				wanted := r.Query.Get("name")
				name, found := findNamespaced(tx, c, wanted)
				if !found {
					// The provider's tests create a tag only after a 403, so Google must answer that. The wording is ours.
					return plain.Doc{}, apierror.Newf(codes.PermissionDenied, "Permission denied on resource '%s' (or it may not exist).", wanted)
				}
				return c.Get(tx, name)
			}))
	}
	adopt := a.Adopt
	a.Adopt = func(in state.Opener, described plain.Doc) (bool, error) {
		// A tag's parent is given by number, which is known only once its project has been met.
		if project, _, named := strings.Cut(described.Get("namespacedName").Text, "/"); named {
			if _, err := in(project); err != nil {
				return true, err
			}
		}
		return adopt(in, described)
	}
	for i, endpoint := range a.Endpoints {
		if !strings.Contains(endpoint.Path, "operations/") {
			a.Endpoints[i].Owner = ownerOfRequest
		}
	}
	a.Endpoints, a.Regional = append(a.Endpoints, bindingEndpoints(values)...), true
	return a
}

// ownerOf returns the project of a tag, or of the tags under a parent. An organization counts as a project.
func ownerOf(tx *state.Tx, name string) string {
	if !strings.HasPrefix(name, "tagKeys/") && !strings.HasPrefix(name, "tagValues/") {
		return tx.ProjectID(names.Last(name))
	}
	project, _ := manager.Table.Kind().Holder(tx, name)
	return project
}

func ownerOfRequest(tx *state.Tx, r *api.Request) string {
	switch name := r.Params["name"]; {
	case name == "": // a look-up by namespaced name
		project, _, _ := strings.Cut(r.Query.Get("name"), "/")
		return project
	case strings.Contains(name, "/"):
		return ownerOf(tx, name)
	default:
		body, _ := plain.ParseObject(r.Body)
		return ownerOf(tx, cmp.Or(body.Get("parent").Text, r.Query.Get("parent")))
	}
}

func tagCollection(path, kind string) *plain.Collection {
	return &plain.Collection{
		Service: manager, Path: path, Kind: kind, IAM: true,
		MintID: func(tx *state.Tx, _ string) string {
			for { // with a seed, what was loaded may have the ids that come next
				if id := tx.Mint().Digits("tag", 15); !manager.Table.Everywhere().Has(tx, path+"/"+id) {
					return id
				}
			}
		},
		Owner: func(tx *state.Tx, doc plain.Doc) string { return ownerOf(tx, doc.Get("parent").Text) },
	}
}

func namespaced(tx *state.Tx, c *plain.Collection, name, namespace string, doc plain.Doc) (plain.Doc, error) {
	short := doc.Get("shortName").Text
	if short == "" || namespace == "" {
		return doc, apierror.Invalidf("A %s needs a parent and a shortName.", c.Kind)
	}
	full := namespace + "/" + short
	if other, found := findNamespaced(tx, c, full); found && other != name {
		return doc, apierror.Existsf("A %s with short name '%s' already exists under parent '%s'", c.Kind, short, doc.Get("parent").Text)
	}
	return doc.Patched(plain.Texts("namespacedName", full, "updateTime", plain.Now(tx).Text)), nil
}

// findNamespaced returns the name of the tag with a namespaced name.
func findNamespaced(tx *state.Tx, c *plain.Collection, wanted string) (string, bool) {
	for name, doc := range c.Table.All(tx, c.Path+"/") {
		if doc.Get("namespacedName").Text == wanted {
			return name, true
		}
	}
	return "", false
}
