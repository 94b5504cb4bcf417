package control

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/support/textfile"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsonstream"
)

// request is one request to a control route.
type request struct {
	*http.Request
	w         http.ResponseWriter
	projectID func(idOrNumber string) string
	project   string // the id of the one that it is confined to; "" for all
}

// emptySelector refuses what an unset variable leaves. Taken as left out, it would pick everything.
func emptySelector(name string) error {
	return apierror.Invalidf("%s is empty; only one that is left out means all", name)
}

// readQuery refuses a misspelt parameter: a reset that lost its project would empty them all.
func (r *request) readQuery(known []string) error {
	query, err := url.ParseQuery(r.URL.RawQuery)
	for name := range query {
		if name != "project" && !slices.Contains(known, name) {
			return fmt.Errorf("unknown parameter %q; this route takes %s", name, strings.Join(append([]string{"project"}, known...), ", "))
		}
	}
	for _, project := range query["project"] {
		if err := r.confine(project); err != nil {
			return err
		}
	}
	return err
}

func (r *request) confine(project string) error {
	switch id := r.projectID(project); {
	case strings.TrimSpace(id) == "":
		return emptySelector("project")
	case r.project != "" && r.project != id:
		return fmt.Errorf("the request names two projects, %q and %q", r.project, id)
	default:
		r.project = id
		return nil
	}
}

// selectors are the fields of a body that pick everything when they are left out.
type selectors struct{ Project, API, Method, Resource json.RawMessage }

// readBody reads a JSON body, and confines the request to any project in it.
// An unknown field is an error, since a misspelt one would silently do nothing.
func readBody[T any](r *request) (value T, err error) {
	text, err := io.ReadAll(textfile.Decode(http.MaxBytesReader(r.w, r.Body, rest.MaxBody)))
	if err == nil && len(bytes.TrimSpace(text)) > 0 {
		if err = decodeStrictly(text, &value); err == nil {
			return value, r.readSelectors(text)
		}
	}
	if err != nil {
		err = fmt.Errorf("reading the body: %w", err)
	}
	return value, err
}

func decodeStrictly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more after the first JSON value")
	}
	return nil
}

func (r *request) readSelectors(text []byte) error {
	var given selectors
	if err := json.Unmarshal(text, &given); err != nil {
		return err
	}
	for _, selector := range []struct {
		name string
		raw  json.RawMessage
	}{{"project", given.Project}, {"api", given.API}, {"method", given.Method}, {"resource", given.Resource}} {
		var value string
		switch {
		case selector.raw == nil:
		case json.Unmarshal(selector.raw, &value) != nil || strings.TrimSpace(value) == "":
			return emptySelector(selector.name)
		case selector.name == "project":
			if err := r.confine(value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *request) parameter(name string) string { return r.URL.Query().Get(name) }

func (r *request) isOn(name string) bool { return r.parameter(name) == "true" }

func oneOf[T ~string](r *request, name string, allowed []T) (T, error) {
	value := T(r.parameter(name))
	if value != "" && !slices.Contains(allowed, value) {
		return "", fmt.Errorf("%s must be one of %v, not %q", name, allowed, value)
	}
	return value, nil
}

func (r *request) count(name string) (int, error) {
	text := r.parameter(name)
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

// stream answers with JSON that is sent as it is made.
func (r *request) stream(write func(*jsonstream.Writer)) {
	r.w.Header().Set("Content-Type", jsonType)
	out := jsonstream.Indented(r.w)
	write(out)
	_ = out.Finish() // a client that left needs no answer
}

const jsonType = "application/json; charset=UTF-8"
