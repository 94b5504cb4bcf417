package replay

import (
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// object returns an object with one string at a path.
func object(path, text string) jsontree.Value {
	return put(jsontree.Record(), path, jsontree.Text(text))
}

func put(into jsontree.Value, path string, value jsontree.Value) jsontree.Value {
	if !value.Exists() {
		return into
	}
	return into.Put(jsontree.ParsePath(path), value)
}

// without returns a value less what stands at some paths.
func without(value jsontree.Value, paths ...string) jsontree.Value {
	for _, path := range paths {
		if value.At(path).Exists() {
			value = value.Put(jsontree.ParsePath(path), jsontree.Value{})
		}
	}
	return value
}

func optional(text string) jsontree.Value {
	if text == "" {
		return jsontree.Value{}
	}
	return jsontree.Text(text)
}

// byKey indexes an object, as Get searches it.
func byKey(object jsontree.Value) map[string]jsontree.Value {
	members := make(map[string]jsontree.Value, len(object.Members))
	for _, m := range object.Members {
		members[m.Key] = m.Value
	}
	return members
}
