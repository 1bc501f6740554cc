package stdlib_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
	rt "github.com/readyroom/readyroom/runtime"
	"github.com/readyroom/readyroom/stdlib"
)

var update = flag.Bool("update", false, "rewrite the files that are generated from the API's description")

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for path, want := range map[string]string{
		"../docs/api.md":          stdlib.Reference(),
		"../docs/readyroom.d.lua": stdlib.Described().Definitions(),
	} {
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s is out of date; run go test ./stdlib -update", path)
		}
	}
}

// functionsIn lists the functions and callable tables, but not what is in a table's alias.
func functionsIn(table *rt.Table, prefix string) (names []string) {
	for key, v := range table.All() {
		name := prefix + key.String()
		inner, isTable := rt.AsTable(v)
		binding, bound := stdlib.Described().Bindings[name]
		if _, isFunction := v.Function(); isFunction || bound {
			names = append(names, name)
		}
		if isTable && (!bound || binding.Name == name) {
			names = append(names, functionsIn(inner, name+".")...)
		}
	}
	return names
}

func TestTheDescriptionNamesExactlyWhatIsBound(t *testing.T) {
	library := rt.NewLibrary()
	stdlib.Install(library)
	stdlib.InstallArena(library)
	vm := rt.New(rt.Options{Library: library})
	vm.Globals.SetField("_G", rt.Nil)
	bound := functionsIn(vm.Globals, "")

	described := []string{"print", "require"} // the editor knows these as Lua's own
	declaration := regexp.MustCompile(`(?m)^(?:` +
		`function ([\w.:]+)\(` + // a function or a method
		`|([\w.]+) = [A-Za-z][\w.]*$` + // an alias
		`|---@overload .*\n(?:---.*\n)*([\w.]+) = ` + // a table that can be called
		`)`)
	for _, found := range declaration.FindAllStringSubmatch(stdlib.Described().Definitions(), -1) {
		name := found[1] + found[2] + found[3]
		if class, method, isMethod := strings.Cut(name, ":"); isMethod {
			h := setup.Start(t, files{"a": fmt.Sprintf(`
				local of = {
					Promise = promise.new(),
					Verdict = TriggerCancellableEvent("x"),
					StateBag = Player(1).state,
				}
				print(type(of.%s.%s))`, class, method)})
			h.Expect("a: function")
		} else if !strings.HasSuffix(found[0], "= nil") {
			described = append(described, name)
		}
	}
	without := func(all, some []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
	}
	hosttest.ExpectLines(t, slices.Concat(without(bound, described), without(described, bound)))
}
