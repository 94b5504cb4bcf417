package tail

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestALongLogKeepsItsEndInBoundedMemory(t *testing.T) {
	var w Writer
	var whole strings.Builder
	for i := range 100_000 {
		_, _ = fmt.Fprintln(io.MultiWriter(&w, &whole), "line", i)
	}
	if end := w.String(); len(end) < kept || len(end) > 3*kept || !strings.HasSuffix(whole.String(), end) {
		t.Errorf("it keeps %d bytes, ending in %q", len(end), end[max(0, len(end)-20):])
	}
}
