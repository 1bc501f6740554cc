package stdlib_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// describeTree gives all that a script or an operator could tell of the files below a folder.
func describeTree(t *testing.T, root string, withTimes bool) map[string]string {
	t.Helper()
	tree := map[string]string{}
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(filepath.Join(root, name))
		tree[name] = fmt.Sprintf("%s %q", info.Mode(), content)
		if withTimes {
			tree[name] += info.ModTime().String()
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// randomFileCalls gives Lua that changes a few names in every way, and prints what it sees.
func randomFileCalls(random *rand.Rand, count int) string {
	names := []string{"a", "b", "d", "d/a", "d/e", "d/e/a", "f/a"}
	calls := []string{
		"write(%[1]q, '%[3]d')",
		"append(%[1]q, '%[3]d')",
		"remove(%[1]q)",
		"makeDirectory(%[1]q .. '/m')",
		"read(%[1]q)",
		"move(%[1]q, %[2]q)",
		"move(%[1]q, %[2]q, true)",
		"copy(%[1]q, %[2]q, true)",
	}
	var code strings.Builder
	for n := range count {
		call := calls[random.IntN(len(calls))]
		call = fmt.Sprintf(call, names[random.IntN(len(names))], names[random.IntN(len(names))], n)
		fmt.Fprintf(&code, "print(json.encode(Open77.io.list()), Open77.io.%s)\n", call)
	}
	return code.String()
}

func TestALoadThatFailsChangesNoFile(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		h, root := withFolders(t, randomFileCalls(random, 10))
		data := filepath.Join(root, "a/data")
		before := describeTree(t, data, true)
		h.Save(files{"a": randomFileCalls(random, 30) + "error('no')"})
		if diff := cmp.Diff(before, describeTree(t, data, true)); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
		if said := strings.Join(h.Said(), "\n"); strings.Contains(said, "cannot undo") {
			t.Fatalf("seed %d: %s", seed, said)
		}
	}
}

func TestALoadSeesAndLeavesTheSameFilesAsAThread(t *testing.T) {
	for seed := range uint64(30) {
		calls := randomFileCalls(rand.New(rand.NewPCG(seed, 1)), 40)
		loading, loadingRoot := withFolders(t, calls)
		running, runningRoot := withFolders(t, "CreateThread(function() "+calls+" end)")
		running.Advance(0)
		diff := cmp.Diff(running.Said(), loading.Said()) +
			cmp.Diff(describeTree(t, runningRoot, false), describeTree(t, loadingRoot, false))
		if diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

func TestALoadThatFailsLeavesNoDataFolder(t *testing.T) {
	h, root := withFolders(t, "")
	if err := os.RemoveAll(filepath.Join(root, "a/data")); err != nil {
		t.Fatal(err)
	}
	h.Save(files{"a": `assert(Open77.io.write("d/x", "1")) assert(Open77.io.write("d/x", "2")) error("no")`})
	h.Expect("ERR a: reload failed...: no")
	if _, err := os.Lstat(filepath.Join(root, "a/data")); err == nil {
		t.Error("data/ is there")
	}
}

func TestTheDataFolderMayBeALink(t *testing.T) {
	h, root := withFolders(t, "")
	data, elsewhere := filepath.Join(root, "a/data"), filepath.Join(root, "disk")
	for _, err := range []error{os.Rename(data, elsewhere), os.Symlink(elsewhere, data)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	h.Save(files{"a": `
		print(Open77.io.write("x", "1"), LoadResourceFile("a", "data/x"), Open77.io.read("../b/data/secret"))`})
	h.Expect("a: true 1 nil path_outside_resource")
	if err := os.Rename(elsewhere, elsewhere+" unmounted"); err != nil {
		t.Fatal(err)
	}
	h.Save(files{"a": `print(Open77.io.read("x"))`})
	h.Expect("WRN a: ...is a link to ..., which is not there", "a: nil io_error")
}
