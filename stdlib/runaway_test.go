//go:build unix

package stdlib_test

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"
)

// runawayInputs are what the loops of testdata/runaways.txt work on.
const runawayInputs = `
	local text, words = ("a"):rep(1 << 20), ("some wörds, "):rep(2000)
	local list, keys, map, floats, rows = {}, {}, {}, {}, {}
	for i = 1, 20000 do list[i], keys[i], floats[i] = i, "k" .. i * 7919 % 20011, math.random() map[keys[i]] = i end
	for i = 1, 5000 do rows[i] = { id = i, name = keys[i], score = math.random(1000) } end
	local function nothing() end
	local function chain(event, length)
		local t = {}
		for _ = 1, length do t = setmetatable({}, { [event] = t }) end
		return t
	end
	-- A ring of tables whose order is not that of their addresses, so that each step misses the processor's cache.
	local function scattered(count)
		local all = {}
		for i = 1, count do all[i] = { next = false } end
		for i = 1, count do all[i].next = all[(i + 104728) % count + 1] end
		return all[1]
	end
`

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// paceAsTheServer lets a small heap grow as far between collections as the readyroom command does.
func paceAsTheServer(b *testing.B) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	if stats.HeapAlloc < 16<<20 {
		usual := debug.SetGCPercent(400)
		b.Cleanup(func() { debug.SetGCPercent(usual) })
	}
}

// BenchmarkRunaway is the calibration of the charges. It repeats each step in a handler until the default budget
// stops it. The process's CPU time for an instruction of budget should be of one order for all of them.
// SETTINGS=limits.instructions=30000000 in the environment makes it quicker.
func BenchmarkRunaway(b *testing.B) {
	loops, err := os.ReadFile("testdata/runaways.txt")
	if err != nil {
		b.Fatal(err)
	}
	for line := range strings.Lines(string(loops)) {
		if parts := strings.Split(line, " ::"); len(parts) == 3 {
			b.Run(parts[0], func(b *testing.B) { benchmarkRunaway(b, parts[1], parts[2]) })
		}
	}
}

func benchmarkRunaway(b *testing.B, first, step string) {
	var took time.Duration
	var instructions, steps int64
	for b.Loop() {
		h := inFolder(b.TempDir()).Start(b, files{
			"a": runawayInputs + first + fmt.Sprintf(`
				local n = 0
				RegisterNetEvent("go", function() while true do %s n = n + 1 end end)
				RegisterNetEvent("count", function() print(n) end)`, step),
			"other": `exports("nothing", function() end) exports("spin", function() for _ = 1, 1e5 do end end)`,
		}, strings.Fields(os.Getenv("SETTINGS"))...)
		ada := h.Join("ada")
		paceAsTheServer(b)
		instructions -= h.Resource("a").Instructions
		start := cpuTime(b)
		ada.Emit(`["go"]`)
		took += cpuTime(b) - start
		instructions += h.Resource("a").Instructions
		if failure := h.Resource("a").LastError; !strings.Contains(failure, "execution budget exceeded") {
			b.Fatalf("the loop ended with %q (%v)", failure, h.Resource("a").Err)
		}
		ada.Emit(`["count"]`)
		h.Advance(time.Second)
		said := h.Said()
		if _, err := fmt.Sscanf(said[len(said)-1], "a: %d", &steps); err != nil {
			b.Fatal(err)
		}
		h.Close()
	}
	b.ReportMetric(float64(took)/float64(instructions), "cpu-ns/instruction")
	b.ReportMetric(float64(took.Milliseconds())/float64(b.N), "cpu-ms/budget")
	b.ReportMetric(float64(steps), "steps/budget")
}
