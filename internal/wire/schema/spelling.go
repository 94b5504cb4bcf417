package schema

import (
	"strings"
	"unicode"
)

// SnakeCase spells a camelCase name, or a dotted path of them, as protos do.
func SnakeCase(name string) string {
	var snake strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

// CamelCase spells a snake_case name, or a dotted path of them, as JSON does.
func CamelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words[1:] {
		if word != "" && word[0] < unicode.MaxASCII {
			words[i+1] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
