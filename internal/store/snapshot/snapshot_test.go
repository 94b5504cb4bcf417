package snapshot

import (
	"bytes"
	"strings"
	"testing"
)

func TestReadTellsSnapshotsFromResources(t *testing.T) {
	for text, resources := range map[string]int{
		`{"name": "a", "labels": {"format": "emulator-snapshot"}}`:       1,
		`[{"name": "a", "labels": {"format": "emulator-snapshot"}}, {}]`: 2,
		`{"clusters": [{}, {}, {}], "nextPageToken": "x"}`:               3,
		"---\nname: a\n---\nname: b\n":                                   2,
		`[]`:                                                             0,
	} {
		if content, err := Read(strings.NewReader(text)); err != nil || content.Snapshot != nil || len(content.Described) != resources {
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
		content, err := Read(bytes.NewReader(text))
		if err != nil || content.Snapshot == nil {
			return
		}
		saved, err := Encode(*content.Snapshot)
		if err != nil {
			t.Fatalf("%q was read but cannot be saved: %v", text, err)
		}
		if _, err := Read(bytes.NewReader(saved)); err != nil && !bytes.Contains(saved, []byte(`"asOf": "0000-00"`)) { // Restore refuses that
			t.Fatalf("%q was saved as %s, which cannot be read: %v", text, saved, err)
		}
	})
}
