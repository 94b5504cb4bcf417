package fakes

import (
	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/support/inside"
)

// TokenHolder returns the account that the emulator gave an access token to; "" for any other token.
func TokenHolder(_ inside.Key, token string) string {
	if token == identity.Token {
		return identity.Email
	}
	return impersonated(token)
}
