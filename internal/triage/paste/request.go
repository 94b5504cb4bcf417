package paste

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/support/lazy"
)

var (
	mentionsOurs = lazy.Regexp(`(?:dataproc|container)\.googleapis\.com|[Cc]luster`)
	versionedURL = lazy.Regexp(`/v\d\w*/projects/`)
)

// newRequest reads a URL or a path, and routes it.
func (c *collection) newRequest(method, host, address string, number int) *Request {
	address, query, _ := strings.Cut(strings.Clone(address), "?")
	if _, located, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = located
	}
	switch first, path, _ := strings.Cut(address, "/"); {
	case first == "":
	case strings.HasPrefix(address, "v1") && !strings.Contains(first, "."):
		address = "/" + address
	case !strings.ContainsAny(first, ".:") && !versionedURL().MatchString(address): // $ENDPOINT/projects/…
		address = "/v1/" + path
	default:
		host, address = cmp.Or(host, first), "/"+path
	}
	r := &Request{Method: strings.Clone(method), Path: strings.TrimRight(address, "/"), Line: number, Time: parseTime(c.stamp)}
	r.setQuery(parseQuery(query))
	c.route(r, strings.Clone(host))
	return r
}

// route sets the request's API, and a host that leads there.
func (c *collection) route(r *Request, host string) {
	if !rest.IsGoogleHost(host) {
		if r.Route, _ = c.router.Resolve(r.Method, host, EscapePath(r.Path)); strings.Contains(r.Path, "/operations/operation-") {
			r.Route.API = container // both APIs have this path, and only GKE such names
		}
		if host = r.Route.API + ".googleapis.com"; r.Route.API == "" || !strings.HasPrefix(r.Path, "/v1") {
			host = "localhost"
		}
	}
	r.Host = host
	r.Route, _ = c.router.Resolve(r.Method, host, EscapePath(r.Path))
	r.API = r.Route.API
}

// EscapePath makes a path fit for a URL, whether or not it was escaped before.
func EscapePath(path string) string {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = url.PathEscape(Unescape(segment))
	}
	return strings.Join(segments, "/")
}

// Unescape decodes a part of a URL; one with a stray percent sign, as in %TOKEN%, stays as it is.
func Unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return strings.ToValidUTF8(plain, "?")
	}
	return text
}

func parseQuery(query string) url.Values {
	values := url.Values{}
	query = strings.NewReplacer("&amp;", "&", `\u0026`, "&", `\&`, "&", "+", " ").Replace(query)
	for parameter := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(parameter, "="); name != "" {
			values.Add(Unescape(name), Unescape(value))
		}
	}
	return values
}

func (r *Request) setQuery(values url.Values) {
	r.Values, r.Query = values, map[string]string{}
	for name, list := range values {
		r.Query[name] = strings.Join(list, ",")
	}
}

func isOurs(r *Request) bool { return r.API == dataproc || r.API == container }

// needsBody reports whether the request makes no sense without one.
func needsBody(r *Request) bool {
	return isOurs(r) && r.Method != http.MethodGet && takesBody(r.Route.RPC)
}

func takesBody(rpc string) bool {
	for _, verb := range []string{"Create", "Update", "Set", "Submit", "InstantiateInline"} {
		if strings.HasPrefix(rpc, verb) {
			return true
		}
	}
	return false
}
