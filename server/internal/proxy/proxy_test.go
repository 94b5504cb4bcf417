package proxy

import (
	"bytes"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func verify(ca *CA, leaf *x509.Certificate, host string) error {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca.PEM())
	_, err := leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host})
	return err
}

func TestTheCAVouchesForGooglesHostsAlone(t *testing.T) {
	ca := must(NewCA())
	for host, trusted := range map[string]bool{
		"dataproc.googleapis.com": true, "dataproc.us-central1.rep.googleapis.com": true,
		"gke-1-2.us-central1.gke.goog": true, "notgke.goog": false,
		"example.com": false, "notgoogleapis.com": false, "googleapis.com.example.com": false, "127.0.0.1": false, "::1": false,
	} {
		if err := verify(ca, must(ca.Leaf(host)).Leaf, host); (err == nil) != trusted {
			t.Errorf("the certificate served to %s: %v", host, err)
		}
		// Even whoever holds the key can sign nothing else that a client would trust.
		template := &x509.Certificate{DNSNames: []string{host}, NotAfter: time.Now().Add(time.Hour)}
		if ip := net.ParseIP(host); ip != nil {
			template.DNSNames, template.IPAddresses = nil, []net.IP{ip}
		}
		signed, _, err := issue(template, ca)
		if err != nil {
			t.Fatal(err)
		}
		invalid, refused := errors.AsType[x509.CertificateInvalidError](verify(ca, signed, host))
		if (refused && invalid.Reason == x509.CANotAuthorizedForThisName) == trusted {
			t.Errorf("a certificate signed for %s: %v", host, verify(ca, signed, host))
		}
	}
}

func TestAFolderKeepsItsCAAndHidesItsKey(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "ca")
	first, again := must(OpenCA(folder)), must(OpenCA(folder))
	const host = "container.googleapis.com"
	if err := verify(first, must(again.Leaf(host)).Leaf, host); err != nil || !bytes.Equal(first.PEM(), again.PEM()) {
		t.Errorf("the folder opened as another CA: %v", err)
	}
	key := filepath.Join(folder, keyFile)
	if mode := must(os.Stat(key)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the key file has mode %o", mode)
	}
	if err := os.WriteFile(key, []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := OpenCA(folder); err == nil || !strings.Contains(err.Error(), folder) || string(must(os.ReadFile(key))) != "damaged" {
		t.Errorf("a damaged key must be reported and left alone; got %v", err)
	}
}

func serve(t *testing.T, limits Limits) (address string) {
	listener := Listen(must(net.Listen("tcp", "127.0.0.1:0")), NewCA, limits)
	go func() { _ = http.Serve(listener, http.NotFoundHandler()) }()
	t.Cleanup(func() {
		_ = listener.Close()
		listener.CloseConnections()
	})
	return listener.Addr().String()
}

func ask(conn net.Conn) string {
	_, _ = io.WriteString(conn, "GET / HTTP/1.0\r\n\r\n")
	_ = conn.(*net.TCPConn).CloseWrite()
	answer, _ := io.ReadAll(conn)
	_ = conn.Close()
	return string(answer)
}

func TestOneConnectionTooManyIsToldSo(t *testing.T) {
	address := serve(t, Limits{Connections: 2, Idle: time.Minute})
	first, second := must(net.Dial("tcp", address)), must(net.Dial("tcp", address))
	if answer := ask(must(net.Dial("tcp", address))); !strings.Contains(answer, " 503 ") || !strings.Contains(answer, "at most 2 connections") {
		t.Errorf("the third connection got %q", answer)
	}
	for _, answer := range []string{ask(first), ask(second), ask(must(net.Dial("tcp", address)))} {
		if !strings.Contains(answer, " 404 ") {
			t.Errorf("a connection within the limit got %q", answer)
		}
	}
}

func TestASilentConnectionIsClosed(t *testing.T) {
	conn := must(net.Dial("tcp", serve(t, Limits{Connections: 1, Idle: time.Millisecond})))
	defer func() { _ = conn.Close() }()
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("reading gave %v, want the end", err)
	}
}
