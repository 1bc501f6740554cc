package runtime_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/internal/lua/luajson"
	"github.com/readyroom/readyroom/internal/lua/lualib"
	rt "github.com/readyroom/readyroom/runtime"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func library() *rt.Library {
	library := rt.StandardLibrary()
	luajson.Open(library)
	return library
}

// runScript returns what a program prints here.
func runScript(t testing.TB, source string) string {
	t.Helper()
	var output bytes.Buffer
	script := lualib.Script{Name: "stdin", Source: source, Output: &output, Library: library()}
	if _, err := script.Run(); err != nil {
		t.Fatalf("%v\n%s", err, source)
	}
	return output.String()
}

// runOracle returns what a program prints on the reference implementation.
func runOracle(t testing.TB, source string) string {
	t.Helper()
	enginetest.NeedProgram(t, "lua5.4")
	command := exec.Command("lua5.4", "-")
	command.Stdin = strings.NewReader(source)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.4: %v\n%s", err, output)
	}
	return string(output)
}

// showing wraps a chunk in a program that prints its results, or its error, on one line.
func showing(chunk string) string {
	return fmt.Sprintf(`
		local function show(ok, ...)
			local parts = table.pack(...)
			for i = 1, parts.n do parts[i] = tostring(parts[i]) end
			io.write(ok and "" or "error: ", (table.concat(parts, ", "):gsub("\n", "\\n")))
		end
		show(pcall(assert(load([=====[%s]=====], "=case"))))`, chunk)
}

// luaCase is some Lua source, and text that its results or its error must have.
type luaCase struct{ source, want string }

func sameValues(a, b []rt.Value) bool { return slices.EqualFunc(a, b, rt.RawEqual) }

var testLimits = rt.Limits{
	Instructions: 1_000_000, MemoryBytes: 8 << 20, Coroutines: 50, CallDepth: 1000, ResultBytes: 1 << 20,
}

func newVM(t testing.TB, library *rt.Library, limits rt.Limits) *rt.VM {
	vm := rt.New(rt.Options{Library: library, Limits: limits})
	t.Cleanup(vm.Close)
	return vm
}

func prepare(t testing.TB, vm *rt.VM, source string) *rt.Task {
	t.Helper()
	chunk, err := rt.Compile("main.lua", source)
	if err != nil {
		t.Fatal(err)
	}
	task := &rt.Task{}
	vm.Prepare(task, chunk.Function(vm.Globals), nil)
	return task
}

// evaluate runs source to its end and returns its results, or its error, as text.
func evaluate(t testing.TB, vm *rt.VM, source string) string {
	t.Helper()
	task := prepare(t, vm, source)
	if _, err := task.Resume(); err != nil {
		return "error: " + err.Error()
	}
	var parts []string
	for _, v := range task.Results() {
		parts = append(parts, v.String())
	}
	return strings.Join(parts, ", ")
}
