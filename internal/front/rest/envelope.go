package rest

import (
	"cmp"
	"net/http"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// reasons are the old-style names of codes. The Terraform provider decides by
// them whether to retry.
var reasons = map[codes.Code]string{
	codes.InvalidArgument: "badRequest", codes.OutOfRange: "badRequest", codes.FailedPrecondition: "failedPrecondition",
	codes.NotFound: "notFound", codes.AlreadyExists: "alreadyExists", codes.Aborted: "aborted",
	codes.PermissionDenied: "forbidden", codes.Unauthenticated: "unauthorized",
	codes.ResourceExhausted: "rateLimitExceeded", codes.Unimplemented: "notImplemented",
}

// Envelope returns a refusal as the JSON of Google's errors.
func Envelope(refusal *apierror.Error, legacy bool) []byte {
	message := jsontree.Text(refusal.Message)
	item := jsontree.Record().With("message", message)
	reason := cmp.Or(refusal.Reason, reasons[refusal.Code], "backendError")
	if reason != "invalid" || legacy {
		item = item.With("domain", jsontree.Text("global"))
	}
	body := jsontree.Record().
		With("code", jsontree.Int(int64(refusal.Status()))).
		With("message", message).
		With("errors", jsontree.List(item.With("reason", jsontree.Text(reason))))
	if !legacy {
		body = body.With("status", jsontree.Text(code.Code(refusal.Code).String()))
	}
	var details []jsontree.Value
	for _, detail := range refusal.Details {
		details = append(details, restjson.Dialect{}.Tree(schema.Pack(detail)))
	}
	if details != nil {
		body = body.With("details", jsontree.List(details...))
	}
	return jsontree.Record().With("error", body).Append(nil)
}

// WriteError answers with an error, for the routes that are no API's.
func WriteError(w http.ResponseWriter, err error) {
	refusal := apierror.From(err)
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	w.WriteHeader(refusal.Status())
	_, _ = w.Write(append(Envelope(refusal, false), '\n'))
}
