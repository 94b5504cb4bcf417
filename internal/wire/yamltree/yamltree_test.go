package yamltree

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestParseKeepsSpellingAndLines(t *testing.T) {
	documents, err := Parse("version: 2.10\nsize: '5'\nhex: 0x1f\non: true\nat: 2024-01-02T03:04:05Z\n---\n---\n- a\n- ~\n")
	if err != nil || len(documents) != 2 {
		t.Fatalf("got %v, %v; want two documents", documents, err)
	}
	if got, want := documents[0].Value.String(), `{"version":2.10,"size":"5","hex":"0x1f","on":true,"at":"2024-01-02T03:04:05Z"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if second := documents[1]; second.Line != 8 || second.Value.String() != `["a",null]` {
		t.Errorf("the second document is %v", second)
	}
}

func TestParseTakesAHundredLevels(t *testing.T) {
	text := strings.Repeat("[", 100) + "1" + strings.Repeat("]", 100)
	if documents, err := Parse(text); err != nil || documents[0].Value.String() != text {
		t.Errorf("got %v, %v", documents, err)
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"a: &x 1\nb: *x":   "line 2: aliases",
		"a: 1\nb: 2\na: 3": `line 3: the key "a" is already at line 1`,
		"? [a]\n: 1":       "a key must be text",
		"a: [":             "line 1",
		strings.Repeat("[", 101) + strings.Repeat("]", 101): "nested deeper than 100",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.30q) fails with %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a:\n- b: 1\n  c: 'x'\n---\nd: |\n  text\n", "!!int x", "!!float '1'", "{a: .inf}", "!!binary /w=="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		documents, _ := Parse(text)
		for _, document := range documents {
			if printed := document.Value.Append(nil); !json.Valid(printed) || document.Line < 1 {
				t.Fatalf("%q gives %s at line %d", text, printed, document.Line)
			}
		}
	})
}
