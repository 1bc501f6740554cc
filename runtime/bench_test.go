package runtime_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	gopherjson "layeh.com/gopher-json"
)

func timed(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func runOnStockGopherLua(b *testing.B, source string) {
	state := lua.NewState()
	defer state.Close()
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	state.SetContext(ctx)
	gopherjson.Loader(state)
	state.SetGlobal("json", state.Get(-1))
	if err := state.DoString(source); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkLua runs each program here, on stock gopher-lua under a context and
// on lua5.4 in turn, and reports our time as a ratio to theirs.
func BenchmarkLua(b *testing.B) {
	files, _ := filepath.Glob("testdata/bench/*.lua")
	_, noOracle := exec.LookPath("lua5.4")
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(strings.TrimSuffix(filepath.Base(file), ".lua"), func(b *testing.B) {
			var ours, stock, oracle float64
			for b.Loop() {
				ours += timed(func() { runScript(b, string(data)) })
				stock += timed(func() { runOnStockGopherLua(b, string(data)) })
				if noOracle == nil && !strings.Contains(file, "json") {
					oracle += timed(func() { runOracle(b, string(data)) })
				}
			}
			b.ReportMetric(ours*1e9/float64(b.N), "ns/op")
			b.ReportMetric(ours/stock, "x-stock")
			if oracle > 0 {
				b.ReportMetric(ours/oracle, "x-lua5.4")
			}
		})
	}
}

// linearWork are programs whose cost must grow in step with N.
var linearWork = map[string]string{
	"pop":     `local t = {} for i = 1, N do t[i] = i end while #t > 0 do t[#t] = nil end`,
	"gsub":    `assert(#("ab"):rep(N):gsub("a", "cc") == 3 * N)`,
	"concat":  `local t = {} for i = 1, N do t[i] = "item" end assert(#table.concat(t, ",") == 5 * N - 1)`,
	"churn":   `local t = {} for i = 1, N do t["k" .. i] = 1 t["k" .. i] = nil end assert(next(t) == nil)`,
	"drain":   `local t = {} for i = 1, N do t["k" .. i] = 1 end while next(t) do t[next(t)] = nil end`,
	"queue":   `local t = {1, 2} for i = 3, N do t[i] = i t[i - 2] = nil end`,
	"reverse": `local t = {} for i = N, 1, -1 do t[i] = i end assert(#t == N)`,
}

func BenchmarkScaling(b *testing.B) {
	for name, source := range linearWork {
		for _, n := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					runScript(b, fmt.Sprintf("local N = %d %s", n, source))
				}
			})
		}
	}
}
