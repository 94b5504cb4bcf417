package fakes

import (
	"strconv"
	"strings"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// payloads are kept apart, so that the inspector does not show them.
var payloads = state.Records[plain.Doc]("secretmanager.payload")

// secretManagerAPI fakes the secrets that hold a node's registry certificates.
func secretManagerAPI() *api.API {
	service := plain.Standard("secretmanager", "/v1/")
	service.Stamp = func(tx *state.Tx, _ *plain.Collection, name string, doc plain.Doc) plain.Doc {
		numbered := strings.Replace(name, "projects/"+tx.Project(), "projects/"+mint.ProjectNumber(tx.Project()), 1)
		return doc.With("name", jsontree.Text(numbered)).With("createTime", plain.Now(tx))
	}
	secrets := &plain.Collection{
		Service: service, Path: "projects/*/secrets", Kind: "Secret", IDParameter: "secretId", IAM: true,
		Deleting: func(tx *state.Tx, name string, _ plain.Doc) error {
			payloads.DeleteAll(tx, name+"/")
			return nil
		},
	}
	versions := &plain.Collection{
		Service: service, Path: secrets.Path + "/*/versions", Kind: "Secret Version", Permanent: true, Defaults: `{"state": "ENABLED"}`,
		Given: func(tx *state.Tx, name string) (plain.Doc, bool) {
			if names.Last(name) != "latest" {
				return plain.Doc{}, false
			}
			parent := names.Parent(name) + "/versions"
			return service.Table.Get(tx, parent+"/"+strconv.Itoa(service.Count(tx, parent)))
		},
	}
	secrets.Actions = map[string]plain.Action{"POST :addVersion": func(tx *state.Tx, name string, _, body plain.Doc) (plain.Doc, error) {
		version := name + "/versions/" + service.NextNumber(tx, name+"/versions")
		payloads.Put(tx, version, jsontree.Record(body.Get("payload").Members...))
		return versions.Create(tx, version, jsontree.Record())
	}}
	setState := func(to string) plain.Action { return byNumber(versions.SetState(to)) }
	versions.Actions = map[string]plain.Action{
		"POST :enable": setState("ENABLED"), "POST :disable": setState("DISABLED"),
		"POST :destroy": setState("DESTROYED"), "GET :access": byNumber(accessSecret),
	}
	a := plain.API("secretmanager", secrets, versions)
	a.Bookkeeping, a.Adopt = []*state.Kind{payloads.Kind()}, nil
	return a
}

// byNumber runs an action under the name that a version is stored by, also when the request says latest.
func byNumber(action plain.Action) plain.Action {
	return func(tx *state.Tx, name string, version, body plain.Doc) (plain.Doc, error) {
		return action(tx, names.Parent(name)+"/versions/"+names.Last(version.Get("name").Text), version, body)
	}
}

func accessSecret(tx *state.Tx, name string, version, _ plain.Doc) (plain.Doc, error) {
	if condition := version.Get("state").Text; condition != "ENABLED" {
		return plain.Doc{}, apierror.Preconditionf("Secret Version [%s] is in %s state.", version.Get("name").Text, condition)
	}
	payload, _ := payloads.Get(tx, name)
	return jsontree.Record().With("name", version.Get("name")).With("payload", payload), nil
}
