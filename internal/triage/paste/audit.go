package paste

import (
	"cmp"
	"strings"

	"google.golang.org/grpc/codes"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// auditEntry takes an entry of Cloud Audit Logs, or its protoPayload alone.
func (s *scanner) auditEntry(doc document) bool {
	payload := doc.value
	if inner := member(payload, "protoPayload"); inner.Exists() {
		payload = inner
	}
	method := member(payload, "methodName").Text
	if method == "" || !payload.Get("request").Exists() && !member(payload, "serviceName").Exists() {
		return false
	}
	parts := strings.Split(method, ".")
	api, rpc := apiOf(method), parts[len(parts)-1]
	request := payload.Get("request")
	isClosing := doc.value.At("operation.last").True() && !doc.value.At("operation.first").True()
	switch {
	case s.requestType(api, rpc) == nil || len(parts) < 3:
		s.noteOther(cmp.Or(member(payload, "serviceName").Text, method))
	case doc.damage != nil:
		s.damaged(doc)
	case request.Exists() || !isClosing && !takesBody(rpc):
		body := doc
		if body.value = request; !request.Exists() {
			body.value = jsontree.Record()
		}
		b := &bare{shape: shape{api: api, rpc: rpc}, document: body, version: parts[len(parts)-3], isAudit: true}
		b.resource = names.Relative(member(payload, "resourceName").Text)
		b.time = parseTime(cmp.Or(doc.value.Get("timestamp").Text, payload.At("requestMetadata.requestAttributes.time").Text))
		if code := payload.At("status.code").Int64(); code != 0 {
			status := apierror.Newf(codes.Code(code), "").Status()
			b.answer = &Answer{Line: doc.line, Status: status, Message: payload.At("status.message").Text}
		}
		s.keep(entry{bare: b}, body)
	default:
		s.closingEntries++
	}
	return true
}
