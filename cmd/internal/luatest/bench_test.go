package luatest

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
)

// BenchmarkJoinTest is a case that starts examples/lobby on a fresh host and takes a player through its whole join.
func BenchmarkJoinTest(b *testing.B) {
	const cases = `for n = 1, %d do it("joins " .. n, function()
		local ada = server.join("Ada"):spawn()
		expect(ada:heldBy()).toEqual({ "creator" })
		ada:say("/role solo")
		expect(ada:chat()).toContain("Welcome to the lobby, Ada.")
	end) end`
	folder, err := new(server.Program).OpenFolder(b.TempDir())
	tests := filepath.Join(folder.Dir, "resources/creator/tests")
	if err = cmp.Or(err, os.CopyFS(folder.Root(), os.DirFS("../../../examples/lobby/resources")), os.MkdirAll(tests, 0o700),
		os.WriteFile(filepath.Join(tests, "join_test.lua"), fmt.Appendf(nil, cases, b.N), 0o600)); err != nil {
		b.Fatal(err)
	}
	plan, _ := rig.NewPlan(folder) // it has the built-in map
	b.ResetTimer()
	suites, err := Run(b.Context(), plan, Options{Resource: "creator"})
	if passed, _ := Report(io.Discard, suites); err != nil || passed != b.N {
		b.Fatal(err, suites[0].Cases[0])
	}
}
