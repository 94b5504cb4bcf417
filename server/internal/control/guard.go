package control

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// IsCrossSite reports whether a browser sent the request for another site's
// page. Following a link to the inspector is fine.
func IsCrossSite(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document" &&
			slices.Contains([]string{"/", Prefix, Prefix + "/"}, r.URL.Path)
		return site != "same-origin" && site != "none" && !followsLink
	}
	origin := r.Header.Get("Origin")
	if origin == "" {
		return false
	}
	parsed, err := url.Parse(origin)
	return err != nil || parsed.Host != r.Host
}

// privateSuffixes end the names that no stranger can register.
var privateSuffixes = []string{".localhost", ".local", ".internal", ".svc", ".test"}

// guardHost stops DNS rebinding: a site that points its own name at the
// emulator is same-origin to the browser, and only the Host header gives it away.
func (p *Panel) guardHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := rest.HostOf(r.Host)
		_, notAddress := netip.ParseAddr(host)
		switch {
		case notAddress == nil, !strings.Contains(host, "."), rest.IsGoogleHost(host),
			slices.ContainsFunc(privateSuffixes, func(suffix string) bool { return strings.HasSuffix(host, suffix) }),
			slices.ContainsFunc(p.AllowHosts, func(allowed string) bool { return strings.EqualFold(allowed, host) }):
			w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'")
			w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			w.Header().Set("Cache-Control", "no-store")
			next.ServeHTTP(w, r)
		default:
			rest.WriteError(w, apierror.Newf(codes.PermissionDenied,
				"The control routes do not answer under the name %q. Start the emulator with --allow-host to add it.", host))
		}
	})
}
