package stdlib_test

import (
	"flag"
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
	for path, want := range map[string]string{"../docs/api.md": stdlib.Reference(), "../docs/readyroom.d.lua": stdlib.Definitions()} {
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

func functionsIn(table *rt.Table, prefix string) (names []string) {
	for key, v := range table.All() {
		if inner, ok := rt.AsTable(v); ok {
			names = append(names, functionsIn(inner, prefix+key.String()+".")...)
		} else if _, ok := v.(*rt.Function); ok {
			names = append(names, prefix+key.String())
		}
	}
	return names
}

func TestTheDescriptionNamesExactlyWhatIsBound(t *testing.T) {
	library := rt.NewLibrary()
	stdlib.Install(library)
	vm := rt.New(rt.Options{Library: library})
	vm.Globals.SetField("_G", rt.Nil)
	bound := functionsIn(vm.Globals, "")

	described := []string{"print", "require"} // the editor knows these as Lua's own
	for _, found := range regexp.MustCompile(`(?m)^(?:function ([\w.:]+)\(|([\w.]+) = [A-Za-z][\w.]*$)`).FindAllStringSubmatch(stdlib.Definitions(), -1) {
		name := found[1] + found[2]
		if class, method, isMethod := strings.Cut(name, ":"); isMethod {
			methods, _ := rt.AsTable(vm.Metatable(strings.ToLower(class)).Field("__index"))
			if rt.IsNil(methods.Field(method)) {
				t.Errorf("%s is described and not bound", name)
			}
		} else if !strings.HasSuffix(found[0], "= nil") {
			described = append(described, name)
		}
	}
	without := func(all, some []string) []string {
		return slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(some, name) })
	}
	hosttest.ExpectLines(t, slices.Concat(without(bound, described), without(described, bound)))
}
