// Package clusterca makes the certificates of a GKE cluster. Its keys are Ed25519, which signs without
// randomness, so all that a CA issues follows from its seed.
package clusterca

import (
	"crypto/ed25519"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"math/big"
	"net"
	"time"

	"github.com/emulator/emulator/internal/cloud/mint"
)

// Pair is a certificate and its key, in PEM.
type Pair struct{ Certificate, Key []byte }

// CA is a cluster's certificate authority.
type CA struct {
	Pair
	// Shared is set on a CA whose key anyone can derive. What it signed proves nothing.
	Shared bool

	seed        mint.Source
	certificate *x509.Certificate
	key         ed25519.PrivateKey
}

// Where no Kubernetes API runs, clusters share a CA, since making one costs more than the rest of a create.
// Snapshots hold the certificates of both, so these seeds are for ever, as is the way from a seed to its key.
const (
	FirstShared   = "emulator cluster CA"
	RotatedShared = "emulator rotated cluster CA"
)

// New returns the CA of a seed.
func New(seed string) *CA {
	ca := keyed(seed)
	ca.certificate = &x509.Certificate{SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: seed}, IsCA: true, KeyUsage: x509.KeyUsageCertSign}
	if !ca.Shared {
		ca.certificate.Subject.CommonName = ca.seed.UUID("name")
	}
	return Open(ca.sign(ca.certificate, ca.key).Certificate, seed)
}

// Open returns the CA of a certificate, whose key is that of the seed or a shared one. Otherwise it returns nil.
func Open(certificatePEM []byte, seed string) *CA {
	block, _ := pem.Decode(certificatePEM)
	if block == nil {
		return nil
	}
	certificate, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return nil
	}
	for _, candidate := range []string{seed, FirstShared, RotatedShared} {
		if ca := keyed(candidate); ca.key.Public().(ed25519.PublicKey).Equal(certificate.PublicKey) {
			ca.certificate, ca.Pair = certificate, Pair{certificatePEM, encodeKey(ca.key)}
			return ca
		}
	}
	return nil
}

func keyed(seed string) *CA {
	return &CA{seed: mint.Source(seed), key: keyOf(mint.Source(seed), "key"), Shared: seed == FirstShared || seed == RotatedShared || seed == ""}
}

// Client returns the certificate that GKE issues on request, for the user "client".
func (ca *CA) Client() Pair {
	return ca.sign(&x509.Certificate{
		SerialNumber: big.NewInt(2), Subject: pkix.Name{CommonName: "client"}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}, keyOf(ca.seed, "client"))
}

// Endpoint returns the certificate of the Kubernetes API at an IP address.
func (ca *CA) Endpoint(address string) Pair {
	return ca.sign(&x509.Certificate{
		SerialNumber: big.NewInt(int64(3 + ca.seed.Int(address, 1<<30))), Subject: pkix.Name{CommonName: address},
		IPAddresses: []net.IP{net.ParseIP(address)}, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames: []string{"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local"},
	}, keyOf(ca.seed, "endpoint"))
}

func keyOf(seed mint.Source, purpose string) ed25519.PrivateKey {
	digest := seed.Digest(purpose)
	return ed25519.NewKeyFromSeed(digest[:])
}

func (ca *CA) sign(template *x509.Certificate, key ed25519.PrivateKey) Pair {
	template.NotBefore, template.NotAfter = time.Date(2017, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2057, 1, 1, 0, 0, 0, 0, time.UTC)
	template.BasicConstraintsValid = true
	template.KeyUsage |= x509.KeyUsageDigitalSignature
	// A well-formed template and an Ed25519 key cannot fail.
	certificate, _ := x509.CreateCertificate(nil, template, ca.certificate, key.Public(), ca.key)
	return Pair{pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), encodeKey(key)}
}

func encodeKey(key ed25519.PrivateKey) []byte {
	der, _ := x509.MarshalPKCS8PrivateKey(key) // it knows the type
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
}
