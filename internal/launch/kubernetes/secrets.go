package kubernetes

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"time"
)

// secrets guard the API server's own port, which any local user can reach. They last for one start, and no client sees them.
type secrets struct {
	// The API server shows this certificate, and believes what its holder says of a caller. The key signs service accounts' tokens too.
	certificate, key []byte
	token            string // of the controllers and the stand-in
	tls              *tls.Config
}

func newSecrets() (secrets, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return secrets{}, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "emulator"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(10, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
	}
	certificate, noCertificate := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, noKey := x509.MarshalECPrivateKey(key)
	s := secrets{
		certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		key:         pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: private}),
		token:       rand.Text(),
		tls:         &tls.Config{RootCAs: x509.NewCertPool(), Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}},
	}
	s.tls.RootCAs.AppendCertsFromPEM(s.certificate)
	return s, errors.Join(noCertificate, noKey)
}
