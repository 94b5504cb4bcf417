package plain

import (
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Standard returns the service of an API that follows Google's design guide:
// resources carry their full names and a createTime.
func Standard(apiName, root string) *Service {
	return &Service{
		Root: root, Table: state.Records[Doc](apiName + ".resource"),
		Missing: func(c *Collection, name string) error { return apierror.NotFoundf("%s %s not found.", c.Kind, name) },
		Taken:   func(c *Collection, name string) error { return apierror.Existsf("%s %s already exists.", c.Kind, name) },
		Stamp: func(tx *state.Tx, _ *Collection, name string, doc Doc) Doc {
			return doc.With("name", jsontree.Text(name)).With("createTime", Now(tx))
		},
	}
}

// API returns an API that is nothing but collections of one service.
func API(name string, collections ...*Collection) *api.API {
	service := collections[0].Service
	a := &api.API{Name: name, Endpoints: Endpoints(collections...), Resources: []*state.Kind{service.Table.Kind()}}
	if service.Answer != nil {
		for _, path := range []string{"{name=operations/*}", "{name=projects/*/locations/*/operations/*}"} {
			a.Endpoints = append(a.Endpoints, service.ReadOperation("GET", path))
		}
	}
	a.Adopt = func(in state.Opener, described Doc) (bool, error) {
		return Adopt(in, described.Get("name").Text, described, collections)
	}
	return a
}

// Adopt stores a described resource in the collection that its name belongs to.
func Adopt(in state.Opener, name string, described Doc, collections []*Collection) (bool, error) {
	for _, c := range collections {
		if _, belongs := names.Match(c.Path+"/*", name); belongs {
			tx, err := in(names.Segment(name, "projects"))
			if err == nil && c.Owner != nil {
				tx, err = in(c.Owner(tx, described))
			}
			if err == nil {
				_, err = c.Save(tx, name, c.New(tx, name, described).Patched(described))
			}
			return true, err
		}
	}
	return false, nil
}
