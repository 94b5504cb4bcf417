// Package kubeapi is the little of a Kubernetes client that the emulator needs. The official one is kept out of its binary.
package kubeapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// Client calls one API server.
type Client struct {
	URL, Token string
	Transport  http.RoundTripper
}

// Error is a refusal of the API server's.
type Error struct {
	Code    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s (%d)", e.Message, e.Code) }

// ignoreStale drops the error of a write to an object that has changed or gone, of which a watch will tell.
func ignoreStale(err error) error {
	if refusal, is := errors.AsType[*Error](err); is && (refusal.Code == http.StatusNotFound || refusal.Code == http.StatusConflict) {
		return nil
	}
	return err
}

func (c Client) open(ctx context.Context, method, path, contentType string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + c.Token}, "Content-Type": {contentType}, "User-Agent": {"emulator"}}
	response, err := c.Transport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer func() { _ = response.Body.Close() }()
	refusal := &Error{}
	_ = json.NewDecoder(response.Body).Decode(refusal) // a health check's answer is plain text
	refusal.Code, refusal.Message = response.StatusCode, strings.TrimSpace(method+" "+path+": "+refusal.Message)
	return nil, refusal
}

func send[T any](ctx context.Context, c Client, method, path, contentType string, object T) error {
	text, err := json.Marshal(object)
	if err != nil {
		return err
	}
	body, err := c.open(ctx, method, path, contentType, text)
	if err != nil {
		return err
	}
	_, _ = io.Copy(io.Discard, body) // the write is done
	return body.Close()
}

// Has reports whether a path answers a read.
func (c Client) Has(ctx context.Context, path string) bool {
	body, err := c.open(ctx, http.MethodGet, path, "", nil)
	return err == nil && body.Close() == nil
}

// Get reads an object or a list.
func Get[T any](ctx context.Context, c Client, path string) (object T, err error) {
	body, err := c.open(ctx, http.MethodGet, path, "", nil)
	if err != nil {
		return object, err
	}
	defer func() { _ = body.Close() }()
	err = json.NewDecoder(body).Decode(&object)
	return object, err
}

// Apply creates an object, or sets the fields that it has and removes those that the last Apply had besides.
func Apply[T any](ctx context.Context, c Client, path string, object T) error {
	return send(ctx, c, http.MethodPatch, path+"?fieldManager=gke&force=true", "application/apply-patch+yaml", object)
}

// SetStatus merges a status into an object, unless that has changed since it was read.
func SetStatus[T any](ctx context.Context, c Client, path string, read Meta, status T) error {
	return ignoreStale(send(ctx, c, http.MethodPatch, path+"/status", "application/strategic-merge-patch+json", struct {
		Metadata Meta `json:"metadata"`
		Status   T    `json:"status"`
	}{Meta{ResourceVersion: read.ResourceVersion}, status}))
}

// Append adds an item to the list at a JSON pointer within an object, unless that has changed since it was read.
func Append[T any](ctx context.Context, c Client, path string, read Meta, pointer string, item T) error {
	value, err := json.Marshal(item)
	if err != nil {
		return err
	}
	return ignoreStale(send(ctx, c, http.MethodPatch, path, "application/json-patch+json", json.RawMessage(fmt.Sprintf(
		`[{"op": "replace", "path": "/metadata/resourceVersion", "value": %q}, {"op": "add", "path": %q, "value": %s}]`,
		read.ResourceVersion, pointer+"/-", value))))
}

// Delete removes an object at once. With a uid, it leaves a later one of the same name alone.
func (c Client) Delete(ctx context.Context, path, uid string) error {
	return ignoreStale(send(ctx, c, http.MethodDelete, path, "application/json", struct {
		GracePeriodSeconds int  `json:"gracePeriodSeconds"`
		Preconditions      Meta `json:"preconditions"`
	}{0, Meta{UID: uid}}))
}

// Meta is an object's metadata.
type Meta struct {
	Name              string            `json:"name,omitempty"`
	Namespace         string            `json:"namespace,omitempty"`
	UID               string            `json:"uid,omitempty"`
	ResourceVersion   string            `json:"resourceVersion,omitempty"`
	DeletionTimestamp string            `json:"deletionTimestamp,omitempty"`
	Labels            map[string]string `json:"labels,omitempty"`
	Annotations       map[string]string `json:"annotations,omitempty"`
	OwnerReferences   []struct {
		Kind string `json:"kind"`
	} `json:"ownerReferences,omitempty"`
}

// Path returns where a namespaced object is, given its API's path and its resource.
func (m Meta) Path(api, resource string) string {
	return api + "/namespaces/" + m.Namespace + "/" + resource + "/" + m.Name
}
