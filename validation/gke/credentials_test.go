package gke

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"testing"

	"github.com/emulator/emulator/internal/testkit/ruletest"
)

func TestCredentialsFollowTheVersion(t *testing.T) {
	const rule, old = "gke.cluster.credentials", `"initialClusterVersion": "1.11"`
	certificate := `"` + firstCredentials().certificate + `"`
	ruletest.Run(t, createIn(zone), cases{
		"1.11": {Rule: rule, AsOf: 2019_05, Sent: cluster(old), Want: want{
			"masterAuth.username": `"admin"`, "masterAuth.clientCertificate": certificate,
		}},
		"1.11 that declines": {AsOf: 2019_05, Sent: cluster(old + `, "masterAuth": {"clientCertificateConfig": {}}`), Want: want{
			"masterAuth.username": "", "masterAuth.clientCertificate": "",
		}},
		"1.12": {AsOf: 2019_05, Sent: cluster(""), Want: want{"masterAuth.username": "", "masterAuth.clientCertificate": ""}},
	})
}

func TestTheCASignsTheClientCertificate(t *testing.T) {
	auth := existing(t, 0, `"masterAuth": {"clientCertificateConfig": {"issueClientCertificate": true}}`).Cluster.GetMasterAuth()
	decode := func(text string) []byte {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			t.Fatal(err)
		}
		return decoded
	}
	for _, when := range []string{"new", "rotated", "rotated twice"} {
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(decode(auth.GetClusterCaCertificate()))
		pair, err := tls.X509KeyPair(decode(auth.GetClientCertificate()), decode(auth.GetClientKey()))
		if err == nil {
			_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
		}
		if err != nil {
			t.Errorf("%s: %v", when, err)
		}
		rotateCA(auth)
	}
}

func TestAUserGetsAPassword(t *testing.T) {
	auth := existing(t, 2019_05, `"masterAuth": {"username": "me"}`).Cluster.GetMasterAuth()
	if auth.GetUsername() != "me" || len(auth.GetPassword()) != 16 {
		t.Errorf("the user is %q, with the password %q", auth.GetUsername(), auth.GetPassword())
	}
}
