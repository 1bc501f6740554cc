package luatest

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
)

// joinCases is a test file with a number of equal cases.
const joinCases = `
for n = 1, %d do
	it("joins " .. n, function()
		local ada = server.join("Ada"):spawn()
		expect(ada:heldBy()).toEqual({ "creator" })
		ada:say("/role solo")
		expect(ada:chat()).toContain("Welcome to the lobby, Ada.")
	end)
end`

// BenchmarkJoinTest is a case that starts examples/lobby on a fresh host and takes a player through its whole join.
func BenchmarkJoinTest(b *testing.B) { benchmarkJoinTest(b, "arena") }

// BenchmarkJoinTestOnTheLink is the same case with a simulated game.
func BenchmarkJoinTestOnTheLink(b *testing.B) { benchmarkJoinTest(b, "link") }

func benchmarkJoinTest(b *testing.B, gameKind string) {
	folder, err := new(server.Program).OpenFolder(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	folder.Config.Game.Kind = gameKind
	tests := fstest.MapFS{"creator/tests/join_test.lua": {Data: fmt.Appendf(nil, joinCases, b.N)}}
	for _, files := range []fs.FS{os.DirFS("../../../examples/lobby/resources"), tests} {
		if err := os.CopyFS(folder.Root(), files); err != nil {
			b.Fatal(err)
		}
	}
	plan, err := rig.NewPlan(folder)
	if err != nil {
		b.Fatal(err)
	}

	b.ResetTimer()
	suites, err := Run(b.Context(), plan, Options{Resource: "creator"})
	if err != nil {
		b.Fatal(err)
	}
	if passed, _ := Report(io.Discard, suites); passed != b.N {
		b.Fatal(suites[0].Cases[0])
	}
}
