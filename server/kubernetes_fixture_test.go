package server_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emulator/emulator/internal/cloud/clusterca"
	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/cloud/identity"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

// backEnd stands for the programs, which package e2e runs. Its planes answer with what they were told.
type backEnd struct {
	starts, running atomic.Int32
	starting        func(context.Context) error
	deaths          chan error
	hangs           chan struct{} // a Follow that takes from it never gets its answer
}

type echoPlane struct {
	*backEnd
	ctx   context.Context
	name  string
	start int32
	nodes atomic.Int64
}

func startWithKubernetes(t testing.TB, options server.Options) (rig, *backEnd) {
	b := &backEnd{deaths: make(chan error), hangs: make(chan struct{}), starting: func(context.Context) error { return nil }}
	options.Kubernetes = server.NewKubernetes(inside.Key{}, func(ctx context.Context, c controlplane.Cluster, _ *clusterca.CA) (controlplane.Plane, error) {
		start := b.starts.Add(1)
		if err := b.starting(ctx); err != nil {
			return nil, err
		}
		b.running.Add(1)
		return &echoPlane{backEnd: b, ctx: ctx, name: c.Name, start: start}, nil
	})
	return startWith(t, options), b
}

func (p *echoPlane) Serve(w http.ResponseWriter, _ *http.Request, user *controlplane.User) {
	_, _ = fmt.Fprintf(w, "cluster=%s start=%d nodes=%d user=%v", p.name, p.start, p.nodes.Load(), user)
}

func (p *echoPlane) Follow(groups []controlplane.Group) error {
	select {
	case <-p.hangs:
		<-p.ctx.Done()
	default:
	}
	nodes := 0
	for _, group := range groups {
		nodes += group.Size
	}
	p.nodes.Store(int64(nodes))
	return nil
}

func (p *echoPlane) Wait() error {
	defer p.running.Add(-1)
	select {
	case <-p.ctx.Done():
		return p.ctx.Err()
	case err := <-p.deaths:
		return err
	}
}

func (b *backEnd) awaitRunning(t *testing.T, count int32) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); b.running.Load() != count; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d clusters run, want %d", b.running.Load(), count)
		}
	}
}

const withCertificate = `"masterAuth": {"clientCertificateConfig": {"issueClientCertificate": true}}`

// newGKE makes a cluster of one node, and reads it.
func (r rig) newGKE(name string, members ...string) jsontree.Value {
	members = append(members, `"initialNodeCount": 1, "name": "`+name+`"`)
	r.gke.Do("POST", gkeClusters, `{"cluster": {`+strings.Join(members, ",")+`}}`)
	return r.gke.Get(gkeClusters + "/" + name).Value
}

// kubeClient is a client of Kubernetes. Each call makes a new connection, unless it keeps them.
type kubeClient struct {
	t                   *testing.T
	host, authorization string
	transport           *http.Transport
}

func decoded(cluster jsontree.Value, field string) []byte {
	text, _ := base64.StdEncoding.DecodeString(cluster.Get("masterAuth").Get(field).Text)
	return text
}

// kubeClientOf is set up as providers are: with the cluster's endpoint and CA, and the emulator's token.
func (r rig) kubeClientOf(t *testing.T, cluster jsontree.Value) *kubeClient {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(decoded(cluster, "clusterCaCertificate"))
	transport := &http.Transport{
		Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: r.Addr()}), TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true,
	}
	t.Cleanup(transport.CloseIdleConnections)
	return &kubeClient{t, cluster.Get("endpoint").Text, "Bearer " + identity.Token, transport}
}

func (c *kubeClient) at(host string) *kubeClient {
	c.host = host
	return c
}

func (c *kubeClient) as(authorization string) *kubeClient {
	c.authorization = authorization
	return c
}

func (c *kubeClient) showing(cluster jsontree.Value) *kubeClient {
	pair, err := tls.X509KeyPair(decoded(cluster, "clientCertificate"), decoded(cluster, "clientKey"))
	check(c.t, err)
	c.transport.TLSClientConfig.Certificates = []tls.Certificate{pair}
	return c.as("")
}

func (c *kubeClient) call() string {
	request := &http.Request{URL: &url.URL{Scheme: "https", Host: c.host, Path: "/version"}, Header: http.Header{"Authorization": {c.authorization}}}
	return outcome(c.transport.RoundTrip(request))
}

func (c *kubeClient) gets(parts ...string) {
	c.t.Helper()
	got := c.call()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			c.t.Errorf("%s answers %q, which lacks %q", c.host, got, part)
		}
	}
}
