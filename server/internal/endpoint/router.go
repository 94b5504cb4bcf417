// Package endpoint answers at the endpoints of GKE's clusters. It finds the cluster, ends the client's TLS and says
// who calls. Kubernetes itself is the back end's.
package endpoint

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync"

	"github.com/emulator/emulator/fakes/gke"
	"github.com/emulator/emulator/internal/cloud/clusterca"
	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/server/internal/proxy"
)

// ErrUnknown says that a host is none of a cluster's, and does not look like one.
var ErrUnknown = errors.New("no cluster's endpoint")

// Router leads connections to their clusters.
type Router struct {
	World  *state.World
	Launch controlplane.Launcher // nil where no Kubernetes runs
	CA     func() (*proxy.CA, error)
	Logger *slog.Logger
	// Lifetime ends with the emulator.
	Lifetime context.Context

	mu    sync.Mutex // never held while a program starts
	runs  map[string]*run
	ended sync.WaitGroup
}

// Route returns how to serve a tunnel to a host and port. It waits for the cluster's Kubernetes to start, because
// of all that can go wrong clients show best the refusal of a CONNECT, and give a TLS handshake little time.
func (r *Router) Route(ctx context.Context, target string) (*proxy.Route, error) {
	e, err := r.find(target)
	if err != nil {
		return nil, err
	}
	if r.Launch == nil {
		return nil, fmt.Errorf("no Kubernetes API runs, use --kubernetes (%s is the endpoint of %s)", e.Host, e.Cluster.Name)
	}
	if !e.Users {
		return nil, fmt.Errorf("the DNS endpoint of %s is closed, since dnsEndpointConfig.allowExternalTraffic is off", e.Cluster.Name)
	}
	ca := e.CA()
	if ca == nil {
		return nil, fmt.Errorf("the emulator lacks the key of the CA of %s: rotate its credentials, or load it with --kubernetes", e.Cluster.Name)
	}
	config, err := r.tlsConfig(e, ca)
	if err != nil {
		return nil, err
	}
	run, err := r.running(ctx, e.Cluster, ca)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !ca.Shared {
		roots.AppendCertsFromPEM(ca.Certificate)
	}
	return &proxy.Route{TLS: config, Handler: &door{host: e.Host, roots: roots, run: run}, Lifetime: run.lifetime}, nil
}

func (r *Router) find(target string) (controlplane.Endpoint, error) {
	host, port, _ := net.SplitHostPort(strings.ToLower(target))
	isDNS := strings.HasSuffix(host, "."+proxy.ClusterDomain)
	if port != "443" || (!isDNS && net.ParseIP(host) == nil) {
		return controlplane.Endpoint{}, ErrUnknown
	}
	var found []controlplane.Endpoint
	for tx := range r.World.Look("") {
		found = append(found, gke.EndpointsAt(inside.Key{}, tx, host)...)
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return found[0], fmt.Errorf("%s is the endpoint of both %s and %s: use another of their endpoints",
			host, found[0].Cluster.Name, found[1].Cluster.Name)
	case gke.IsMadeUpAddress(inside.Key{}, host) || isDNS:
		return controlplane.Endpoint{}, fmt.Errorf("no cluster of this emulator has the endpoint %s", host)
	default:
		return controlplane.Endpoint{}, ErrUnknown
	}
}

func (r *Router) tlsConfig(e controlplane.Endpoint, ca *clusterca.CA) (*tls.Config, error) {
	certificate, err := r.certificate(e, ca)
	if err != nil {
		return nil, err
	}
	config := proxy.NewTLSConfig()
	config.Certificates = []tls.Certificate{*certificate}
	if e.Certificates {
		config.ClientAuth = tls.RequestClientCert // the door verifies it, so that a wrong one gets a 401
	}
	return config, nil
}

// certificate follows GKE, where a DNS endpoint's is a public one. The proxy's CA stands for the public roots.
func (r *Router) certificate(e controlplane.Endpoint, ca *clusterca.CA) (*tls.Certificate, error) {
	if !e.IsDNS {
		pair := ca.Endpoint(e.Host)
		certificate, err := tls.X509KeyPair(pair.Certificate, pair.Key)
		return &certificate, err
	}
	public, err := r.CA()
	if err != nil {
		return nil, err
	}
	if !public.Covers(e.Host) {
		return nil, fmt.Errorf("the CA in --ca-dir is of an earlier release and cannot sign for %s: use an IP endpoint, or an empty folder", e.Host)
	}
	return public.Leaf(e.Host)
}
