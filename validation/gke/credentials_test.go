package gke

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"testing"
)

func TestCredentialsParse(t *testing.T) {
	auth := existing(t, 0, `"masterAuth": {"clientCertificateConfig": {"issueClientCertificate": true}}`).Cluster.GetMasterAuth()
	decode := func(text string) []byte {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			t.Fatal(err)
		}
		return decoded
	}
	if !x509.NewCertPool().AppendCertsFromPEM(decode(auth.GetClusterCaCertificate())) {
		t.Error("the CA certificate does not parse")
	}
	if _, err := tls.X509KeyPair(decode(auth.GetClientCertificate()), decode(auth.GetClientKey())); err != nil {
		t.Error(err)
	}
}
