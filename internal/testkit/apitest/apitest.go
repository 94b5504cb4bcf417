// Package apitest lets the project's own tests speak REST to an emulator in a line.
package apitest

import (
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Client calls one API's host on a handler.
type Client struct {
	t       testing.TB
	handler http.Handler
	host    string
	header  http.Header
}

// New returns a client of an API, such as "dataproc".
func New(t testing.TB, handler http.Handler, api string) Client {
	return Client{t, handler, api + ".googleapis.com", http.Header{}}
}

// API returns a client of another API on the same emulator.
func (c Client) API(api string) Client {
	c.host = api + ".googleapis.com"
	return c
}

// With returns a client that sends one more header.
func (c Client) With(name, value string) Client {
	c.header = maps.Clone(c.header)
	c.header.Set(name, value)
	return c
}

// Answer is a response. Its methods fail the test where it is not as wanted.
type Answer struct {
	jsontree.Value // absent unless the body is JSON
	Status         int
	Header         http.Header
	Body           string

	t       testing.TB
	request string
}

// Try sends a request, whatever its answer.
func (c Client) Try(verb, path, body string) Answer {
	var reader io.Reader
	if body != "" {
		reader = strings.NewReader(body)
	}
	request, recorder := httptest.NewRequest(verb, path, reader), httptest.NewRecorder()
	request.Host, request.Header = c.host, c.header
	c.handler.ServeHTTP(recorder, request)
	value, _ := jsontree.Parse(recorder.Body.Bytes())
	return Answer{value, recorder.Code, recorder.Header(), recorder.Body.String(), c.t, verb + " " + path}
}

// Do sends a request that must succeed.
func (c Client) Do(verb, path, body string) Answer {
	c.t.Helper()
	answer := c.Try(verb, path, body)
	if answer.Status >= http.StatusBadRequest {
		c.t.Fatalf("%s: status %d: %s", answer.request, answer.Status, answer.Body)
	}
	return answer
}

// Get reads a path, which must succeed.
func (c Client) Get(path string) Answer {
	c.t.Helper()
	return c.Do(http.MethodGet, path, "")
}

// Want maps JSON paths to their values as JSON; "" wants the field absent.
type Want map[string]string

// Check compares fields of a value with what is wanted.
func (w Want) Check(t testing.TB, what string, value jsontree.Value) {
	t.Helper()
	for path, literal := range w {
		var wanted jsontree.Value
		if literal != "" {
			wanted = jsontree.MustParse(literal)
		}
		if got := value.At(path); !got.Equal(wanted) {
			t.Errorf("%s: %s is %s, want %s", what, path, got, wanted)
		}
	}
}

// Has checks fields of the answer.
func (a Answer) Has(want Want) Answer {
	a.t.Helper()
	want.Check(a.t, a.request, a.Value)
	return a
}

// Refused checks that the answer is an error with a status and a part of a message.
func (a Answer) Refused(status int, message string) Answer {
	a.t.Helper()
	if got := a.At("error.message").Text; a.Status != status || !strings.Contains(got, message) {
		a.t.Errorf("%s: status %d, %q; want %d, %q", a.request, a.Status, got, status, message)
	}
	return a
}
