package paste

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// requestObject takes an object that spells a request out, as mocks, HAR files and Node's errors have them.
func (s *scanner) requestObject(doc document) bool {
	object := doc.value
	method, address := object.Get("method").Text, cmp.Or(object.Get("url").Text, object.Get("uri").Text, object.Get("path").Text)
	method, address = strings.ToUpper(strings.TrimSpace(method)), strings.TrimSpace(address)
	if !strings.Contains(address, "/") {
		return false
	}
	if !slices.Contains([]string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}, method) {
		// Its body alone would pass for a create.
		isRequest := object.Get("body").Kind == jsontree.Object && versionedURL().MatchString(address)
		if isRequest {
			s.problem(doc.line, "the request's method is %.20q, not GET, POST, PUT, PATCH or DELETE", method)
		}
		return isRequest
	}
	query := url.Values{}
	for _, m := range object.Get("query").Members {
		query.Set(m.Key, m.Value.Text)
	}
	if len(query) > 0 && !strings.Contains(address, "?") {
		address += "?" + query.Encode()
	}
	host := object.Get("host").Text
	if api := object.Get("api").Text; host == "" && api != "" {
		host = api + ".googleapis.com"
	}
	r := s.newRequest(method, strings.TrimSpace(host), address, doc.line)
	body := doc
	for _, place := range []string{"body", "data", "json", "postData.text"} {
		if body.value = object.At(place); body.value.Kind == jsontree.Object || body.value.Text != "" {
			break
		}
	}
	if body.value.Kind == jsontree.String && doc.damage == nil {
		body = s.parseText(body.value.Text, doc.line)
	}
	if !isOurs(r) && r.Route.Verb != "" && body.damage == nil {
		s.addNeighbour(r, body)
	} else {
		s.add(r, body)
	}
	return true
}
