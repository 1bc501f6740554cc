package engine_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"
)

func memoryInUse() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc + stats.StackInuse)
}

// BenchmarkWaitingTask reports the memory of a thread that is in a Wait, and the time of one Wait.
func BenchmarkWaitingTask(b *testing.B) {
	const tasks = 5000
	before := memoryInUse()
	h := setup.Start(b, files{"sleepers": fmt.Sprintf(`for n = 1, %d do
		CreateThread(function()
			local turns = 0
			while true do
				Wait(1000)
				turns = turns + n
			end
		end)
	end`, tasks)})
	h.Advance(2 * time.Second)
	each := (memoryInUse() - before) / tasks
	for b.Loop() {
		h.Advance(time.Second)
	}
	b.ReportMetric(each, "bytes/task")
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*tasks), "ns/wait")
}
