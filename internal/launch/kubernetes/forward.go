package kubernetes

import (
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"strings"

	"github.com/emulator/emulator/internal/cloud/controlplane"
	"github.com/emulator/emulator/internal/support/lazy"
)

// intoContainers matches the paths that only a container or a kubelet could answer.
var intoContainers = lazy.Regexp(`^/api/v1/(?:namespaces/[^/]+/(?:pods|services)|nodes)/[^/]+/(log|exec|attach|portforward|proxy)(?:/|$)`)

// Serve passes a request on to the API server.
func (p *plane) Serve(w http.ResponseWriter, r *http.Request, user *controlplane.User) {
	if found := intoContainers().FindStringSubmatch(r.URL.Path); found != nil {
		controlplane.Refuse(w, http.StatusNotImplemented, "no container runs, so "+found[1]+" is not implemented")
		return
	}
	(&httputil.ReverseProxy{
		Transport: p.api.Transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, _ = strings.Cut(p.api.URL, "://")
			r.Out.Header.Del(userHeader)
			r.Out.Header.Del(groupHeader)
			if user != nil {
				r.Out.Header.Del("Authorization")
				r.Out.Header[userHeader], r.Out.Header[groupHeader] = []string{user.Name}, user.Groups
			}
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			controlplane.Refuse(w, http.StatusInternalServerError, apiServer+" did not answer: "+err.Error())
		},
	}).ServeHTTP(w, r)
}
