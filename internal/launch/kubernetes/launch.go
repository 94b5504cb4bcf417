package kubernetes

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/emulator/emulator/internal/cloud/clusterca"
	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/launch/kubernetes/kubeapi"
	"github.com/emulator/emulator/internal/launch/kubernetes/standin"
)

// startLimit is how long each program may take to get ready.
const startLimit = 2 * time.Minute

// plane is one cluster's running programs.
type plane struct {
	*standin.Cloud
	group *group
	api   kubeapi.Client
}

func (found programs) launch(ctx context.Context, cluster controlplane.Cluster, ca *clusterca.CA) (controlplane.Plane, error) {
	g, err := newGroup(ctx)
	if err != nil {
		return nil, err
	}
	p := &plane{group: g}
	if err := p.start(found, cluster, ca); err != nil {
		return nil, g.stop(err)
	}
	return p, nil
}

func (p *plane) start(found programs, cluster controlplane.Cluster, ca *clusterca.CA) error {
	g := p.group
	s, noSecrets := newSecrets()
	port, noPort := freePort()
	if err := errors.Join(noSecrets, noPort); err != nil {
		return err
	}
	transport := &http.Transport{TLSClientConfig: s.tls, MaxIdleConnsPerHost: 32, DisableCompression: true}
	context.AfterFunc(g.ctx, transport.CloseIdleConnections)
	p.api = kubeapi.Client{URL: fmt.Sprint("https://127.0.0.1:", port), Token: s.token, Transport: transport}
	if err := writeFiles(g.folder, p.api.URL, s, ca); err != nil {
		return err
	}
	listens := func() bool {
		_, err := os.Stat(filepath.Join(g.folder, etcdSocket))
		return err == nil
	}
	answers := func(path string) func() bool { return func() bool { return p.api.Has(g.ctx, path) } }
	for _, step := range []func() error{
		func() error { return g.start(found[etcd], etcdArguments...) },
		func() error { return g.await(found[etcd], listens) },
		func() error { return g.start(found[apiServer], apiServerArguments(cluster, port)...) },
		func() error { return g.await(found[apiServer], answers("/readyz")) },
		func() error { return g.start(found[controllerManager], controllerManagerArguments...) },
		func() error { return g.start(found[scheduler], schedulerArguments...) },
		func() (err error) {
			if p.Cloud, err = standin.Start(g.ctx, p.api, cluster); err != nil {
				return fmt.Errorf("%s did not take the cluster's first objects: %w", found[apiServer], err)
			}
			return nil
		},
		// No pod can be made before its service account is.
		func() error {
			return g.await(found[controllerManager], answers("/api/v1/namespaces/default/serviceaccounts/default"))
		},
	} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	return int(netip.MustParseAddrPort(listener.Addr().String()).Port()), listener.Close()
}

func (g *group) await(program string, isReady func() bool) error {
	late := time.AfterFunc(startLimit, func() { g.end(fmt.Errorf("%s was not ready within %v", program, startLimit)) })
	defer late.Stop()
	for !isReady() {
		select {
		case <-g.ctx.Done():
			return context.Cause(g.ctx)
		case <-time.After(25 * time.Millisecond):
		}
	}
	return nil
}

func (p *plane) Wait() error {
	<-p.group.ctx.Done()
	return p.group.stop(nil)
}
