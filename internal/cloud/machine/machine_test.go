package machine

import "testing"

func TestParse(t *testing.T) {
	for name, want := range map[string][2]int{
		"n1-standard-4": {4, 15360}, "zones/z/machineTypes/n2-highmem-8": {8, 65536}, "e2-medium": {2, 4096}, "c4-standard-2": {2, 7168},
		"custom-6-23040": {6, 23040}, "n2-custom-2-16384-ext": {2, 16384},
		"": {4, 16384}, "a2-highgpu-1g": {4, 16384}, "n2-standard-0": {4, 16384}, "custom-0-0": {4, 16384},
	} {
		if got := Parse(name); [2]int{got.Cores, got.MemoryMB} != want {
			t.Errorf("%q has %d cores and %d MB, want %v", name, got.Cores, got.MemoryMB, want)
		}
	}
}

func TestNeedsHyperdisk(t *testing.T) {
	for name, want := range map[string]bool{"n4-standard-4": true, "c4a-standard-2": true, "n2-standard-4": false, "": false} {
		if got := Parse(name).NeedsHyperdisk(); got != want {
			t.Errorf("%q: %t", name, got)
		}
	}
}

// Callers divide by the cores.
func FuzzParse(f *testing.F) {
	f.Add("n2-custom-2-99999999999")
	f.Fuzz(func(t *testing.T, name string) {
		if got := Parse(name); got.Cores < 1 || got.MemoryMB < 1 {
			t.Errorf("%q is %+v", name, got)
		}
	})
}
