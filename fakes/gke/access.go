package gke

import (
	"crypto/rand"
	"encoding/base64"
	"net/netip"
	"slices"
	"strings"

	pb "cloud.google.com/go/container/apiv1/containerpb"

	"github.com/emulator/emulator/internal/cloud/clusterca"
	"github.com/emulator/emulator/internal/cloud/mint"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/inside"
)

// access is what a cluster has to itself where Kubernetes runs: a connection is routed by its address alone,
// and a CA's key then guards something. The rules are pure, so they can give neither.
type access struct {
	Seed      string   `json:"caSeed,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	// Former still answers while a rotation runs.
	Former entrance `json:"former,omitzero"`
}

// entrance is a host and the CA that goes with it.
type entrance struct {
	Host        string `json:"host"`
	Certificate string `json:"certificate"`
	Seed        string `json:"caSeed,omitempty"`
}

var (
	accesses = state.Records[access]("gke.access")
	// addresses maps the IP address of an endpoint to its cluster.
	addresses = state.Records[string]("gke.endpoint-address").Shared()
)

// saveAccess gives a cluster's new endpoints addresses that no other has, and puts a secret CA in place of a new one.
func saveAccess(tx *state.Tx, a address, before, after *pb.Cluster) {
	own, _ := accesses.Get(tx, a.key())
	if after == nil {
		for _, taken := range own.Addresses {
			addresses.Delete(tx, taken)
		}
		accesses.Delete(tx, a.key())
	}
	if after == nil || !tx.Kubernetes() {
		return
	}
	was, is := before.GetPrivateClusterConfig(), after.GetPrivateClusterConfig()
	if is.GetPublicEndpoint() != was.GetPublicEndpoint() {
		own.Former = entrance{before.GetEndpoint(), certificateOf(before), own.Seed}
		own.claim(tx, a, after, is.GetPublicEndpoint(), sparePublicAddresses(mint.Source(after.GetId())))
	}
	if is.GetPrivateEndpoint() != was.GetPrivateEndpoint() {
		own.claim(tx, a, after, is.GetPrivateEndpoint(), sparePrivateAddresses(is))
	}
	if before == nil || certificateOf(after) != certificateOf(before) {
		own.Seed = rand.Text()
		rules.Certify(after, clusterca.New(own.Seed))
	}
	accesses.Put(tx, a.key(), own)
}

// claim takes an endpoint's address, or moves the endpoint to a spare one. If none is free, it shares the one that it has.
func (own *access) claim(tx *state.Tx, a address, c *pb.Cluster, wanted string, spares []string) {
	if wanted == "" || slices.Contains(own.Addresses, wanted) {
		return
	}
	for _, candidate := range append([]string{wanted}, spares...) {
		if !addresses.Everywhere().Has(tx, candidate) {
			addresses.Put(tx, candidate, a.key())
			own.Addresses = append(own.Addresses, candidate)
			rules.MoveEndpoint(c, wanted, candidate)
			return
		}
	}
}

// sparePublicAddresses are in 198.18.0.0/15, which is reserved for tests and has more room than the range for documentation.
func sparePublicAddresses(source mint.Source) (spares []string) {
	for digits := source.Digest("addresses"); len(spares) < 16; {
		at := digits[len(spares):]
		spares = append(spares, netip.AddrFrom4([4]byte{198, 18 + at[0]%2, at[1], at[2]}).String())
	}
	return spares
}

// IsMadeUpAddress reports whether a host is in the ranges that public endpoints get.
func IsMadeUpAddress(_ inside.Key, host string) bool {
	return slices.ContainsFunc([]string{"203.0.113.", "198.18.", "198.19."}, func(start string) bool { return strings.HasPrefix(host, start) })
}

// sparePrivateAddresses are the rest of the master's block, or else of the subnetwork's first 256.
func sparePrivateAddresses(config *pb.PrivateClusterConfig) (spares []string) {
	first, _ := netip.ParseAddr(config.GetPrivateEndpoint())
	bits := 24
	if config.GetMasterIpv4CidrBlock() != "" {
		bits = 28
	}
	for next := first.Next(); next.Is4() && netip.PrefixFrom(first, bits).Contains(next); next = next.Next() {
		spares = append(spares, next.String())
	}
	return spares
}

func certificateOf(c *pb.Cluster) string { return c.GetMasterAuth().GetClusterCaCertificate() }

// ca returns nil for a certificate whose key the emulator never had.
func (e entrance) ca() *clusterca.CA {
	certificate, _ := base64.StdEncoding.DecodeString(e.Certificate) // what is left of a bad one does not parse
	return clusterca.Open(certificate, e.Seed)
}
