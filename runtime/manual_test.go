package runtime_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the answers in testdata/manual from lua5.4")

// eachCase visits the lines of testdata/manual, each "source --> answer", and
// with -update writes the answer that visit returns back to the file.
func eachCase(t testing.TB, visit func(place, source, answer string) string) {
	files, _ := filepath.Glob("testdata/manual/*.txt")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var updated strings.Builder
		for i, line := range strings.Split(strings.TrimRight(string(data), "\n"), "\n") {
			source, answer, _ := strings.Cut(line, " -->")
			answer = visit(fmt.Sprintf("%s:%d", file, i+1), source, strings.TrimSpace(answer))
			fmt.Fprintln(&updated, strings.TrimSpace(source+" --> "+answer))
		}
		if *update {
			if err := os.WriteFile(file, []byte(updated.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestRecordedAnswersAreThoseOfLua54(t *testing.T) {
	eachCase(t, func(place, source, answer string) string {
		got := strings.TrimSpace(runOracle(t, showing(source)))
		if got != answer && !*update {
			t.Errorf("%s: lua5.4 gives %s", place, got)
		}
		return got
	})
}

func TestAnswersLikeLua54(t *testing.T) {
	eachCase(t, func(place, source, answer string) string {
		if got := strings.TrimSpace(runScript(t, showing(source))); got != answer {
			t.Errorf("%s: %s\n got %s\nwant %s", place, source, got, answer)
		}
		return answer
	})
}
