package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets a small heap grow further between collections than Go does by default.
// Lua makes much short-lived garbage, and each collection has a fixed cost. A large heap keeps
// Go's own pace, so the price is at most about 64 MiB. An owner who sets GOGC has the last word.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		repace(0)
	}
}

// repace sets the pace for the heap as it is, and has itself called again after the next collection.
func repace(current int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	wanted := growthPercent(live[0].Value.Uint64())
	if wanted != current {
		debug.SetGCPercent(wanted)
	}
	runtime.AddCleanup(new(*int), repace, wanted)
}

// growthPercent returns how far a heap with so many live bytes may grow before it is collected.
func growthPercent(live uint64) int {
	switch {
	case live < 16<<20:
		return 400
	case live < 32<<20:
		return 200
	}
	return 100
}
