package gke

import (
	"testing"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

func TestMergingGoesAsDeepAsItIsTold(t *testing.T) {
	stored, sent := jsontree.MustParse(`{"a": {"b": 1, "c": 1}, "d": 1}`), jsontree.MustParse(`{"a": {"b": 2}}`)
	for levels, wanted := range []string{`{"a": {"b": 2}}`, `{"a": {"b": 2}, "d": 1}`, `{"a": {"b": 2, "c": 1}, "d": 1}`} {
		if got := merged(stored, sent, levels); !got.Equal(jsontree.MustParse(wanted)) {
			t.Errorf("%d levels gave %s, want %s", levels, got, wanted)
		}
	}
}
