package load

import (
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/enginetest"
)

func gameplayPrograms(t testing.TB) []string {
	t.Helper()
	enginetest.NeedProgram(t, "lua5.4")
	files, err := filepath.Glob("../../../runtime/testdata/gameplay/*.lua")
	if len(files) == 0 {
		t.Fatal("there are no programs:", err)
	}
	return files
}

// runToEnd returns what a command printed, and the CPU time of all its threads.
func runToEnd(t testing.TB, name string, args ...string) (string, time.Duration) {
	t.Helper()
	command := exec.CommandContext(t.Context(), name, args...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output), command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// runOnBoth returns a program's CPU time here and on lua5.4, which must print the same.
func runOnBoth(t testing.TB, file string) (ours, theirs time.Duration) {
	t.Helper()
	path, err := binary()
	must(t, err)
	got, ours := runToEnd(t, path, "lua", file)
	want, theirs := runToEnd(t, "lua5.4", file)
	if got != want {
		t.Errorf("%s printed %q, and on lua5.4 %q", file, got, want)
	}
	return ours, theirs
}

func TestGameplayProgramsAgreeWithLua54(t *testing.T) {
	files := gameplayPrograms(t)
	for _, file := range files[:enginetest.Rounds(len(files))] {
		runOnBoth(t, file)
	}
}

// BenchmarkGameplay reports our CPU time over lua5.4's for each program, and the geometric mean.
// Both sides are whole processes, so ours includes its start and Go's collector.
func BenchmarkGameplay(b *testing.B) {
	const runsPerRound = 5
	files := gameplayPrograms(b)
	ours := map[string]time.Duration{}
	theirs := map[string]time.Duration{}
	for b.Loop() {
		for range runsPerRound {
			for _, file := range files {
				here, there := runOnBoth(b, file)
				ours[file] += here
				theirs[file] += there
			}
		}
	}
	logarithms := 0.0
	for _, file := range files {
		ratio := ours[file].Seconds() / theirs[file].Seconds()
		logarithms += math.Log(ratio)
		b.ReportMetric(ratio, strings.TrimSuffix(filepath.Base(file), ".lua"))
	}
	b.ReportMetric(math.Exp(logarithms/float64(len(files))), "x-lua5.4")
}
