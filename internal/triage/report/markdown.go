package report

import "strings"

// Code writes text as a code span, with more backticks around it than stand in a row within.
func Code(text string) string {
	if text = Printable(RedactText(text)); text == "" {
		return ""
	}
	longest, current := 0, 0
	for _, r := range text {
		if current++; r != '`' {
			current = 0
		}
		longest = max(longest, current)
	}
	if longest > 0 {
		text = " " + text + " "
	}
	fence := strings.Repeat("`", longest+1)
	return fence + text + fence
}

// Prose escapes a rule's own words, such as goog-dataproc-*.
func Prose(text string) string {
	return strings.NewReplacer("*", `\*`, "_", `\_`, "<", "&lt;", "[", `\[`, "`", "\\`").Replace(text)
}
