// Package servertest gives a Go test an emulator of its own.
//
//	emulator := servertest.Start(t)
//	client, err := dataproc.NewClusterControllerClient(ctx, emulator.GRPCOptions()...)
package servertest

import (
	"net/http"
	"testing"

	"google.golang.org/api/option"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/emulator/emulator/server"
)

// Emulator is a running emulator that shares nothing with any other.
type Emulator struct {
	*server.Server
	t      testing.TB
	client *http.Client
}

// Start starts an emulator on a free loopback port, and stops it when the test ends.
func Start(t testing.TB) *Emulator {
	t.Helper()
	return StartWith(t, server.Options{})
}

// StartWith is Start with options.
func StartWith(t testing.TB, options server.Options) *Emulator {
	t.Helper()
	s, err := server.New(options)
	if err == nil {
		err = s.Listen("127.0.0.1:0")
	}
	if err != nil {
		t.Fatalf("starting the emulator: %v", err)
	}
	// A transport of its own ignores the environment's proxy.
	e := &Emulator{Server: s, t: t, client: &http.Client{Transport: &http.Transport{}}}
	t.Cleanup(func() {
		e.client.CloseIdleConnections()
		s.Close()
	})
	return e
}

// GRPCOptions configure the official gRPC clients of Dataproc and GKE.
func (e *Emulator) GRPCOptions() []option.ClientOption {
	return []option.ClientOption{
		option.WithEndpoint(e.Addr()), option.WithoutAuthentication(), option.WithTelemetryDisabled(),
		option.WithGRPCDialOption(grpc.WithTransportCredentials(insecure.NewCredentials())),
		option.WithGRPCDialOption(grpc.WithNoProxy()),
	}
}

// RESTOptions configure the official REST clients of Dataproc and GKE: those of
// cloud.google.com/go and those of google.golang.org/api.
func (e *Emulator) RESTOptions() []option.ClientOption {
	return []option.ClientOption{option.WithEndpoint(e.URL()), option.WithHTTPClient(e.client)}
}

// Findings returns the findings of the requests in the journal, oldest first.
// If the journal has dropped requests, which Dropped tells, it says so in the test's log.
func (e *Emulator) Findings() []server.Finding {
	if dropped := e.Dropped(server.AllProjects); dropped > 0 && e.t != nil {
		e.t.Logf("the emulator's journal has dropped %d requests, whose findings are missing", dropped)
	}
	var findings []server.Finding
	for _, exchange := range e.Journal(server.AllProjects) {
		findings = append(findings, exchange.Findings...)
	}
	return findings
}
