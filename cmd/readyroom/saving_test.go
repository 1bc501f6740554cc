package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
)

func TestTheManualsCountOutlastsASaveAndAQuit(t *testing.T) {
	dir := clitest.CopyManualPage(t, "resources.md")
	p := start(t, dir)
	p.typeLine("sim join Ada\nsim join Bob")
	p.await(p.replies, "Bob joined")
	edit(t, filepath.Join(dir, "resources/visits/main.lua"), "so far", "by now")
	p.await(p.log, "2 visits by now")
	p.typeLine("sim join Cy\nquit")
	must(t, p.Wait())
	expectText(t, strings.Join(start(t, dir).opening, "\n"), "3 visits by now")
}

// unhurried has handlers that need several turns of the loop, as those that await queries do.
const unhurried = `
	print("found", Open77.kvp.get("left", 0), Open77.kvp.get("steps", 0))
	AddEventHandler("onPlayerDisconnected", function()
		Wait(50)
		Open77.kvp.increment("left")
	end)
	AddEventHandler("onResourceStop", function()
		for _ = 1, 5 do
			Wait(10)
			Open77.kvp.increment("steps")
		end
	end)`

func TestASignalAndTheConsoleBothWaitForWorkInFlight(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "resources/a/open77.lua"), `server_script "main.lua"`)
	write(t, filepath.Join(dir, "resources/a/main.lua"), unhurried)
	p := start(t, dir)
	p.typeLine("sim join Ada\nreload a\nlua a Open77.kvp.get('steps') * 1000 + GetCurrentResourceGeneration()")
	p.await(p.replies, "a reloaded")
	p.await(p.replies, "5002")
	must(t, p.Process.Signal(syscall.SIGTERM))
	must(t, p.Wait())
	expectText(t, strings.Join(start(t, dir).opening, "\n"), "found\t1\t10")
}

func TestSavingTheReadmesExampleOrTheStarterAdmitsNobody(t *testing.T) {
	starter := t.TempDir()
	runIn(t, starter, 0, "new", ".")
	for holder, dir := range map[string]string{"creator": copyOf(t, "lobby"), "rules": starter} {
		p := start(t, dir)
		p.typeLine("sim join Ada")
		p.await(p.replies, "Ada joined")
		script := filepath.Join(dir, "resources", holder, "main.lua")
		edit(t, script, "Open77.ready.participate", " Open77.ready.participate")
		p.await(p.log, "["+holder+"] reloaded")
		p.typeLine("ready")
		p.await(p.replies, "player 1 (session 1) held by "+holder)
	}
}

func TestDeletingAndRewritingTheResourcesKeepsTheDoorShutAndTheOperatorsChoices(t *testing.T) {
	source := clitest.CopyManualPage(t, "access.md")
	dir := t.TempDir()
	write(t, filepath.Join(source, "resources/stopped/open77.lua"), `version "1.0.0"`)
	write(t, filepath.Join(source, "resources/ensured/open77.lua"), `auto_start false`)
	write(t, filepath.Join(source, "resources/watcher/open77.lua"), `server_script "main.lua"`)
	write(t, filepath.Join(source, "resources/watcher/main.lua"),
		`AddEventHandler("onResourceListRefresh", function() print("changed") end)`)
	copyFolder(t, source, dir)
	p := start(t, dir)
	p.typeLine("stop stopped\nensure ensured")
	p.await(p.replies, "ensured started")

	must(t, os.RemoveAll(filepath.Join(dir, "resources")))
	p.await(p.log, "changed")
	p.typeLine("sim join Mallory")
	p.await(p.log, "Not you.")
	copyFolder(t, source, dir)
	p.await(p.log, "changed")
	p.typeLine("resources")
	ensured, _ := p.await(p.replies, "ensured ")
	stopped, _ := p.await(p.replies, "stopped  ")
	expectText(t, ensured, "running")
	expectText(t, stopped, "1.0.0    stopped")
}
