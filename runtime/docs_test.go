package runtime_test

import (
	"os"
	"regexp"
	"testing"
)

// differenceRow matches the last three cells of a row in the table of differences from Lua 5.4.
var differenceRow = regexp.MustCompile("(?m)\\| `([^`]+)` \\| `([^`]+)` \\| `([^`]+)` \\|$")

func eachDifference(t *testing.T, visit func(source, here, reference string)) {
	page, err := os.ReadFile("../docs/lua.md")
	rows := differenceRow.FindAllStringSubmatch(string(page), -1)
	if err != nil || len(rows) == 0 {
		t.Fatal("no differences found", err)
	}
	for _, row := range rows {
		visit(row[1], row[2], row[3])
	}
}

func TestEachListedDifferenceHoldsHere(t *testing.T) {
	eachDifference(t, func(source, want, _ string) {
		if got := runScript(t, showing(source)); got != want {
			t.Errorf("%s\ngave %s", source, got)
		}
	})
}

func TestEachListedDifferenceHoldsOnLua54(t *testing.T) {
	eachDifference(t, func(source, _, want string) {
		if got := runOracle(t, showing(source)); got != want {
			t.Errorf("%s\ngave %s", source, got)
		}
	})
}
