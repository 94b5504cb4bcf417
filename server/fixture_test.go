package server_test

import (
	"bytes"
	"context"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
	"github.com/emulator/emulator/server/servertest"
)

const (
	region      = "/v1/projects/p/regions/us-central1"
	location    = "/v1/projects/p/locations/us-central1"
	zone        = "/v1/projects/p/locations/us-central1-a"
	clusters    = region + "/clusters"
	gkeClusters = zone + "/clusters"
)

type want = apitest.Want

// repeatable makes an emulator answer the same in every run.
var repeatable = server.Options{Seed: new(int64(7)), FixedTime: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}

// rig is an emulator with a client for each way in. A panic inside it fails the test.
type rig struct {
	*servertest.Emulator
	dataproc, gke, control apitest.Client
	conn                   *grpc.ClientConn
	log                    *lockedBuffer
}

func start(t testing.TB) rig { return startWith(t, repeatable) }

func startWith(t testing.TB, options server.Options) rig {
	t.Helper()
	r := rig{log: &lockedBuffer{}}
	options.Logger = slog.New(slog.NewTextHandler(r.log, nil))
	r.Emulator = servertest.StartWith(t, options)
	r.dataproc, r.gke, r.control = apitest.New(t, r, "dataproc"), apitest.New(t, r, "container"), apitest.New(t, r, "www")
	r.conn = dial(t, r.Addr(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	t.Cleanup(func() {
		if report := r.panicReport(); report != "" {
			t.Error(report)
		}
	})
	return r
}

// panicReport returns the first panic that was logged since the last call, with its stack.
func (r rig) panicReport() string {
	_, report, _ := strings.Cut(r.log.take(), "msg=panic")
	report, _, _ = strings.Cut(report, "\n")
	return strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(report)
}

func dial(t testing.TB, target string, options ...grpc.DialOption) *grpc.ClientConn {
	t.Helper()
	conn, err := grpc.NewClient("passthrough:///"+target, append(options, grpc.WithNoProxy())...)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// snapshot returns the whole state. Save cannot fail on a buffer unless the emulator has a bug.
func (r rig) snapshot() string {
	var saved strings.Builder
	if err := r.Save(&saved, server.AllProjects); err != nil {
		panic(err)
	}
	return saved.String()
}

// call makes an RPC of Dataproc's or GKE's from JSON, such as "ClusterController/GetCluster".
func (r rig) call(ctx context.Context, method, request string) (jsontree.Value, error) {
	return findRPC(method).overGRPC(ctx, r.conn, jsontree.MustParse(request))
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) take() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.buffer.Reset()
	return b.buffer.String()
}
