package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// tuneCollector fits Go's collector to a server of stored bytes, unless GOGC says otherwise.
// The default collects a small heap all the time, and lets a large one double, though it is cheap to mark.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growthPercent(live[0].Value.Uint64()))
	// The next collection frees this object, which has us called again. Tiny ones may never be freed alone.
	runtime.AddCleanup(new([32]byte), func(struct{}) { tuneCollector() }, struct{}{})
}

// growthPercent lets a heap grow by 48 MiB or by a quarter between collections, whichever is more.
func growthPercent(liveBytes uint64) int {
	const room, smallestHeap = 48 << 20, 4 << 20
	return int(max(25, 100*room/max(liveBytes, smallestHeap)))
}
