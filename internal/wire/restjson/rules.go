package restjson

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

var (
	invalidPayload = rule.Info{
		ID:       "wire.invalid-json",
		Does:     "Refuses a body that is not a JSON object, quoting the place where reading stopped.",
		Advice:   "Send one complete JSON object in UTF-8.",
		Evidence: rule.Inferred("the wording is that of the JSON parser in front of Google's APIs, not seen from these two"),
	}
	unknownField = rule.Info{
		ID:       "wire.unknown-field",
		Does:     "Refuses a field or query parameter that this version of the API does not have.",
		Advice:   "Check the spelling and the API version; --lenient passes over fields newer than the emulator.",
		Evidence: rule.Inferred("the wording is common to Google's REST APIs"),
	}
	invalidValue = rule.Info{
		ID:       "wire.invalid-value",
		Does:     "Refuses a value of the wrong JSON type, and an enum value that it does not know.",
		Advice:   "Send the type that the API's reference gives for the field.",
		Evidence: rule.Reported("kubeflow/pipelines#6612"),
	}
)

// Rules describes the refusals that this package makes.
func Rules() []rule.Info { return []rule.Info{invalidPayload, unknownField, invalidValue} }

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
	return value, invalidPayload.Refuse(apierror.Invalidf(
		"Invalid JSON payload received. %s\n%s", syntax.Problem, excerpt).WithReason("parseError"))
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
	return unknownField.Refuse(apierror.Invalidf(
		"Invalid JSON payload received. Unknown name %q: Cannot bind query parameter. Field '%s' could not be found in request message.",
		name, name).WithReason("invalid"))
}
