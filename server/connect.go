package server

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/server/internal/endpoint"
	"github.com/emulator/emulator/server/internal/proxy"
)

func (s *Server) tunnel(w http.ResponseWriter, route *proxy.Route) {
	if s.listener == nil || s.listener.Tunnel(w, route) != nil {
		rest.WriteError(w, apierror.Unimplemented("CONNECT on this kind of connection"))
	}
}

// serveOtherHost leads a tunnel to a cluster's endpoint, and turns away what only dialling out could answer.
func (s *Server) serveOtherHost(w http.ResponseWriter, r *http.Request) {
	var route *proxy.Route
	err := endpoint.ErrUnknown
	if r.Method == http.MethodConnect {
		route, err = s.endpoints.Route(r.Context(), r.Host)
	}
	switch {
	case err == nil:
		s.tunnel(w, route)
	case r.Context().Err() != nil: // the client has left
	case errors.Is(err, endpoint.ErrUnknown):
		s.refuse(w, r, fmt.Sprintf("The emulator answers only for *.googleapis.com and never dials out. "+
			"To reach %s directly, name it with --direct or in NO_PROXY.", strconv.QuoteToASCII(r.Host)),
			"name it with --direct or in NO_PROXY; --direct registries covers init")
	default:
		s.refuse(w, r, controlplane.OwnRefusal+err.Error(), err.Error())
	}
}

func (s *Server) refuse(w http.ResponseWriter, r *http.Request, message, hint string) {
	if s.options.Logger != nil {
		s.options.Logger.Warn("refused to proxy", "host", r.Host, "hint", hint)
	}
	// Of a refused CONNECT most clients show only the status line, so that says it too.
	if r.Method == http.MethodConnect {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_, _ = fmt.Fprintf(conn, "HTTP/1.1 403 %s\r\nContent-Type: text/plain\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s",
				strings.Join(strings.Fields(message), " "), len(message), message)
			_ = conn.Close()
			return
		}
	}
	rest.WriteError(w, apierror.Newf(codes.PermissionDenied, "%s", message))
}
