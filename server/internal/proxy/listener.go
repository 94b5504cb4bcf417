package proxy

import (
	"bufio"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// Limits bound a Listener's connections.
type Limits struct {
	Connections int           // how many may be open at once
	Idle        time.Duration // how long a new one may say nothing
}

const tlsHandshakeRecord = 0x16

// Listener hands an http.Server the plain connections, the TLS connections and
// the CONNECT tunnels of one port, all alike.
type Listener struct {
	net.Listener
	limits Limits
	tls    *tls.Config
	ready  chan net.Conn

	done      chan struct{}
	closeOnce sync.Once

	mu   sync.Mutex
	open map[*trackedConn]bool // nil once closed
}

// Listen wraps a listener. The CA is asked for at the first TLS handshake.
func Listen(inner net.Listener, ca func() (*CA, error), limits Limits) *Listener {
	l := &Listener{Listener: inner, limits: limits, ready: make(chan net.Conn), done: make(chan struct{}), open: map[*trackedConn]bool{}}
	l.tls = NewTLSConfig()
	l.tls.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		authority, err := ca()
		if err != nil {
			return nil, err
		}
		return authority.Leaf(hello.ServerName)
	}
	go l.acceptAll()
	return l
}

func (l *Listener) acceptAll() {
	for {
		conn, err := l.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(10 * time.Millisecond) // out of file descriptors, most likely
			continue
		}
		if tracked := l.track(conn); tracked != nil {
			go l.admit(tracked, bufio.NewReaderSize(tracked, 16), nil)
		} else {
			go l.turnAway(conn)
		}
	}
}

// turnAway reads on for a moment after it answers: closing on an unread request
// resets the connection, and the client would never see why.
func (l *Listener) turnAway(conn net.Conn) {
	message := fmt.Sprintf("The emulator serves at most %d connections at once.\n", l.limits.Connections)
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = conn.Read(make([]byte, 1)) // an HTTP client takes an answer before its request for noise
	_ = conn.SetDeadline(time.Now().Add(time.Second))
	_, _ = fmt.Fprintf(conn, "HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", len(message), message)
	_, _ = io.Copy(io.Discard, conn)
	_ = conn.Close()
}

// admit waits for a connection's first byte, which tells TLS from plain HTTP.
func (l *Listener) admit(conn net.Conn, reader *bufio.Reader, route *Route) {
	_ = conn.SetReadDeadline(time.Now().Add(l.limits.Idle))
	first, err := reader.Peek(1)
	if err != nil || conn.SetDeadline(time.Time{}) != nil {
		_ = conn.Close()
		return
	}
	conn = &peekedConn{conn, reader}
	if route != nil {
		conn = route.wrap(conn)
	} else if first[0] == tlsHandshakeRecord {
		conn = tls.Server(conn, l.tls)
	}
	select {
	case l.ready <- conn:
	case <-l.done:
		_ = conn.Close()
	}
}

// Tunnel accepts a CONNECT request, and serves what follows as a new connection, by a route if there is one.
func (l *Listener) Tunnel(w http.ResponseWriter, route *Route) error {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return err
	}
	_, _ = io.WriteString(conn, "HTTP/1.1 200 Connection established\r\n\r\n") // admit closes a dead one
	go l.admit(conn, buffered.Reader, route)
	return nil
}

// Accept returns the next connection of any kind.
func (l *Listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.ready:
		return conn, nil
	case <-l.done:
		return nil, net.ErrClosed
	}
}

// Close stops accepting. Open connections stay, until CloseConnections.
func (l *Listener) Close() error {
	l.closeOnce.Do(func() { close(l.done) })
	return l.Listener.Close()
}

// CloseConnections closes every connection, those that never spoke included.
func (l *Listener) CloseConnections() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for conn := range l.open {
		_ = conn.Conn.Close()
	}
	l.open = nil
}

func (l *Listener) track(conn net.Conn) *trackedConn {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil || len(l.open) >= l.limits.Connections {
		return nil
	}
	tracked := &trackedConn{conn, l}
	l.open[tracked] = true
	return tracked
}

type trackedConn struct {
	net.Conn
	listener *Listener
}

func (c *trackedConn) Close() error {
	c.listener.mu.Lock()
	delete(c.listener.open, c)
	c.listener.mu.Unlock()
	return c.Conn.Close()
}

// peekedConn gives back the bytes that were read ahead.
type peekedConn struct {
	net.Conn
	ahead *bufio.Reader
}

func (c *peekedConn) Read(p []byte) (int, error) {
	if c.ahead.Buffered() > 0 {
		return c.ahead.Read(p)
	}
	return c.Conn.Read(p)
}
