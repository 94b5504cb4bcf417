// Package machine reads the size of a Compute machine type from its name.
package machine

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/emulator/emulator/internal/cloud/names"
)

// Type is a machine type.
type Type struct {
	Name, Family string
	Cores        int
	MemoryMB     int
}

var sharedCoreMemory = map[string]int{"e2-micro": 1024, "e2-small": 2048, "e2-medium": 4096, "f1-micro": 614, "g1-small": 1740}

var memoryPerCore = map[string]int{
	"standard": 4096, "highmem": 8192, "highcpu": 2048,
	"n1-standard": 3840, "n1-highmem": 6656, "n1-highcpu": 922, "c4-standard": 3840, "c4-highmem": 7936,
	"n2-highcpu": 1024, "n2d-highcpu": 1024, "e2-highcpu": 1024,
}

// Parse reads a machine type's name or URL. One whose name gives no size counts as 4 cores and 16 GB.
func Parse(nameOrURL string) Type {
	name := names.Last(nameOrURL)
	words := strings.Split(name, "-")
	t := Type{Name: name, Family: words[0], Cores: 4, MemoryMB: 16384}
	number := func(i int) int {
		if i >= len(words) {
			return 0
		}
		n, _ := strconv.ParseUint(words[i], 10, 24) // so few bits that no product overflows
		return int(n)
	}
	switch custom := slices.Index(words, "custom"); {
	case sharedCoreMemory[name] > 0:
		t.Cores, t.MemoryMB = 2, sharedCoreMemory[name]
	case custom >= 0 && number(custom+1) > 0 && number(custom+2) > 0:
		t.Cores, t.MemoryMB = number(custom+1), number(custom+2)
	case name == "c4-standard-2":
		t.Cores, t.MemoryMB = 2, 7168
	case number(2) > 0:
		perCore := cmp.Or(memoryPerCore[words[0]+"-"+words[1]], memoryPerCore[words[1]], 4096)
		t.Cores, t.MemoryMB = number(2), number(2)*perCore
	}
	return t
}

// NeedsHyperdisk reports whether the machine's family, of the fourth generation, has no persistent disks.
func (t Type) NeedsHyperdisk() bool { return len(t.Family) >= 2 && t.Family[1] == '4' }
