package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

// fieldProgram has the same few instructions read and write tables whose keys, order and parents keep changing.
func fieldProgram(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	names := []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "__index", strings.Repeat("long", 12)}
	name := func() string { return names[random.IntN(len(names))] }
	object := func() string { return fmt.Sprintf("o[%d]", 1+random.IntN(6)) }

	var program strings.Builder
	program.WriteString("local o, get, set, out = { {}, {}, {}, {}, {}, {} }, {}, {}, {}\n")
	for _, field := range names {
		fmt.Fprintf(&program, "function get.%[1]s(t) return t.%[1]s end\n", field)
		fmt.Fprintf(&program, "function set.%[1]s(t, v) t.%[1]s = v end\n", field)
	}
	for step := range 400 {
		value := []string{"nil", "false", fmt.Sprint(step)}[random.IntN(3)]
		field := name()
		switch {
		case field == "__index":
			fmt.Fprintf(&program, "pcall(set.__index, %s, %s)\n", object(), []string{"nil", object()}[random.IntN(2)])
		case step%16 == 0:
			fmt.Fprintf(&program, "%s = { %s = %s, b = 1, [1] = 2 }\n", object(), field, value)
		case step%16 == 1:
			fmt.Fprintf(&program, "%s = { z = 0, %s = %s }\n", object(), field, value)
		case step%16 == 2:
			fmt.Fprintf(&program, "setmetatable(%s, %s)\n", object(), object())
		case step%16 == 3:
			fmt.Fprintf(&program, "%s[(%q):lower()] = %s\n", object(), strings.ToUpper(field), value)
		case step%2 == 0:
			fmt.Fprintf(&program, "set.%s(%s, %s)\n", field, object(), value)
		default:
			fmt.Fprintf(&program, `
				for i = 1, 6 do
					local ok, v = pcall(get.%s, o[i])
					out[#out + 1] = tostring(ok and v)
				end
			`, field)
		}
	}
	return program.String() + `print(table.concat(out, " "))`
}

func TestFieldsOfChangingTablesReadAsOnLua54(t *testing.T) {
	for seed := range uint64(enginetest.Rounds(40)) {
		source := fieldProgram(seed)
		if got, want := runScript(t, source), runOracle(t, source); got != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	}
}
