package storage

import "testing"

func TestByteRange(t *testing.T) {
	for span, want := range map[string][2]int{"0-0": {0, 0}, "2-": {2, 9}, "-3": {7, 9}, "-30": {0, 9}, "5-99": {5, 9}} {
		if first, last, ok := byteRange(span, 10); !ok || [2]int{first, last} != want {
			t.Errorf("%s is %d to %d (%v), want %v", span, first, last, ok, want)
		}
	}
	for _, span := range []string{"", "-", "-0", "10-", "3-2", "a-b", "0-1,3-4"} {
		if first, last, ok := byteRange(span, 10); ok {
			t.Errorf("%q is taken for %d to %d", span, first, last)
		}
	}
}

func FuzzByteRange(f *testing.F) {
	f.Add("0-4", uint16(10))
	f.Add("--9223372036854775808", uint16(1))
	f.Fuzz(func(t *testing.T, span string, size uint16) {
		if first, last, ok := byteRange(span, int(size)); ok && (first < 0 || first > last || last >= int(size)) {
			t.Fatalf("%q of %d bytes is %d to %d", span, size, first, last)
		}
	})
}
