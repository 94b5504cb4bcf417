package storage

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/fakes/internal/plain"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

func getObject(tx *state.Tx, key string, metadata plain.Doc, r *api.Request) (api.Response, error) {
	if r.Query.Get("alt") != "media" {
		return api.Response{JSON: metadata}, nil
	}
	content, _ := contents.Get(tx, key)
	response := api.Response{Media: content, Header: http.Header{
		"Content-Type": {metadata.Get("contentType").Text}, "X-Goog-Generation": {metadata.Get("generation").Text},
		"X-Goog-Hash": {"crc32c=" + metadata.Get("crc32c").Text, "md5=" + metadata.Get("md5Hash").Text},
	}}
	span, partial := strings.CutPrefix(r.Header.Get("Range"), "bytes=")
	if !partial || content.Len() == 0 {
		return response, nil
	}
	first, last, ok := byteRange(span, content.Len())
	if !ok {
		return response, &apierror.Error{
			Code: codes.OutOfRange, HTTPStatus: http.StatusRequestedRangeNotSatisfiable,
			Reason: "requestedRangeNotSatisfiable", Message: "The requested range cannot be satisfied.",
		}
	}
	response.Status, response.Media = http.StatusPartialContent, content.Slice(first, last+1)
	response.Header.Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", first, last, content.Len()))
	return response, nil
}

func byteRange(span string, size int) (first, last int, ok bool) {
	from, to, _ := strings.Cut(span, "-")
	first, badFirst := strconv.Atoi(from)
	last, badLast := strconv.Atoi(to)
	switch {
	case from == "":
		first, last, badFirst = max(0, size-last), size-1, badLast
	case to == "":
		last, badLast = size-1, nil
	}
	last = min(last, size-1)
	return first, last, badFirst == nil && badLast == nil && 0 <= first && first <= last
}
