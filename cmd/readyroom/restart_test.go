//go:build unix

package main

import (
	"path/filepath"
	"testing"
)

func TestAScheduledRestartRunsTheServerAgainOnItsData(t *testing.T) {
	if testing.Short() {
		t.Skip("the shortest delay of a restart is 5 s")
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "resources/a/open77.lua"), `server_script "main.lua" permission "runtime.restart"`)
	write(t, filepath.Join(dir, "resources/a/main.lua"), `
		AddEventHandler("open77:admin:serverShuttingDown", function(why) Open77.kvp.set("why", why) end)
		if Open77.kvp.has("why") then
			print("back after a " .. Open77.kvp.get("why"))
		else
			Open77.runtime.scheduleRestart(1)
		end`)
	p := start(t, dir)
	p.await(p.log, "back after a restart")
	p.await(p.log, "listening on")
	p.typeLine("quit")
	must(t, p.Wait())
}
