package jsontree

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParseTakesWhatGoogleTakes(t *testing.T) {
	for text, want := range map[string]string{
		` {"b": 1.50, "a": [true, null]} `: `{"b":1.50,"a":[true,null]}`,
		`{a: 'it"s', b: [1,],}`:            `{"a":"it\"s","b":[1]}`,
		`"\ud83d\ude00\t\/<"`:              `"😀\u0009/\u003c"`,
	} {
		if got, err := Parse([]byte(text)); err != nil || got.String() != want {
			t.Errorf("Parse(%s) = %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseSaysWhereAndWhy(t *testing.T) {
	for text, want := range map[string]SyntaxError{
		`{"a": 1`:                       {7, "Unexpected end of string. Expected , or } after key:value pair."},
		`{"a" 1}`:                       {5, "Expected : between key:value pair."},
		`[01]`:                          {1, "Unexpected token."},
		`{} {}`:                         {3, "Parsing terminated before end of input."},
		`"a`:                            {2, "Closing quote expected in string."},
		`"\ud83d"`:                      {7, "Invalid unicode code point."},
		"\"a\xff\"":                     {2, "Encountered non UTF-8 code points."},
		strings.Repeat("[", MaxDepth+1): {MaxDepth, "Message too deep. Max recursion depth of 100 reached."},
	} {
		_, err := Parse([]byte(text))
		if got, ok := errors.AsType[*SyntaxError](err); !ok || *got != want {
			t.Errorf("Parse(%q) fails with %v, want %v", text, err, &want)
		}
	}
}

func TestEditsLeaveTheOriginal(t *testing.T) {
	const text = `{"a":{"b":1,"c":[1,2]},"d":2}`
	original := MustParse(text)
	for want, got := range map[string]Value{
		`{"a":{"c":[3],"e":{"f":1}},"d":2}`:         original.Patched(MustParse(`{"a":{"b":null,"c":[3],"e":{"f":1,"g":null}}}`)),
		`{"a":{"b":1,"c":[1,9]},"d":2}`:             original.Put(ParsePath("a.c[1]"), Int(9)),
		`{"a":{"c":[1,2]},"d":2}`:                   original.Put(ParsePath("a.b"), Value{}),
		`{"a":{"b":1,"c":[1,2]},"d":{"x.y":"new"}}`: original.Put(ParsePath(`d["x.y"]`), Text("new")),
		`{"d":2}`: original.Without("a"),
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if original.String() != text {
		t.Errorf("the original became %s", original)
	}
}

func TestEqual(t *testing.T) {
	value := MustParse(`{"a":1,"b":[{"c":null}]}`)
	for other, want := range map[string]bool{
		`{"b":[{"c":null}],"a":1}`: true, `{"a":"1","b":[{"c":null}]}`: false, `{"a":1,"b":[{}]}`: false, `{"a":1,"c":[{"c":null}]}`: false,
	} {
		if got := value.Equal(MustParse(other)); got != want {
			t.Errorf("Equal(%s) = %v", other, got)
		}
	}
}

func standard(text []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return value, decoder.Decode(&value)
}

func FuzzParseAgainstEncodingJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e+3,true,null,"\u00e9\n"],"a":{}}`, `{a:'b',}`, `"\ud83d\ude00"`, `-0`, "[\"\x7f\"]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := Parse(text)
		if syntax, failed := errors.AsType[*SyntaxError](err); failed {
			stricter := !utf8.Valid(text) || strings.Contains(syntax.Problem, "too deep") || strings.Contains(syntax.Problem, "code point")
			if (json.Valid(text) && !stricter) || syntax.Offset > len(text) {
				t.Fatalf("Parse(%q): %v", text, err)
			}
			return
		}
		printed := value.Append(nil)
		got, err := standard(printed)
		if err != nil || !bytes.Equal(MustParse(string(printed)).Append(nil), printed) {
			t.Fatalf("%q prints as %s, which does not read back: %v", text, printed, err)
		}
		if want, _ := standard(text); json.Valid(text) && !reflect.DeepEqual(got, want) {
			t.Fatalf("%q reads as %v, and to encoding/json as %v", text, got, want)
		}
	})
}

func FuzzPath(f *testing.F) {
	for _, seed := range []string{`a.b[0]["c.d"]`, `[`, `a..b`, `["`, `a[-1]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		keyed := Path{{Key: "labels"}, {Key: text, Quoted: true}, {Index: 2, IsItem: true}}
		if got := ParsePath(keyed.String()); !slices.Equal(got, keyed) {
			t.Fatalf("%s reads back as %#v", keyed, got)
		}
		path := slices.DeleteFunc(ParsePath(text), func(s Step) bool { return s.IsItem })
		if got := Record().Put(path, Int(7)).Follow(path); got.Int64() != 7 {
			t.Fatalf("what was put at %q reads as %s", text, got)
		}
	})
}
