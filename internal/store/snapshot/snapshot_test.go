package snapshot

import (
	"bytes"
	"strings"
	"testing"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

var kinds = state.Kinds{"k": state.Records[jsontree.Value]("k").Kind()}

const written = `{
  "format": "emulator-snapshot",
  "version": 1,
  "clockOffsetNanos": 9007199254740993,
  "projects": [
    {
      "id": "empty"
    },
    {
      "id": "p",
      "idsMinted": 2,
      "objects": [
        {
          "kind": "k",
          "name": "n",
          "retired": true,
          "value": {
            "a": []
          }
        }
      ]
    }
  ]
}
`

func rewritten(t *testing.T, text string) string {
	t.Helper()
	content, err := Read(strings.NewReader(text), kinds)
	var file strings.Builder
	if err != nil || content.Snapshot == nil || Write(&file, *content.Snapshot) != nil {
		t.Fatalf("%s reads as %+v, %v", text, content, err)
	}
	return file.String()
}

func TestASnapshotReadsTheSameHoweverAToolLaidItOut(t *testing.T) {
	const sorted = `{"clockOffsetNanos":9007199254740993,"format":"emulator-snapshot","projects":[{"id":"empty","objects":null},
		{"objects":[{"kind":"k","name":"n","retired":true,"value":{"a":[]}}],"idsMinted":2,"id":"p"}],"version":1}`
	for _, text := range []string{written, sorted, "\ufeff" + strings.ReplaceAll(written, "\n", "\r\n"), strings.ReplaceAll(written, "  ", "\u00a0 ")} {
		if got := rewritten(t, text); got != written {
			t.Errorf("%s was written again as %s", text, got)
		}
	}
}

func TestDamageIsNamedWithItsLine(t *testing.T) {
	with := func(old, edited string) string { return strings.Replace(written, old, edited, 1) }
	for text, message := range map[string]string{
		with(`"a": []`, `"a": [}`):                                            "at line 18: invalid character '}'",
		with(`"id": "p",`, `"id": "p"`):                                       "at line 11",
		with(`"version": 1,`, `"version": ,`):                                 "at line 3",
		written[:strings.Index(written, `"a"`)]:                               "at line 18: it ends too early",
		written + "{}":                                                        "more after its end",
		with(`"objects": [`, `"objects": 7,"x": [`):                           "7 in place of a list",
		`{"format":"emulator-snapshot","projects":[{"newer":1}],"version":2}`: "use a newer emulator",
	} {
		if _, err := Read(strings.NewReader(text), kinds); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s: got %v, want %q", text, err, message)
		}
	}
}

func TestReadTellsSnapshotsFromResources(t *testing.T) {
	for text, resources := range map[string]int{
		`{"name": "a", "labels": {"format": "emulator-snapshot"}}`:       1,
		`[{"name": "a", "labels": {"format": "emulator-snapshot"}}, {}]`: 2,
		`{"clusters": [{}, {}, {}], "nextPageToken": "x"}`:               3,
		"---\nname: a\n---\nname: b\n":                                   2,
		`[]`:                                                             0,
	} {
		if content, err := Read(strings.NewReader(text), kinds); err != nil || content.Snapshot != nil || len(content.Described) != resources {
			t.Errorf("%s reads as %+v, %v; want %d resources", text, content, err, resources)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`{"format": "emulator-snapshot", "version": 1, "projects": [{"id": "p", "objects": [{"kind": "k", "name": "n", "value": {}}],
		"events": [{"kind": "e", "name": "n", "due": "2026-01-01T00:00:00Z", "settings": {"asOf": "2026-01"}}]}]}`))
	f.Add([]byte("name: a\nlabels:\n\u00a0\u00a0a: b\n"))
	f.Add([]byte("\xff\xfe[\x00]\x00"))
	f.Fuzz(func(t *testing.T, text []byte) {
		content, err := Read(bytes.NewReader(text), kinds)
		if err != nil || content.Snapshot == nil {
			return
		}
		var file bytes.Buffer
		err = Write(&file, *content.Snapshot)
		saved := file.Bytes()
		if err != nil {
			t.Fatalf("%q was read but cannot be saved: %v", text, err)
		}
		if _, err := Read(bytes.NewReader(saved), kinds); err != nil && !bytes.Contains(saved, []byte(`"asOf": "0000-00"`)) { // Restore refuses that
			t.Fatalf("%q was saved as %s, which cannot be read: %v", text, saved, err)
		}
	})
}
