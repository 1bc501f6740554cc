package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
)

func TestThePatternsOfPublishedOpen77Resources(t *testing.T) {
	expectText(t, runIn(t, "testdata/open77", 0, "test"), " passed, 0 failed")
}

func TestTheStandInsOfTheManual(t *testing.T) {
	dir := clitest.CopyManualPage(t, "stand-ins.md")
	expectText(t, runIn(t, dir, 1, "check"), "readyroom stub")
	written := runIn(t, dir, 0, "stub")
	if want := blocksOf(t, "docs/stand-ins.md", "text")[0]; filepath.ToSlash(written) != want {
		t.Errorf("stub said:\n%s\nbut the manual has:\n%s", written, want)
	}
	script, err := os.ReadFile(filepath.Join(dir, "resources/stand-ins/game_vehicles/stand_in.lua"))
	must(t, err)
	expectText(t, string(script), blocksOf(t, "docs/stand-ins.md", "lua")[2])

	runIn(t, dir, 0, "check")
	expectText(t, runIn(t, dir, 0, "test"), "1 passed, 0 failed")
	expectText(t, runIn(t, dir, 0, "explore", "--schedules", "50"), "0 findings")

	p := start(t, dir)
	p.typeLine("sim join Ada\nsim say 1 /van")
	p.await(p.log, `[game_vehicles] garage calls create({"record":"van"})`)
	p.typeLine("status")
	p.await(p.replies, "stand-ins are running, and only pretend to do their job: game_vehicles, open77_keys")
	p.await(p.log, "[open77_keys] garage calls give(1, 1)")
	p.typeLine(`lua garage ("%d and %d"):format(Open77.weather.kinds.rain, Open77.weather.wind.speed())`)
	p.await(p.replies, "2 and 7")
}

func TestTheSharedCodeOfTheManual(t *testing.T) {
	dir := clitest.CopyManualPage(t, "resources.md")
	p := start(t, dir)
	write(t, filepath.Join(dir, "resources/greetings/words.lua"), `return { welcome = "Come in!" }`)
	p.await(p.log, "[door] Come in!")
}
