package server_test

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/emulator/emulator/server"
)

func TestTheGuard(t *testing.T) {
	r := startWith(t, server.Options{AllowHosts: []string{"CI.example.com"}})
	for _, tc := range []struct {
		request, host, headers string
		status                 int
	}{
		{"POST /_emulator/reset", "127.0.0.1:8080", "", 200},
		{"POST /_emulator/reset", "[::1]:8080", "Origin=http://[::1]:8080", 200},
		{"POST /_emulator/reset", "emulator:8080", "Sec-Fetch-Site=same-origin", 200},
		{"POST /_emulator/reset", "emulator.default.svc.cluster.local.", "", 200},
		{"POST /_emulator/reset", "ci.example.com:8080", "", 200},
		{"POST /_emulator/reset", "rebound.example.com:8080", "Sec-Fetch-Site=same-origin", 403},
		{"POST /_emulator/reset", "localhost:8080", "Origin=http://localhost:3000", 403},
		{"POST /_emulator/reset", "localhost:8080", "Origin=null", 403},
		{"POST /_emulator/reset", "localhost:8080", "Sec-Fetch-Site=same-site", 403},
		{"POST " + clusters, "localhost:8080", "Sec-Fetch-Site=cross-site", 403},
		{"GET /_emulator/snapshot", "localhost:8080", "Sec-Fetch-Site=cross-site Sec-Fetch-Dest=document", 403},
		{"GET /_emulator/", "localhost:8080", "Sec-Fetch-Site=cross-site Sec-Fetch-Dest=iframe", 403},
		{"GET /_emulator/", "localhost:8080", "Sec-Fetch-Site=cross-site Sec-Fetch-Dest=document", 200},
		{"GET /_emulator/healthz", "any.example.com", "", 200},
	} {
		verb, path, _ := strings.Cut(tc.request, " ")
		request, recorder := httptest.NewRequest(verb, path, nil), httptest.NewRecorder()
		request.Host = tc.host
		for header := range strings.FieldsSeq(tc.headers) {
			name, value, _ := strings.Cut(header, "=")
			request.Header.Set(name, value)
		}
		if r.ServeHTTP(recorder, request); recorder.Code != tc.status {
			t.Errorf("%+v: got %d", tc, recorder.Code)
		}
	}
}
