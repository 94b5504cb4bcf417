package rest

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

func (x *exchange) writeResponse(response api.Response) {
	maps.Copy(x.w.Header(), response.Header)
	if response.JSON.Exists() {
		x.send(cmp.Or(response.Status, http.StatusOK), x.shape(response.JSON.Append(nil)))
		return
	}
	// Uploaded media must never run as a page of the emulator's origin.
	x.w.Header().Set("Content-Security-Policy", "sandbox")
	x.w.Header().Set("X-Content-Type-Options", "nosniff")
	x.w.Header().Set("Content-Length", strconv.Itoa(len(response.Media)))
	x.w.WriteHeader(cmp.Or(response.Status, http.StatusOK))
	_, _ = x.w.Write(response.Media) // a client that left needs no answer
}

func (x *exchange) writeError(refusal *apierror.Error) {
	x.send(refusal.Status(), x.indent(Envelope(refusal, x.api != nil && x.api.LegacyErrors)))
}

// writeErrorAndDrain answers at once and reads on for a moment. Python's clients send a
// whole body before they read, and would see a reset connection in place of the refusal.
func (x *exchange) writeErrorAndDrain(refusal *apierror.Error) {
	control := http.NewResponseController(x.w)
	isConnection := control.EnableFullDuplex() == nil
	x.w.Header().Set("Connection", "close")
	x.writeError(refusal)
	if isConnection && control.Flush() == nil && control.SetReadDeadline(time.Now().Add(5*time.Second)) == nil {
		_, _ = io.Copy(io.Discard, x.r.Body)
	}
}

// shape lays an answer out as the query asks.
func (x *exchange) shape(compact []byte) []byte {
	if x.chosen != nil {
		compact = x.chosen.apply(jsontree.MustParse(string(compact))).Append(nil)
	}
	return x.indent(compact)
}

func (x *exchange) indent(compact []byte) []byte {
	if pretty := cmp.Or(x.system("prettyPrint"), x.system("pp")); pretty == "false" || pretty == "0" {
		return compact
	}
	var indented bytes.Buffer
	if json.Indent(&indented, compact, "", "  ") != nil {
		return compact
	}
	return append(indented.Bytes(), '\n')
}

func (x *exchange) send(status int, body []byte) {
	header := x.w.Header()
	header["Content-Type"] = []string{"application/json; charset=UTF-8"}
	// Google compresses only for clients that also say so in their user agent.
	if strings.Contains(x.r.UserAgent(), "gzip") && strings.Contains(x.r.Header.Get("Accept-Encoding"), "gzip") {
		header["Content-Encoding"], body = []string{"gzip"}, zipped(body)
	}
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	x.w.WriteHeader(status)
	_, _ = x.w.Write(body) // a client that left needs no answer
}

// zippers are reused, since each takes a megabyte to set up.
var zippers sync.Pool

func zipped(body []byte) []byte {
	var compressed bytes.Buffer
	zipper, reused := zippers.Get().(*gzip.Writer)
	if !reused {
		zipper, _ = gzip.NewWriterLevel(nil, gzip.BestSpeed)
	}
	defer zippers.Put(zipper)
	zipper.Reset(&compressed)
	_, _ = zipper.Write(body) // a buffer cannot fail
	_ = zipper.Close()
	return compressed.Bytes()
}
