package textfile

import (
	"io"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8":              "a:é",
		"UTF-8 with a mark":  "\xef\xbb\xbfa:é",
		"UTF-16LE":           "a\x00:\x00\xe9\x00",
		"UTF-16LE with mark": "\xff\xfea\x00:\x00\xe9\x00",
		"UTF-16BE":           "\x00a\x00:\x00\xe9",
		"UTF-16BE with mark": "\xfe\xff\x00a\x00:\x00\xe9",
	} {
		if got, err := io.ReadAll(Decode(strings.NewReader(saved))); err != nil || string(got) != "a:é" {
			t.Errorf("%s reads as %q, %v", name, got, err)
		}
	}
}
