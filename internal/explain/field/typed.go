package field

// Ensure returns the message in a field, after making it if the field is nil.
func Ensure[T any](slot **T) *T {
	if *slot == nil {
		*slot = new(T)
	}
	return *slot
}

// Fill sets a field that holds its zero.
func Fill[T comparable](slot *T, value T) {
	var zero T
	if *slot == zero {
		*slot = value
	}
}

// Put sets a key of a map field, after making the map if it is nil.
func Put(slot *map[string]string, key, value string) {
	if *slot == nil {
		*slot = map[string]string{}
	}
	(*slot)[key] = value
}

// PutNew is Put for a key that the map does not have yet.
func PutNew(slot *map[string]string, key, value string) {
	if _, set := (*slot)[key]; !set {
		Put(slot, key, value)
	}
}
