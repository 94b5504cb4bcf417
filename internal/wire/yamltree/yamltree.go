// Package yamltree reads YAML into JSON trees.
package yamltree

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Document is one document of a stream, and the line where it starts.
type Document struct {
	Line  int
	Value jsontree.Value
}

// Parse reads every document. Scalars keep their spelling, so that a version
// such as 2.10 stays what it was. Aliases, which gcloud never prints, are refused.
func Parse(text string) ([]Document, error) {
	var documents []Document
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		for _, root := range node.Content {
			value, err := convert(root, 0)
			if err != nil {
				return documents, err
			}
			if value.Exists() {
				documents = append(documents, Document{root.Line, value})
			}
		}
	}
}

func convert(node *yaml.Node, depth int) (jsontree.Value, error) {
	switch {
	case node.Kind == yaml.AliasNode:
		return jsontree.Value{}, fmt.Errorf("yaml: line %d: aliases are not read; write the value out", node.Line)
	case node.Kind == yaml.ScalarNode:
		return scalar(node), nil
	case depth >= jsontree.MaxDepth:
		return jsontree.Value{}, fmt.Errorf("yaml: line %d: nested deeper than %d", node.Line, jsontree.MaxDepth)
	}
	var children []jsontree.Value
	for _, child := range node.Content {
		value, err := convert(child, depth+1)
		if err != nil {
			return value, err
		}
		children = append(children, value)
	}
	if node.Kind == yaml.SequenceNode {
		return jsontree.List(children...), nil
	}
	object, lines := jsontree.Record(), map[string]int{}
	for i := 0; i+1 < len(children); i += 2 {
		key := node.Content[i]
		if key.Kind != yaml.ScalarNode {
			return object, fmt.Errorf("yaml: line %d: a key must be text", key.Line)
		}
		if first, repeated := lines[key.Value]; repeated {
			return object, fmt.Errorf("yaml: line %d: the key %q is already at line %d; put --- between documents",
				key.Line, key.Value, first)
		}
		lines[key.Value] = key.Line
		object.Members = append(object.Members, jsontree.Member{Key: key.Value, Value: children[i+1]})
	}
	return object, nil
}

func scalar(node *yaml.Node) jsontree.Value {
	switch node.ShortTag() {
	case "!!null":
		return jsontree.Value{Kind: jsontree.Null}
	case "!!bool":
		return jsontree.Flag(strings.EqualFold(node.Value, "true"))
	case "!!int", "!!float":
		if number, err := jsontree.Parse([]byte(node.Value)); err == nil && number.Kind == jsontree.Number {
			return number
		}
	}
	return jsontree.Text(node.Value)
}
