package gke_test

import (
	"encoding/base64"
	"testing"
)

func TestTheIssuerHasAKey(t *testing.T) {
	_, gke := start(t)
	gke.Get(cluster + "/.well-known/openid-configuration").Has(want{"jwks_uri": `"https://container.googleapis.com` + cluster + `/jwks"`})
	modulus, err := base64.RawURLEncoding.DecodeString(gke.Get(cluster + "/jwks").Has(want{"keys[0].kty": `"RSA"`}).At("keys[0].n").Text)
	if err != nil || len(modulus) != 256 {
		t.Errorf("the modulus has %d bytes, want 256: %v", len(modulus), err)
	}
}
