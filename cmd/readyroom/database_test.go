package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

func TestEveryFailedLastSaveIsLogged(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "resources/bank/open77.lua"), `server_script "main.lua" permission "database.access"`)
	write(t, filepath.Join(dir, "resources/bank/main.lua"), `AddEventHandler("onResourceStop", function()
		for n = 1, 100 do MySQL.update("UPDATE purses SET coins = ?", {n}) end
	end)`)
	p := start(t, dir, "--set", "database.url=mysql://game:pw@"+enginetest.FreeAddress(t)+"/game")
	p.quit()
	logged := 0
	for line := range p.log {
		if strings.Contains(line, "bank/main.lua:2: the UPDATE failed: database_unreachable") {
			logged++
		}
	}
	if logged != 100 {
		t.Errorf("%d of 100 were logged", logged)
	}
}

func TestScriptedSQLKeepsTheRealRules(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "resources/bank/open77.lua"), `server_script "main.lua" permission "database.access"`)
	write(t, filepath.Join(dir, "resources/bank/main.lua"), `function Send(sql)
		MySQL.query(sql, function(_, reason) Heard = (Heard or "") .. sql .. ": " .. (reason or "ok") .. "; " end)
	end`)
	write(t, filepath.Join(dir, "resources/bank/tests/bank_test.lua"), `it("keeps order and limits", function()
		server.configure({ database = { maxRows = 1 } })
		server.sql("DELETE", { delayMs = 1000 })
		server.sql("SELECT a", { delayMs = 40000 })
		server.sql("SELECT b", { rows = { { b = 1 }, { b = 2 } } })
		server.run("bank", 'Send("DELETE") Send("SELECT a") Send("SELECT b") Send("UPDATE")')
		server.advance(60000)
		expect(server.run("bank", "return (Heard:gsub(': it has[^;]*', ''))"))
			.toEqual("DELETE: ok; SELECT b: result_too_large; SELECT a: database_timeout; UPDATE: ok; ")
	end)`)
	runIn(t, dir, 0, "test")
}
