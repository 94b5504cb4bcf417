package paste

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// member finds a field under either of its names.
func member(object jsontree.Value, name string) jsontree.Value {
	if value := object.Get(name); value.Exists() {
		return value
	}
	return object.Get(schema.SnakeCase(name))
}

// recognise takes what a document holds, at any depth, and reports whether it held anything.
func (s *scanner) recognise(doc document) (found bool) {
	switch value := doc.value; value.Kind {
	case jsontree.String:
		return s.embeddedText(doc)
	case jsontree.Array:
		for i, item := range value.Items {
			found = s.recognise(doc.part(item, i == len(value.Items)-1)) || found
		}
	case jsontree.Object:
		if len(value.Members) == 0 {
			return false
		}
		if s.auditEntry(doc) || s.requestObject(doc) || s.errorObject(doc) || s.awaitedBody(doc) || s.bareMessage(doc) {
			return true
		}
		if isForeign(value) {
			return false
		}
		if isConfiguration(value) {
			s.hasConfiguration = true
			return false
		}
		for i, m := range value.Members {
			found = s.recognise(doc.part(m.Value, i == len(value.Members)-1)) || found
		}
	}
	return found
}

// isForeign spots Kubernetes manifests, whose specs may resemble our messages and are not.
func isForeign(value jsontree.Value) bool {
	return value.Get("apiVersion").Exists() && value.Get("kind").Exists()
}

// embeddedText scans a string that may be a paste itself, such as the body of an issue exported as JSON.
func (s *scanner) embeddedText(doc document) bool {
	text := doc.value.Text
	if s.depth >= maxEmbedding || !strings.ContainsAny(text, "{\n") && !strings.Contains(text, "map[") || !isOnTopic(text) {
		return false
	}
	before := s.seen
	s.scan(stringWindow(text, doc.line), s.depth+1)
	return s.seen > before
}

func isOnTopic(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"cluster", "config", dataproc}, func(word string) bool { return strings.Contains(text, word) })
}

func (s *scanner) bareMessage(doc document) bool {
	sh, found := s.classify(doc.value)
	if typeName, isRequest := strings.CutSuffix(doc.value.Get("@type").Text, "Request"); isRequest {
		sh = shape{api: apiOf(typeName), rpc: typeName[strings.LastIndexByte(typeName, '.')+1:]}
		found = s.requestType(sh.api, sh.rpc) != nil
	}
	switch {
	case !found:
		return false
	case doc.damage != nil:
		s.damaged(doc)
	default:
		s.addBare(sh, doc)
	}
	return true
}

// apiOf returns the API of a proto name; "" if it is neither of ours.
func apiOf(protoName string) string {
	for _, api := range []string{dataproc, container} {
		if strings.Contains(protoName, "."+api+".") {
			return api
		}
	}
	return ""
}
