// Package jsontree holds JSON as a typed tree that keeps member order, the
// spelling of numbers, and the difference between absent, null and zero.
//
// Values are immutable by convention: every edit returns a new Value.
package jsontree

import (
	"slices"
	"strconv"
)

// Kind is the JSON type of a Value.
type Kind uint8

// The kinds. Absent is the zero Value: what a look-up of nothing returns.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// Value is one JSON value.
type Value struct {
	Kind    Kind
	Text    string // a string's content, a number's digits, "true" or "false"
	Items   []Value
	Members []Member
}

// Member is one key of an object.
type Member struct {
	Key   string
	Value Value
}

// Text returns a JSON string.
func Text(s string) Value { return Value{Kind: String, Text: s} }

// Int returns a JSON number.
func Int(n int64) Value { return Value{Kind: Number, Text: strconv.FormatInt(n, 10)} }

// Flag returns a JSON boolean.
func Flag(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// List returns a JSON array.
func List(items ...Value) Value { return Value{Kind: Array, Items: items} }

// Texts returns a JSON array of strings.
func Texts(texts ...string) Value {
	items := make([]Value, len(texts))
	for i, s := range texts {
		items[i] = Text(s)
	}
	return List(items...)
}

// Record returns a JSON object.
func Record(members ...Member) Value { return Value{Kind: Object, Members: members} }

// Exists reports whether v is neither absent nor null.
func (v Value) Exists() bool { return v.Kind > Null }

// IsZero reports whether v is absent, which makes `omitzero` leave it out.
func (v Value) IsZero() bool { return v.Kind == Absent }

// True reports whether v is the boolean true.
func (v Value) True() bool { return v.Kind == Bool && v.Text == "true" }

// Int64 reads a number, or a string that holds one; anything else is 0.
func (v Value) Int64() int64 {
	n, _ := strconv.ParseInt(v.Text, 10, 64)
	return n
}

// Strings returns the text of each item of an array.
func (v Value) Strings() []string {
	var texts []string
	for _, item := range v.Items {
		texts = append(texts, item.Text)
	}
	return texts
}

// Get returns an object's member. Of a repeated key the last one counts.
func (v Value) Get(key string) Value {
	if i := v.index(key); i >= 0 {
		return v.Members[i].Value
	}
	return Value{}
}

// With returns the object with one member set; an absent value removes it.
func (v Value) With(key string, value Value) Value {
	if value.Kind == Absent {
		return v.Without(key)
	}
	members := slices.Clone(v.Members)
	if i := v.index(key); i >= 0 {
		members[i].Value = value
		return Record(members...)
	}
	return Record(append(members, Member{key, value})...)
}

// Without returns the object less the given members.
func (v Value) Without(keys ...string) Value {
	v.Members = slices.DeleteFunc(slices.Clone(v.Members), func(m Member) bool {
		return slices.Contains(keys, m.Key)
	})
	return v
}

// Patched applies a JSON merge patch (RFC 7396): objects merge, null removes,
// and anything else replaces.
func (v Value) Patched(patch Value) Value {
	if patch.Kind != Object {
		return patch
	}
	members, places := slices.Clone(v.Members), v.places()
	for _, m := range patch.Members {
		i, found := places[m.Key]
		if !found {
			i, places[m.Key] = len(members), len(members)
			members = append(members, Member{Key: m.Key})
		}
		members[i].Value = members[i].Value.Patched(m.Value)
	}
	return Record(slices.DeleteFunc(members, func(m Member) bool {
		return !m.Value.Exists()
	})...)
}

// Equal compares two values, whatever the order of their members.
func (v Value) Equal(other Value) bool {
	if v.Kind != other.Kind || v.Text != other.Text || len(v.Members) != len(other.Members) {
		return false
	}
	var places map[string]int // of the other's members, once their order differs
	for i, m := range v.Members {
		found := other.Members[i].Key == m.Key
		if !found {
			if places == nil {
				places = other.places()
			}
			i, found = places[m.Key]
		}
		if !found || !m.Value.Equal(other.Members[i].Value) {
			return false
		}
	}
	return slices.EqualFunc(v.Items, other.Items, Value.Equal)
}

// places indexes the members, for work that would otherwise search them once each.
func (v Value) places() map[string]int {
	places := make(map[string]int, len(v.Members))
	for i, m := range v.Members {
		places[m.Key] = i
	}
	return places
}

func (v Value) index(key string) int {
	for i, m := range slices.Backward(v.Members) {
		if m.Key == key {
			return i
		}
	}
	return -1
}
