package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

// stepper keeps one number in the store and in two files.
const stepper = `
	local io = Open77.io
	print(("state=%s,%s,%s,%s"):format(Open77.kvp.get("n"), io.read("a"), io.read("z/n"), io.exists("later")))
	function Step()
		local n = (Open77.kvp.get("n") or 0) + 1
		Open77.kvp.set("n", n) io.write("a", tostring(n)) io.write("z/n", tostring(n))
	end`

func stateOf(t *testing.T, dir string) string {
	p := start(t, dir)
	defer p.quit()
	return regexp.MustCompile(`state=\S+`).FindString(strings.Join(p.opening, "\n"))
}

func TestARestoreIsAllOrNothing(t *testing.T) {
	t.Parallel()
	enginetest.NeedProgram(t, "strace")
	const old = "state=2,2,2,true"
	const restored = "state=1,1,1,false"
	original := withFiles(t, stepper)
	write(t, filepath.Join(original, "resources/keeper/data/z/shipped.lua"), "return 1")
	p := start(t, original)
	p.typeLine("lua keeper Step()\nbackup b.zip")
	p.await(p.replies, "wrote")
	p.typeLine(`lua keeper Step() Open77.io.write("later", "")`)
	p.quit()
	stride := 1
	if testing.Short() {
		stride = 4
	}
	// strace stops the restore at its nth call of a kind, by a kill or as a full disk would.
	for _, fault := range []string{"/^rename:signal=KILL", "/^rename:error=ENOSPC", "write:error=ENOSPC"} {
		reached := true
		for n := 1; reached && n < 40; n += stride {
			dir := filepath.Join(t.TempDir(), "server")
			shell(t, original, fmt.Sprintf("cp -a . %q", dir))
			trace := filepath.Join(dir, "trace")
			restore := exec.Command("strace", "-f", "-o", trace, "-e", fmt.Sprintf("inject=%s:when=%d", fault, n),
				"readyroom", "restore", filepath.Join(dir, "b.zip"), dir)
			output, err := restore.CombinedOutput()
			reached = err != nil || strings.Contains(contentOf(t, trace), "INJECTED")
			state := stateOf(t, dir)
			isAllOrNothing := state == restored || state == old && err != nil
			if !isAllOrNothing || n == 1 && !reached {
				t.Fatalf("%s at %d: %s after %v: %s", fault, n, state, err, output)
			}
			expectText(t, contentOf(t, dir, "resources/keeper/data/z/shipped.lua"), "return 1")
		}
	}
}

func TestABackupIsOfOneInstant(t *testing.T) {
	t.Parallel()
	dir := withFiles(t, stepper)
	for n := range 300 {
		write(t, filepath.Join(dir, fmt.Sprint("resources/keeper/data/many/", n)), "x")
	}
	p := start(t, dir, "--set", "simulation.tickRate=240", "--set", "resources.dataRoot=saved")
	p.typeLine("lua keeper Step() CreateThread(function() while true do Step() Wait(0) end end)")
	for n := range 4 {
		p.typeLine(fmt.Sprintf("backup %d.zip", n))
		p.await(p.replies, "wrote")
	}
	p.quit()
	for n := range 4 {
		to := withFiles(t, stepper)
		runIn(t, to, 0, "restore", filepath.Join(dir, fmt.Sprintf("%d.zip", n)))
		state := strings.Split(strings.TrimPrefix(stateOf(t, to), "state="), ",")
		many, _ := os.ReadDir(filepath.Join(to, "resources/keeper/data/many"))
		if state[0] == "nil" || state[0] != state[1] || state[0] != state[2] || len(many) != 300 {
			t.Errorf("backup %d has %v and %d files", n, state, len(many))
		}
	}
}
