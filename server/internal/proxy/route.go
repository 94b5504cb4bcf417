package proxy

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
)

// Route is how to serve a tunnel that does not lead to Google's APIs.
type Route struct {
	TLS     *tls.Config
	Handler http.Handler
	// Lifetime closes the tunnel when it ends.
	Lifetime context.Context
}

// NewTLSConfig returns a server's settings, but for its certificates.
func NewTLSConfig() *tls.Config {
	return &tls.Config{NextProtos: []string{"h2", "http/1.1"}, MinVersion: tls.VersionTLS12}
}

// HandlerOf returns the handler of a connection's route; nil if it has none.
func HandlerOf(conn net.Conn) http.Handler {
	if secure, isTLS := conn.(*tls.Conn); isTLS {
		if routed, isRouted := secure.NetConn().(*routedConn); isRouted {
			return routed.handler
		}
	}
	return nil
}

func (r *Route) wrap(conn net.Conn) net.Conn {
	release := context.AfterFunc(r.Lifetime, func() { _ = conn.Close() })
	return tls.Server(&routedConn{conn, r.Handler, release}, r.TLS)
}

type routedConn struct {
	net.Conn
	handler http.Handler
	release func() bool
}

func (c *routedConn) Close() error {
	c.release()
	return c.Conn.Close()
}
