package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// strace fails the calls as exFAT and shared folders do.
func TestADiskWithoutHardLinksStopsNothing(t *testing.T) {
	t.Parallel()
	enginetest.NeedProgram(t, "strace")
	const noLinks = "--inject=linkat:error=EPERM"
	disks := map[string][]string{"no hard links": {noLinks}}
	if runtime.GOARCH == "amd64" { // Elsewhere, every rename may be a call of renameat2.
		disks["plain renames only"] = []string{noLinks, "--inject=renameat2:error=EINVAL"}
	}
	for kind, faults := range disks {
		t.Run(kind, func(t *testing.T) {
			dir := withFiles(t, stepper)
			run := func(input string, args ...string) string {
				tracing := []string{"-f", "-o", os.DevNull, "--seccomp-bpf", "--trace=linkat,renameat2"}
				command := exec.Command("strace", slices.Concat(tracing, faults, []string{"readyroom"}, args)...)
				command.Stdin = strings.NewReader(input)
				output, err := command.CombinedOutput()
				if err != nil {
					t.Fatalf("%v: %s", err, output)
				}
				return string(output)
			}

			const session = "lua keeper Step()\nbackup b.zip\nlua keeper Step()\nbackup b.zip\nquit\n"
			expectText(t, run(session, "run", dir, "--listen", "127.0.0.1:0"), "never overwrites")
			run("", "restore", filepath.Join(dir, "b.zip"), dir)
			expectText(t, stateOf(t, dir), "state=1,1,1,false")
		})
	}
}

// A change through a hard link in another folder has no event, just as a change from another machine has none.
func TestASaveWithoutAnEventIsReloaded(t *testing.T) {
	t.Parallel()
	dir := withFiles(t, `print("version 0")`)
	elsewhere := filepath.Join(t.TempDir(), "main.lua")
	must(t, os.Link(filepath.Join(dir, "resources/keeper/main.lua"), elsewhere))
	server := clitest.Start(t, dir)

	var log []string
	for _, version := range []string{"version 1", "version 22"} {
		must(t, os.WriteFile(elsewhere, fmt.Appendf(nil, "print(%q)", version), 0o600))
		_, before := server.Await(server.Log, version)
		log = append(log, before...)
	}
	server.Quit()
	if text := strings.Join(log, "\n"); runtime.GOOS == "linux" && strings.Count(text, "polling") != 1 {
		t.Errorf("the log does not say once that it polls:\n%s", text)
	}
}

func TestScriptsChangeTheirFilesDuringABackup(t *testing.T) {
	t.Parallel()
	dir := withFiles(t, `
		local io = Open77.io
		for n = 1, 20 do
			assert(io.write("a/" .. n, ("x"):rep(200000)))
		end
		CreateThread(function()
			while true do
				assert(io.write("a/1", "new"))
				assert(io.append("a/2", "more"))
				assert(io.move("a", "b"))
				assert(io.remove("b/1"))
				assert(io.move("b", "a"))
				Wait(0)
			end
		end)`)
	server := clitest.Start(t, dir, "--set", "simulation.tickRate=240")
	for n := range 5 {
		server.TypeLine(fmt.Sprintf("backup %d.zip", n))
		server.Await(server.Replies, "wrote")
	}
	server.TypeLine(`lua keeper print("done", #Open77.io.list("a"))`)
	count, before := server.Await(server.Log, "done\t")
	server.Quit()

	expectText(t, count, "done\t19")
	if log := strings.Join(append(server.StartupLog, before...), "\n"); strings.Contains(log, " ERR ") {
		t.Errorf("a change failed:\n%s", log)
	}
}
