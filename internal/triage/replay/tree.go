package replay

import (
	"slices"
	"strings"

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

// walk visits two values side by side, and then, if visit says so, each member and item that either has.
func walk(path jsontree.Path, a, b jsontree.Value, visit func(path jsontree.Path, a, b jsontree.Value) (goesIn bool)) {
	if !visit(path, a, b) {
		return
	}
	inA, inB, visited := byKey(a), byKey(b), map[string]bool{}
	for _, m := range slices.Concat(a.Members, b.Members) {
		if !visited[m.Key] {
			visited[m.Key] = true
			walk(path.Then(jsontree.Step{Key: m.Key, Quoted: strings.ContainsAny(m.Key, ".:/")}), inA[m.Key], inB[m.Key], visit)
		}
	}
	for i := range max(len(a.Items), len(b.Items)) {
		item := jsontree.Path{{Index: i, IsItem: true}}
		walk(path.Then(item[0]), a.Follow(item), b.Follow(item), visit)
	}
}

// byKey indexes an object, as Get searches it.
func byKey(object jsontree.Value) map[string]jsontree.Value {
	members := make(map[string]jsontree.Value, len(object.Members))
	for _, m := range object.Members {
		members[m.Key] = m.Value
	}
	return members
}
