package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/emulator/emulator/server/internal/fault"
	"github.com/emulator/emulator/server/internal/proxy"
)

// Limits on connections.
const (
	maxConnections = 4096
	maxHeaderBytes = 64 << 10
	headerTimeout  = time.Minute
	idleTimeout    = 5 * time.Minute
)

type connKey struct{}

// Listen serves on a TCP address, such as 127.0.0.1:0, until Close.
func (s *Server) Listen(address string) error {
	if s.listener != nil {
		return errors.New("the emulator is already listening")
	}
	inner, err := net.Listen("tcp", address)
	if err == nil {
		s.serve(inner)
	}
	return err
}

func (s *Server) serve(inner net.Listener) {
	s.listener = proxy.Listen(inner, s.ca, proxy.Limits{Connections: maxConnections, Idle: idleTimeout})
	s.http = &http.Server{
		Handler: s, Protocols: new(http.Protocols), MaxHeaderBytes: maxHeaderBytes,
		// A client that stalls in the middle of a request, or never reads its answer, must not hold a connection for ever.
		ReadHeaderTimeout: headerTimeout, ReadTimeout: idleTimeout, WriteTimeout: fault.MaxDelay + idleTimeout, IdleTimeout: idleTimeout,
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
		ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelWarn),
	}
	if s.options.Logger != nil {
		s.http.ErrorLog = slog.NewLogLogger(s.options.Logger.Handler(), slog.LevelWarn)
	}
	s.http.Protocols.SetHTTP1(true)
	s.http.Protocols.SetHTTP2(true)
	s.http.Protocols.SetUnencryptedHTTP2(true)
	go func() { _ = s.http.Serve(s.listener) }() // it only ever ends with ErrServerClosed
}

// Addr returns the host and port that the emulator listens on; "" before Listen.
func (s *Server) Addr() string {
	if s.listener == nil {
		return ""
	}
	return s.listener.Addr().String()
}

// URL returns the emulator's plain address, which is also its proxy address.
func (s *Server) URL() string { return "http://" + s.Addr() }

// Close stops listening, gives running requests a moment, and hangs up. It returns once no Kubernetes program is left.
func (s *Server) Close() {
	s.close()
	defer s.endpoints.Wait()
	if s.http == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	_ = s.http.Shutdown(ctx) // idle HTTP/2 clients and health watchers outstay it
	_ = s.listener.Close()   // in case Serve had not started
	s.listener.CloseConnections()
}
