package restjson

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// The ids of the rules that this package cites. Package validation describes them.
const (
	InvalidJSONRule  = "wire.invalid-json"
	UnknownFieldRule = "wire.unknown-field"
	InvalidValueRule = "wire.invalid-value"
)

// ParseBody reads a request's body. An empty one is an empty object.
func ParseBody(body []byte) (jsontree.Value, error) {
	value, err := jsontree.ParseRequest(body)
	syntax, failed := errors.AsType[*jsontree.SyntaxError](err)
	if !failed {
		return value, nil
	}
	if len(bytes.TrimSpace(body)) == 0 {
		return jsontree.Record(), nil
	}
	const context = 20
	start, end := max(0, syntax.Offset-context), min(len(body), syntax.Offset+context)
	excerpt := fmt.Sprintf("%s\n%*s", strings.ToValidUTF8(string(body[start:end]), "?"), syntax.Offset-start+1, "^")
	return value, apierror.Invalidf(
		"Invalid JSON payload received. %s\n%s", syntax.Problem, excerpt).WithReason("parseError").By(InvalidJSONRule)
}

// CheckValues refuses a request whose wire form would decode to too many values.
func CheckValues(typ *schema.Message, wire []byte) error {
	if len(wire) > jsontree.MaxValues && typ.CountValues(wire, jsontree.MaxValues) > jsontree.MaxValues {
		return apierror.Invalidf("The emulator takes at most %d values in one request.", jsontree.MaxValues)
	}
	return nil
}

// UnknownParameter returns the refusal of a query parameter that names no field.
func UnknownParameter(name string) error {
	return apierror.Invalidf(
		"Invalid JSON payload received. Unknown name %q: Cannot bind query parameter. Field '%s' could not be found in request message.",
		name, name).WithReason("invalid").By(UnknownFieldRule)
}
