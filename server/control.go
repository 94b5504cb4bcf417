package server

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/support/textfile"
	"github.com/emulator/emulator/internal/wire/apierror"
)

//go:embed inspector
var inspectorFiles embed.FS

// controlRoute answers with a value to print as JSON, or writes the answer itself and returns nil.
type controlRoute func(w http.ResponseWriter, r *http.Request, project string) (any, error)

func (s *Server) newControl() http.Handler {
	mux := http.NewServeMux()
	for pattern, route := range s.controlRoutes() {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			var answer any
			err := checkParameters(r, routeParameters[pattern])
			if err == nil {
				answer, err = route(w, r, r.URL.Query().Get("project"))
			}
			if _, shaped := errors.AsType[*apierror.Error](err); err != nil && !shaped {
				err = apierror.Invalidf("%s", err.Error())
			}
			if err != nil {
				writeError(w, err)
			} else if answer != nil {
				w.Header().Set("Content-Type", "application/json; charset=UTF-8")
				encoder := json.NewEncoder(w)
				encoder.SetIndent("", "  ")
				_ = encoder.Encode(answer) // a client that left needs no answer
			}
		})
	}
	page, _ := fs.Sub(inspectorFiles, "inspector")
	for _, pattern := range []string{"GET /{$}", "GET /inspector.js", "GET /inspector.css", "GET /icon.svg"} {
		mux.Handle(pattern, http.FileServerFS(page))
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		writeError(w, apierror.NotFoundf("There is no control route %s %s. Under %s there are: %s.",
			r.Method, r.URL.EscapedPath(), controlPrefix, strings.Join(slices.Sorted(maps.Keys(s.controlRoutes())), ", ")))
	})
	outer := http.NewServeMux()
	outer.Handle(controlPrefix+"/", http.StripPrefix(controlPrefix, mux))
	return s.guardHost(outer)
}

// checkParameters refuses a misspelt parameter: a reset that lost its project would empty them all.
func checkParameters(r *http.Request, known []string) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	for name := range query {
		if name != "project" && !slices.Contains(known, name) {
			return fmt.Errorf("unknown parameter %q; this route takes %s", name, strings.Join(append([]string{"project"}, known...), ", "))
		}
	}
	return err
}

// readJSON reads a control request's body. An unknown field is an error, since
// a misspelt one would silently do nothing.
func readJSON[T any](w http.ResponseWriter, r *http.Request) (value T, err error) {
	decoder := json.NewDecoder(textfile.Decode(http.MaxBytesReader(w, r.Body, rest.MaxBody)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&value); err != nil && !errors.Is(err, io.EOF) {
		return value, fmt.Errorf("reading the body: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return value, errors.New("reading the body: there is more after the first JSON value")
	}
	return value, nil
}

func countParameter(r *http.Request, name string) (int, error) {
	text := r.URL.Query().Get(name)
	n, err := strconv.Atoi(text)
	if text != "" && (err != nil || n < 0) {
		return 0, fmt.Errorf("%s must be a count, not %q", name, text)
	}
	return n, nil
}

func durationField(name, text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if text != "" && (err != nil || d < 0) {
		return 0, fmt.Errorf("%s must be a duration such as 10m, not %q", name, text)
	}
	return d, nil
}
