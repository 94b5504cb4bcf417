package rest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// decode gathers the request from the body, the query and the path. Later parts
// win, so the path does.
func (x *exchange) decode(dialect restjson.Dialect, body []byte) ([]byte, error) {
	typ, sent := x.route.request(), jsontree.Record()
	if x.route.Body != "" {
		parsed, err := restjson.ParseBody(body)
		if err != nil {
			return nil, err
		}
		if sent = parsed; x.route.Body != "*" && parsed.Kind == jsontree.Object {
			sent = jsontree.Record(jsontree.Member{Key: x.route.Body, Value: parsed})
		}
	}
	sent, err := x.withQuery(typ, sent)
	if err != nil {
		return nil, err
	}
	x.call.Sent = sent
	wire, err := dialect.Wire(typ, sent)
	if err = cmp.Or(err, restjson.CheckValues(typ, wire)); err != nil {
		return nil, err
	}
	fromPath := jsontree.Record()
	for name, value := range x.params {
		if field.Lookup(typ, name) != nil {
			fromPath = fromPath.Put(jsontree.ParsePath(name), jsontree.Text(value))
		}
	}
	more, err := dialect.Wire(typ, fromPath)
	return append(wire, more...), err
}

func (x *exchange) withQuery(typ *schema.Message, sent jsontree.Value) (jsontree.Value, error) {
	for _, name := range slices.Sorted(maps.Keys(x.query)) {
		if isSystemParameter(name) || sent.Kind != jsontree.Object {
			continue
		}
		switch f, values := field.Lookup(typ, name), x.query[name]; {
		case f == nil && x.Lenient:
		case f == nil:
			return sent, restjson.UnknownParameter(name)
		case f.List:
			sent = sent.Put(jsontree.ParsePath(name), jsontree.Texts(values...))
		case f.Message() != nil && f.Message().Name == "google.protobuf.FieldMask":
			sent = sent.Put(jsontree.ParsePath(name), jsontree.Text(strings.Join(values, ",")))
		case values[0] != "":
			sent = sent.Put(jsontree.ParsePath(name), jsontree.Text(values[0]))
		}
	}
	return sent, nil
}
