package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

// writeVersion writes a resource whose scripts add up their versions, so that a mixture or a part shows.
func writeVersion(t *testing.T, dir string, version int) {
	write(t, filepath.Join(dir, "sum/open77.lua"), `server_script "parts/*.lua" server_script "main.lua"`)
	write(t, filepath.Join(dir, "sum/main.lua"), `print("total=" .. Total)`)
	for n := range 5 {
		code := fmt.Sprintf("Total = (Total or 0) + %d --%s", version, strings.Repeat("x", 40_000+version))
		write(t, filepath.Join(dir, fmt.Sprintf("sum/parts/%d.lua", n)), code)
	}
}

// deploys are the ways to replace the resources in the folder v1 with those in v2. Each has the program that it
// needs, a script that sets the server up, and a script that deploys while the server runs.
var deploys = map[string]struct{ program, prepare, deploy string }{
	"slow rsync": {"rsync", "cp -r v1 resources", "rsync -a --bwlimit=80 --delete v2/ resources/"},
	"cp":         {"cp", "cp -r v1 resources", "rm -r resources; cp -r v2 resources"},
	"git": {
		program: "git",
		prepare: `
			commit() { git -c user.name=test -c user.email=test@localhost commit -qam "$1"; }
			cp -r v2 resources; cd resources
			git init -q; git add .; commit 2; git tag two
			cp -r ../v1/. .; commit 1`,
		deploy: "cd resources; git checkout -q two",
	},
	"file by file": {
		program: "cp",
		prepare: "cp -r v1 resources",
		deploy: `
			rm -r resources; sleep 0.3
			mkdir -p resources/sum/parts; cd v2
			for f in sum/*.lua sum/parts/*; do cp $f ../resources/$f; sleep 0.2; done`,
	},
	"link of all":  {"ln", "ln -s v1 resources", "ln -sfn v2 resources"},
	"link of one":  {"ln", "mkdir resources; ln -s ../v1/sum resources/sum", "ln -sfn ../v2/sum resources/sum"},
	"link on path": {"ln", "ln -s v1 current; ln -s current resources", "ln -sfn v2 current"},
}

func TestADeployIsOneReloadOfWholeCode(t *testing.T) {
	for name, way := range deploys {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			enginetest.NeedProgram(t, way.program)
			dir := t.TempDir()
			writeVersion(t, filepath.Join(dir, "v1"), 1)
			writeVersion(t, filepath.Join(dir, "v2"), 20)
			shell(t, dir, way.prepare)
			p := start(t, dir)

			shell(t, dir, way.deploy)
			line, before := p.await(p.log, "total=")
			if !strings.Contains(line, "total=100") || len(before) > 0 {
				t.Fatal(before, line)
			}

			write(t, filepath.Join(dir, "resources/sum/main.lua"), `print("saved afterwards")`)
			p.await(p.log, "saved afterwards")
		})
	}
}

func TestLuaThatIsShippedInDataRunsAndReloads(t *testing.T) {
	t.Parallel()
	dir := withFiles(t, `print("got " .. Listed .. require("data.deep." .. "items"))`)
	keeper := filepath.Join(dir, "resources/keeper")
	write(t, filepath.Join(keeper, "open77.lua"), `server_script "data/*.lua" `+filesManifest)
	write(t, filepath.Join(keeper, "data/listed.lua"), `Listed = "a"`)
	write(t, filepath.Join(keeper, "data/deep/items.lua"), `return "b"`)
	write(t, filepath.Join(keeper, "data", strings.Repeat("deeper/", 20), "saved.json"), "{}")
	p := start(t, dir)
	expectText(t, strings.Join(p.opening, "\n"), "got ab")
	write(t, filepath.Join(keeper, "data/deep/items.lua"), `return "c"`)
	p.await(p.log, "got ac")
	write(t, filepath.Join(keeper, "data/listed.lua"), `Listed = "d"`)
	p.await(p.log, "got dc")
}

func TestNoChangeOfTheDataRootHidesData(t *testing.T) {
	dir := withFiles(t, `Open77.io.append("runs/count", "x") print("runs=" .. #Open77.io.read("runs/count"))`)
	run := func(want string, args ...string) {
		t.Helper()
		p := start(t, dir, args...)
		expectText(t, strings.Join(p.opening, "\n"), want)
		p.quit()
	}
	run("runs=1")
	run("runs=2", "--set", "resources.dataRoot=saved")
	run("runs=3", "--set", "resources.dataRoot=saved")
	expectText(t, runIn(t, dir, 1, "run", "--listen", "127.0.0.1:0"), "resources.dataRoot", "saved")
	shell(t, dir, "mv saved moved; rm -r resources/keeper/data")
	run("runs=4", "--set", "resources.dataRoot=moved")
}
