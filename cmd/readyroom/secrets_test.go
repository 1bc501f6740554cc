package main

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/enginetest"
)

// Every secret of the test has this in it, so that one search finds any.
const mark = "zq7Secret"

// prying asks for secrets in the ways that a resource has.
const prying = `
CreateThread(function()
	print(pcall(MySQL.query.await, "SELECT 1"))
	local names = {
		"database.url", "fleet.url", "controller.webhookUrl",
		"mysql_connection_string", "READYROOM_TOKEN", "rcon_password",
	}
	for _, name in ipairs(names) do
		print(GetConvar(name, "none"))
	end
	print(Open77.io.read("../../../server.jsonc"), LoadResourceFile("prying", "../../server.jsonc"))
	Open77.controller.emit("pried")
	print("pried")
end)`

// settingsMistakes are replacements that each break the settings near a secret, so that an error might quote it.
var settingsMistakes = []struct{ right, wrong string }{
	{"mysql://", "postgres://"},
	{"mysql://", ""},
	{"nats://", ":"},
	{"http://", "ftp://"},
	{"http://", ""},
	{"@", "%zz@"},
	{"@", "@["},
	{"@", "/#@"},
	{"@", `\q@`},
	{"@", `"@`},
	{`"url": `, `"url": [`},
	{`"url": "`, `"uri": "`},
	{`"mysql://user:`, ""},
	{`"url": "mysql`, `"url": ["` + mark + `"], "x": "`},
	{`"debug"`, `"debug"}, "rcon": {"password": "` + mark + `"`},
}

// operatorRoutes are the routes whose answers are searched for secrets.
var operatorRoutes = []string{
	"/", "/page/state", "/metrics", "/healthz", "/control", "/control/events?from=x", "/control/events",
	"/exec", "/page/login", "/page/ticket", "/play",
}

// TestNoSecretIsEverShown collects all that the commands, the log and the routes say, and searches it for the mark.
func TestNoSecretIsEverShown(t *testing.T) {
	for _, name := range []string{"TOKEN", "TICKET_KEY", "WEBHOOK_TOKEN", "RCON_PASSWORD"} {
		t.Setenv("READYROOM_"+name, name+mark+strings.Repeat("x", 32))
	}
	token := "TOKEN" + mark + strings.Repeat("x", 32)
	nobody := enginetest.FreeAddress(t)
	rcon := enginetest.FreeAddress(t)

	dir := copyOf(t, "match")
	const manifest = `server_script "main.lua" permissions {"database.access", "controller", "filesystem.read"}`
	write(t, filepath.Join(dir, "resources/prying/open77.lua"), manifest)
	write(t, filepath.Join(dir, "resources/prying/main.lua"), prying)
	settings := strings.NewReplacer("MARK", mark, "NOBODY", nobody, "RCON", rcon).Replace(`{
		"logging": {"level": "debug"}, "rcon": {"listen": "RCON"}, "resources": {"load": ["match", "prying"]},
		"database": {"url": "mysql://user:MARK@NOBODY/game"},
		"fleet": {"url": "nats://user:MARK@NOBODY"},
		"controller": {"webhookUrl": "http://user:MARK@NOBODY/hooks/MARK?key=MARK"}}`)

	var shown strings.Builder
	run := func(args ...string) string {
		command := exec.Command("readyroom", args...)
		command.Dir = dir
		command.Stdin = strings.NewReader("quit\n")
		output, _ := command.CombinedOutput() // many are meant to fail
		shown.Write(output)
		return string(output)
	}
	for _, mistake := range settingsMistakes {
		write(t, filepath.Join(dir, "server.jsonc"), strings.ReplaceAll(settings, mistake.right, mistake.wrong))
		run("run", "--listen", "127.0.0.1:0")
		run("check")
	}
	write(t, filepath.Join(dir, "server.jsonc"), settings)
	run("fleet", "status")
	run("ticket", "ada")

	p := start(t, dir)
	shown.WriteString(strings.Join(p.opening, "\n"))
	for line := range strings.Lines(run("exec", "help")) {
		if name := strings.Fields(line)[0]; name != "quit" {
			for _, args := range []string{"", " 1", " prying", " set a b"} {
				run("exec", name+args)
			}
		}
	}
	for _, given := range []string{token, token + "wrong"} {
		for _, route := range operatorRoutes {
			for _, body := range []string{"", "{", `{"type": "get_server_status", "line": "status"}`} {
				_, answer := p.ask(given, route, body)
				shown.WriteString(answer)
			}
		}
	}

	// This is an RCON login with a wrong password: its length, the id 1, the type 3, and the password.
	connection, err := net.Dial("tcp", rcon)
	must(t, err)
	fmt.Fprintf(connection, "%c\x00\x00\x00\x01\x00\x00\x00\x03\x00\x00\x00%s\x00\x00", 10+len(mark), mark)
	_, _ = connection.Read(make([]byte, 64))
	must(t, connection.Close())

	p.quit()
	for line := range p.log {
		fmt.Fprintln(&shown, line)
	}
	expectText(t, shown.String(), "pried", "webhook", "NATS", "readyroom_players", "wrong password")
	for line := range strings.Lines(shown.String()) {
		if strings.Contains(line, mark) {
			t.Errorf("%.300s", line)
		}
	}
}
