package rest

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/emulator/emulator/internal/wire/apierror"
)

// MaxBody is the largest body that is read, before or after gzip; uploads to
// Storage may be as large as MaxUpload.
const (
	MaxBody   = 10 << 20
	MaxUpload = 128 << 20
)

// read parses the query and returns the body.
func (x *exchange) read() (body []byte, err error) {
	if err := x.readQuery(x.r.URL.RawQuery); err != nil {
		return nil, err
	}
	if body, err = x.readBody(); err != nil {
		x.bodyLeft = true
		return nil, err
	}
	// Google's Python clients send a GET with a long URL as a POST of its query.
	if x.call.Verb == http.MethodGet && strings.HasPrefix(x.r.Header.Get("Content-Type"), "application/x-www-form-urlencoded") {
		return nil, x.readQuery(x.r.URL.RawQuery + "&" + string(body))
	}
	return body, nil
}

func (x *exchange) readQuery(raw string) (err error) {
	// Google takes a bare semicolon as text, as in $alt=json;enum-encoding=int.
	if x.query, err = url.ParseQuery(strings.ReplaceAll(raw, ";", "%3B")); err != nil {
		return apierror.Invalidf("The query string is malformed: %v.", err)
	}
	if whole, _ := url.QueryUnescape(raw); !utf8.ValidString(whole) || !utf8.ValidString(x.r.URL.Path) {
		return apierror.Invalidf("The URL is not UTF-8.")
	}
	if format, _, _ := strings.Cut(x.system("alt"), ";"); format == "proto" || x.system("callback") != "" {
		return apierror.Unimplemented("answers as alt=proto or in a callback")
	}
	// A bad selection must be refused before a write takes effect.
	if wanted := x.system("fields"); wanted != "" {
		x.chosen, err = parseSelection(wanted)
	}
	return err
}

func (x *exchange) readBody() (body []byte, err error) {
	if x.r.Body == nil || x.r.Body == http.NoBody {
		return nil, nil
	}
	limit := int64(MaxBody)
	if x.isUpload() {
		limit = MaxUpload
	}
	if x.r.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	source := http.MaxBytesReader(nil, x.r.Body, limit)
	if strings.EqualFold(x.r.Header.Get("Content-Encoding"), "gzip") {
		unzipped, err := gzip.NewReader(source)
		if err != nil {
			return nil, apierror.Invalidf("The body is not the gzip that Content-Encoding announces: %v.", err)
		}
		source = http.MaxBytesReader(nil, unzipped, limit)
	}
	x.meter = x.Budget.Meter(x.sender(), source)
	body, err = io.ReadAll(x.meter)
	if _, past := errors.AsType[*http.MaxBytesError](err); past {
		return nil, tooLarge(limit)
	}
	if refusal, refused := errors.AsType[*apierror.Error](err); refused {
		return nil, refusal
	}
	if err != nil {
		return nil, apierror.Invalidf("The body could not be read: %v.", err)
	}
	x.call.Size = len(body)
	return body, nil
}

func (x *exchange) isUpload() bool {
	return x.route != nil && strings.Contains(x.route.Path, "/upload/")
}

func tooLarge(limit int64) error {
	return apierror.Invalidf("Request payload size exceeds the limit: %d bytes.", limit)
}

// system returns a parameter that every Google API takes, with or without its $.
func (x *exchange) system(name string) string {
	if values := x.query[name]; len(values) > 0 {
		return values[0]
	}
	return x.query.Get("$" + name)
}

var systemParameters = map[string]bool{
	"alt": true, "prettyPrint": true, "pp": true, "fields": true, "callback": true, "key": true,
	"access_token": true, "oauth_token": true, "bearer_token": true, "quotaUser": true, "userIp": true,
	"uploadType": true, "upload_protocol": true, "trace": true, "strict": true,
}

func isSystemParameter(name string) bool {
	return systemParameters[name] || strings.HasPrefix(name, "$")
}
