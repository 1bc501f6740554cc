package check

import (
	"strings"
	"testing"

	"github.com/readyroom/readyroom/cmd/internal/luatest"
	"github.com/readyroom/readyroom/cmd/internal/rig"
	"github.com/readyroom/readyroom/cmd/internal/server"
)

// TestTheHostAgreesWithTheTraps runs the Lua tests in traps.txtar, which show on a real host that each trap is
// a mistake and that the code beside them works. TestServers checks the same files for their findings.
func TestTheHostAgreesWithTheTraps(t *testing.T) {
	dir := t.TempDir()
	unpack(t, "testdata/traps.txtar", dir)
	folder, err := new(server.Program).OpenFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	plan, err := rig.NewPlan(folder)
	if err != nil {
		t.Fatal(err)
	}

	suites, err := luatest.Run(t.Context(), plan, luatest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var report strings.Builder
	if passed, failed := luatest.Report(&report, suites); passed == 0 || failed > 0 {
		t.Fatal(report.String())
	}
}
