package runtime_test

import (
	"flag"
	"strings"
	"testing"
)

var (
	programs  = flag.Int("programs", 500, "how many generated programs to compare with lua5.4")
	firstSeed = flag.Int("seed", 0, "the seed of the first generated program")
)

func TestGeneratedProgramsPrintWhatLua54Prints(t *testing.T) {
	const batch = 250
	for first := *firstSeed; first < *firstSeed+*programs; first += batch {
		calls := make([]string, batch)
		for i := range calls {
			calls[i] = "run[=====[" + generateProgram(uint64(first+i)) + "]=====]\n"
		}
		source := prelude + strings.Join(calls, "")
		want, got := strings.Split(runOracle(t, source), "\n"), strings.Split(runScript(t, source), "\n")
		for i, call := range calls {
			if got[i] != want[i] {
				t.Fatalf("seed %d:\n got %s\nwant %s\n%s", first+i, got[i], want[i], call)
			}
		}
	}
}
