package runtime_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkSmallPrograms times programs that each do one kind of work.
func BenchmarkSmallPrograms(b *testing.B) {
	files, _ := filepath.Glob("testdata/bench/*.lua")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(strings.TrimSuffix(filepath.Base(file), ".lua"), func(b *testing.B) {
			for b.Loop() {
				runScript(b, string(source))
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
	"shift":   `local t = {} for i = 1, N do t[i] = i end while table.remove(t, 1) do end`,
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
