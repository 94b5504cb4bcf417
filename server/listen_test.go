package server

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/test/bufconn"
)

// inMemory runs a test on a clock of its own, so that the real limits take no time to reach.
func inMemory(t *testing.T, test func(t *testing.T, dial func() net.Conn)) {
	synctest.Test(t, func(t *testing.T) {
		s, err := New(Options{})
		if err != nil {
			t.Fatal(err)
		}
		listener := pipeListener{bufconn.Listen(1 << 10)}
		s.serve(listener)
		defer s.Close()
		test(t, func() net.Conn {
			conn, err := listener.Dial()
			if err != nil {
				t.Fatal(err)
			}
			return conn
		})
	})
}

// pipeListener ends as a real listener does.
type pipeListener struct{ *bufconn.Listener }

func (l pipeListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, net.ErrClosed
	}
	return conn, nil
}

const healthRequest = "GET /_emulator/healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"

func TestAStalledConnectionIsClosed(t *testing.T) {
	for name, tc := range map[string]struct {
		sent  string
		after time.Duration
	}{
		"silent":             {"", 5 * time.Minute},
		"idle":               {healthRequest, 5 * time.Minute},
		"in the headers":     {"GET / HTTP/1.1\r\n", time.Minute},
		"in the body":        {"POST /v1/projects/p/regions/r/clusters HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{", 5 * time.Minute},
		"in a tunnel":        {"CONNECT dataproc.googleapis.com:443 HTTP/1.1\r\nHost: dataproc.googleapis.com:443\r\n\r\n", 5 * time.Minute},
		"in a TLS handshake": {"\x16\x03", time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			inMemory(t, func(t *testing.T, dial func() net.Conn) {
				conn, began := dial(), time.Now()
				_, _ = io.WriteString(conn, tc.sent)
				_, _ = io.Copy(io.Discard, conn)
				if took := time.Since(began).Round(time.Minute); took != tc.after {
					t.Errorf("it was closed after %v on the test's clock, want %v", took, tc.after)
				}
			})
		})
	}
}

func TestABusyGRPCConnectionOutlivesEveryTimeout(t *testing.T) {
	inMemory(t, func(t *testing.T, dial func() net.Conn) {
		dials := 0
		conn, err := grpc.NewClient("passthrough:///emulator", grpc.WithTransportCredentials(insecure.NewCredentials()),
			grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) { dials++; return dial(), nil }))
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = conn.Close() }()
		for range 30 {
			if _, err := grpc_health_v1.NewHealthClient(conn).Check(t.Context(), &grpc_health_v1.HealthCheckRequest{}); err != nil || dials != 1 {
				t.Fatalf("after %d dials: %v", dials, err)
			}
			time.Sleep(4 * time.Minute)
		}
	})
}

func TestLimitOnConnections(t *testing.T) {
	inMemory(t, func(t *testing.T, dial func() net.Conn) {
		ask := func(conn net.Conn) string {
			_, _ = io.WriteString(conn, healthRequest)
			response, err := http.ReadResponse(bufio.NewReader(conn), nil)
			if err != nil {
				t.Fatal(err)
			}
			body, _ := io.ReadAll(response.Body)
			return response.Status + " " + string(body)
		}
		var last net.Conn
		for range 4096 {
			last = dial()
		}
		refused := dial()
		if answer := ask(refused); !strings.HasPrefix(answer, "503") || !strings.Contains(answer, "at most 4096 connections") {
			t.Errorf("one too many got %q", answer)
		}
		if answer := ask(last); !strings.HasPrefix(answer, "200") {
			t.Errorf("the last within the limit got %q", answer)
		}
		_, _ = refused.Close(), last.Close()
		synctest.Wait()
		if answer := ask(dial()); !strings.HasPrefix(answer, "200") {
			t.Errorf("one in place of a closed one got %q", answer)
		}
	})
}
