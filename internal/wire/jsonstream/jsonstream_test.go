package jsonstream

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func sample(out *Writer) error {
	out.Object("")
	out.Members(struct{ A, B int }{1, 2})
	out.List("empty")
	out.End()
	out.List("items")
	out.Raw("", []byte(`{"a":[1,{}]}`))
	out.Value("", "text")
	out.Object("")
	return out.Finish()
}

func TestTheLayoutIsThatOfEncodingJSON(t *testing.T) {
	const want = `{"A":1,"B":2,"empty":[],"items":[{"a":[1,{}]},"text",{}]}`
	var compact, indented, wantIndented bytes.Buffer
	if err := sample(Compact(&compact)); err != nil || compact.String() != want {
		t.Errorf("got %s, %v", &compact, err)
	}
	_ = json.Indent(&wantIndented, []byte(want+"\n"), "", "  ")
	if err := sample(Indented(&indented)); err != nil || indented.String() != wantIndented.String() {
		t.Errorf("got %s, %v; want %s", &indented, err, &wantIndented)
	}
}

func TestTheFirstErrorIsKept(t *testing.T) {
	reader, gone := io.Pipe()
	_ = reader.Close()
	out := Indented(gone)
	out.Value("", strings.Repeat("x", 1<<16))
	if !out.Failed() || out.Finish() == nil {
		t.Error("writing to a closed pipe did not fail")
	}
}
