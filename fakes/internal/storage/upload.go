package storage

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strconv"
	"strings"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// maxObject bounds a resumable upload, as the front end bounds a single request.
const maxObject = 128 << 20

// upload is a resumable upload that has not ended.
type upload struct {
	Metadata plain.Doc `json:"metadata"`
	Content  []byte    `json:"content"`
}

var uploads = state.Records[upload]("storage.upload")

func uploadEndpoints() []api.Endpoint {
	var endpoints []api.Endpoint
	for _, prefix := range []string{"/upload", "/resumable/upload"} {
		for _, verb := range []string{"POST", "PUT"} {
			endpoints = append(endpoints, inBucket(verb, prefix+root+"b/{bucket}/o", receive))
		}
	}
	return endpoints
}

func receive(tx *state.Tx, b bucket, r *api.Request) (api.Response, error) {
	if id := r.Query.Get("upload_id"); id != "" {
		return resume(tx, b, id, r)
	}
	metadata, content, err := readUpload(r)
	if err != nil {
		return api.Response{}, err
	}
	name := cmp.Or(r.Query.Get("name"), metadata.Get("name").Text)
	if name == "" {
		return api.Response{}, apierror.Invalidf("Required parameter: name").WithReason("required")
	}
	old, _ := objects.Get(tx, b.key()+"/o/"+name)
	if err := checkGeneration(old, r.Query); err != nil {
		return api.Response{}, err
	}
	metadata = metadata.With("name", jsontree.Text(name))
	if r.Query.Get("uploadType") != "resumable" {
		return api.Response{JSON: putObject(tx, b, metadata, content)}, nil
	}
	id := tx.Mint().Letters("upload", 32)
	uploads.Put(tx, id, upload{Metadata: metadata})
	location := r.Origin + "/upload" + root + b.key() + "/o?uploadType=resumable&upload_id=" + id
	return api.Response{Header: http.Header{"Location": {location}}}, nil
}

func readUpload(r *api.Request) (metadata plain.Doc, content []byte, err error) {
	switch r.Query.Get("uploadType") {
	case "multipart":
		return readMultipart(r)
	case "resumable":
		metadata, err = plain.ParseObject(r.Body)
		return withType(metadata, r.Header.Get("X-Upload-Content-Type")), nil, err
	default:
		return withType(jsontree.Record(), r.Header.Get("Content-Type")), r.Body, nil
	}
}

func withType(metadata plain.Doc, contentType string) plain.Doc {
	if contentType == "" || metadata.Get("contentType").Exists() {
		return metadata
	}
	return metadata.With("contentType", jsontree.Text(contentType))
}

func readMultipart(r *api.Request) (metadata plain.Doc, content []byte, err error) {
	// gcloud puts the boundary in single quotes.
	_, parameters, _ := mime.ParseMediaType(strings.ReplaceAll(r.Header.Get("Content-Type"), "'", `"`))
	reader := multipart.NewReader(bytes.NewReader(r.Body), parameters["boundary"])
	var parts [2][]byte
	var part *multipart.Part
	for i := range parts {
		if part, err = reader.NextRawPart(); err == nil {
			parts[i], err = io.ReadAll(part)
		}
		if err != nil {
			return metadata, nil, apierror.Invalidf("A multipart upload needs a part of metadata and one of media: %v.", err)
		}
	}
	metadata, err = plain.ParseObject(parts[0])
	return withType(metadata, part.Header.Get("Content-Type")), parts[1], err
}

// resume takes one chunk, described as "bytes FIRST-LAST/TOTAL" with stars for what is unknown.
func resume(tx *state.Tx, b bucket, id string, r *api.Request) (api.Response, error) {
	u, found := uploads.Get(tx, id)
	if !found {
		return api.Response{}, apierror.NotFoundf("No such upload: %s", id)
	}
	span, total, ranged := strings.Cut(strings.TrimPrefix(r.Header.Get("Content-Range"), "bytes "), "/")
	from, _, _ := strings.Cut(span, "-")
	if first, err := strconv.Atoi(from); err == nil {
		if first < 0 || first > len(u.Content) {
			return api.Response{}, apierror.Invalidf("The chunk starts at byte %d, but %d have arrived.", first, len(u.Content))
		}
		u.Content = u.Content[:first]
	}
	if u.Content = append(u.Content, r.Body...); len(u.Content) > maxObject {
		return api.Response{}, apierror.Invalidf("The emulator takes objects of at most %d bytes.", maxObject)
	}
	if !ranged || total == strconv.Itoa(len(u.Content)) {
		uploads.Delete(tx, id)
		return api.Response{JSON: putObject(tx, b, u.Metadata, u.Content)}, nil
	}
	uploads.Put(tx, id, u)
	response := api.Response{Status: http.StatusPermanentRedirect, Header: http.Header{}}
	if len(u.Content) > 0 {
		response.Header.Set("Range", "bytes=0-"+strconv.Itoa(len(u.Content)-1))
	}
	if r.Header.Get("X-GUploader-No-308") == "yes" {
		response.Status = http.StatusOK
		response.Header.Set("X-HTTP-Status-Code-Override", "308")
	}
	return response, nil
}
