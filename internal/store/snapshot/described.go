package snapshot

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/yamltree"
)

// readDescribed reads what gcloud's describe and list commands print.
func readDescribed(text []byte) ([]jsontree.Value, error) {
	if first := bytes.TrimSpace(text)[0]; first == '{' || first == '[' {
		value, err := jsontree.Parse(text)
		if syntax, ok := errors.AsType[*jsontree.SyntaxError](err); ok {
			return nil, fmt.Errorf("it is not valid JSON at line %d: %s", lineAt(text, syntax.Offset), syntax.Problem)
		}
		return resourcesIn(value), nil
	}
	documents, err := yamltree.Parse(string(text))
	if err != nil {
		return nil, fmt.Errorf("it is neither JSON nor YAML: %w", err)
	}
	if len(documents) == 0 {
		return nil, errors.New("it holds no YAML document")
	}
	var resources []jsontree.Value
	for _, document := range documents {
		resources = append(resources, resourcesIn(document.Value)...)
	}
	return resources, nil
}

// resourcesIn unwraps a list, and the answer of a list call.
func resourcesIn(value jsontree.Value) []jsontree.Value {
	if page := value.Without("nextPageToken"); len(page.Members) == 1 && page.Members[0].Value.Kind == jsontree.Array {
		value = page.Members[0].Value
	}
	if value.Kind == jsontree.Array {
		return value.Items
	}
	return []jsontree.Value{value}
}
