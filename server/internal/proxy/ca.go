// Package proxy lets clients that only know Google's hosts reach the emulator:
// it ends their TLS, whether it arrives directly or through CONNECT. It has no
// code that dials.
package proxy

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emulator/emulator/internal/support/atomicfile"
)

const (
	domain    = "googleapis.com"
	maxLeaves = 256

	// ClusterDomain holds the DNS endpoints of GKE's clusters. The CAs of early releases do not cover it.
	ClusterDomain = "gke.goog"
)

// The files that hold a CA.
const (
	certificateFile = "ca.pem"
	keyFile         = "ca-key.pem"
)

// CA signs certificates for Google's API hosts and GKE's DNS endpoints. Its name constraint
// makes it worthless for any other host, so trusting it risks little.
type CA struct {
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey

	mu     sync.Mutex
	leaves map[string]*tls.Certificate
}

// NewCA makes a CA that lives in memory.
func NewCA() (*CA, error) {
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "emulator CA " + rand.Text()[:8]}, NotAfter: time.Now().AddDate(10, 0, 0),
		IsCA: true, BasicConstraintsValid: true, MaxPathLenZero: true, KeyUsage: x509.KeyUsageCertSign,
		PermittedDNSDomains: []string{domain, ClusterDomain}, PermittedDNSDomainsCritical: true,
		ExcludedIPRanges: []*net.IPNet{
			{IP: net.IPv4zero.To4(), Mask: net.CIDRMask(0, 32)}, {IP: net.IPv6zero, Mask: net.CIDRMask(0, 128)},
		},
	}
	certificate, key, err := issue(template, nil)
	return &CA{certificate: certificate, key: key}, err
}

// OpenCA reads the CA in a folder, and makes it there if there is none.
func OpenCA(folder string) (*CA, error) {
	certificatePath, keyPath := filepath.Join(folder, certificateFile), filepath.Join(folder, keyFile)
	if _, err := os.Stat(certificatePath); errors.Is(err, fs.ErrNotExist) {
		ca, err := NewCA()
		if err != nil {
			return nil, err
		}
		return ca, ca.save(certificatePath, keyPath)
	}
	pair, err := tls.LoadX509KeyPair(certificatePath, keyPath)
	if err != nil {
		return nil, fmt.Errorf("reading the CA in %s: %w", folder, err)
	}
	key, ok := pair.PrivateKey.(*ecdsa.PrivateKey)
	domains := pair.Leaf.PermittedDNSDomains
	if !ok || !pair.Leaf.IsCA || (!slices.Equal(domains, []string{domain, ClusterDomain}) && !slices.Equal(domains, []string{domain})) {
		return nil, fmt.Errorf("%s is not a CA that the emulator made", certificatePath)
	}
	return &CA{certificate: pair.Leaf, key: key}, nil
}

// save writes the key first: a certificate on disk then always has its key.
func (ca *CA) save(certificatePath, keyPath string) error {
	key, err := x509.MarshalPKCS8PrivateKey(ca.key)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(keyPath), 0o755); err != nil {
		return fmt.Errorf("making the CA's folder: %w", err)
	}
	if err := atomicfile.Write(keyPath, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600); err != nil {
		return err
	}
	return atomicfile.Write(certificatePath, ca.PEM(), 0o644)
}

// PEM returns the certificate that clients must trust.
func (ca *CA) PEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: ca.certificate.Raw})
}

// Covers reports whether the CA may sign for a host, written in lower case.
func (ca *CA) Covers(host string) bool {
	return slices.ContainsFunc(ca.certificate.PermittedDNSDomains, func(permitted string) bool { return strings.HasSuffix(host, "."+permitted) })
}

// Leaf returns a certificate for a host of Google's. Any other host gets one
// for *.googleapis.com, which its client will rightly refuse.
func (ca *CA) Leaf(host string) (*tls.Certificate, error) {
	if host = strings.ToLower(host); !ca.Covers(host) {
		host = "*." + domain
	}
	ca.mu.Lock()
	defer ca.mu.Unlock()
	if leaf := ca.leaves[host]; leaf != nil && time.Until(leaf.Leaf.NotAfter) > 24*time.Hour {
		return leaf, nil
	}
	certificate, key, err := issue(&x509.Certificate{
		DNSNames: []string{host}, NotAfter: time.Now().AddDate(0, 6, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}, ca)
	if err != nil {
		return nil, err
	}
	if ca.leaves == nil || len(ca.leaves) >= maxLeaves {
		ca.leaves = map[string]*tls.Certificate{}
	}
	ca.leaves[host] = &tls.Certificate{Certificate: [][]byte{certificate.Raw}, PrivateKey: key, Leaf: certificate}
	return ca.leaves[host], nil
}

// issue makes a key and its certificate, self-signed if there is no issuer.
func issue(template *x509.Certificate, issuer *CA) (*x509.Certificate, *ecdsa.PrivateKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	if issuer == nil {
		issuer = &CA{certificate: template, key: key}
	}
	template.NotBefore = time.Now().Add(-24 * time.Hour)
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.certificate, &key.PublicKey, issuer.key)
	if err != nil {
		return nil, nil, err
	}
	certificate, err := x509.ParseCertificate(der)
	return certificate, key, err
}
