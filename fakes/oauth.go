package fakes

import (
	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// oauthAPIs hands out made-up tokens. No credentials are checked anywhere.
func oauthAPIs() []*api.API {
	token := plain.Texts("access_token", identity.Token, "token_type", "Bearer").With("expires_in", jsontree.Int(3599))
	user := plain.Texts("sub", "100000000000000000001", "email", identity.Email).With("email_verified", jsontree.Flag(true))
	return []*api.API{
		{Name: "oauth2", Endpoints: []api.Endpoint{
			always("POST", "/token", token),
			always("POST", "/oauth2/{version}/token", token),
			always("POST", "/o/oauth2/token", token),
			always("GET", "/oauth2/{version}/userinfo", user),
		}},
		{Name: "openidconnect", Endpoints: []api.Endpoint{always("GET", "/v1/userinfo", user)}},
	}
}

func always(verb, path string, answer plain.Doc) api.Endpoint {
	return api.Endpoint{Verb: verb, Path: path, Handle: func(*state.Tx, *api.Request) (api.Response, error) {
		return api.Response{JSON: answer}, nil
	}}
}
