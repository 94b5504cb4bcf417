// Package keyfile makes the credentials of the one caller that the emulator knows.
package keyfile

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"sync"

	"github.com/emulator/emulator/internal/cloud/identity"
)

// DefaultProject is the project of a client that names none.
const DefaultProject = "emulator-project"

// Key is a service account's key file. Google has never seen it, so it opens nothing.
type Key struct {
	Type         string `json:"type"`
	ProjectID    string `json:"project_id"`
	PrivateKeyID string `json:"private_key_id"`
	PrivateKey   string `json:"private_key"`
	ClientEmail  string `json:"client_email"`
	ClientID     string `json:"client_id"`
	TokenURI     string `json:"token_uri"`
}

// Clients insist on a real RSA key. It takes a while to make, so one serves the process.
var privateKey = sync.OnceValues(func() ([]byte, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	return x509.MarshalPKCS8PrivateKey(key)
})

// New returns a key that is exchanged for tokens at the emulator with a plain URL.
func New(emulatorURL, project string) (Key, error) {
	der, err := privateKey()
	return Key{
		Type: "service_account", ProjectID: project, PrivateKeyID: "emulator", ClientEmail: identity.Email, ClientID: "100000000000000000001",
		PrivateKey: string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), TokenURI: emulatorURL + "/token",
	}, err
}
