package server

import (
	"net"
	"net/http"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/server/internal/control"
	"github.com/emulator/emulator/server/internal/proxy"
)

// ServeHTTP serves REST, the control routes and, over HTTP/2, gRPC.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	proxied := r.Method == http.MethodConnect || (r.ProtoMajor == 1 && strings.HasPrefix(r.RequestURI, "http"))
	conn, _ := r.Context().Value(connKey{}).(net.Conn)
	switch cluster := proxy.HandlerOf(conn); {
	case cluster != nil:
		cluster.ServeHTTP(w, r)
	case proxied && !rest.IsGoogleHost(r.Host) && r.Host != s.Addr():
		s.serveOtherHost(w, r)
	case r.Method == http.MethodConnect:
		s.tunnel(w, nil)
	case r.ProtoMajor == 2 && strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc"):
		s.serveGRPC(w, r)
	case r.URL.Path == control.Prefix+"/healthz":
		_, _ = w.Write([]byte("ok\n"))
	case control.IsCrossSite(r):
		rest.WriteError(w, apierror.Newf(codes.PermissionDenied, "The emulator does not answer another site's page."))
	case r.URL.Path == "/" && r.Method == http.MethodGet && !rest.IsGoogleHost(r.Host):
		http.Redirect(w, r, control.Prefix+"/", http.StatusFound)
	case r.URL.Path == control.Prefix || strings.HasPrefix(r.URL.Path, control.Prefix+"/"):
		s.routes().ServeHTTP(w, r)
	default:
		s.rest.ServeHTTP(w, r)
	}
}
