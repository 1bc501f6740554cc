package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/readyroom/readyroom/internal/enginetest"
)

// These tests run the examples of the pages for server owners. TestConsoleSessionsInTheDocs types their console
// sessions.

// runScript runs a shell script in a folder, and returns all that it prints. Any failing line fails the test.
func runScript(t *testing.T, dir, script string) string {
	t.Helper()
	enginetest.NeedProgram(t, "sh")

	shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
	shell.Dir = dir
	shell.Env = append(os.Environ(), "no_proxy=*")
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	return string(output)
}

func TestTheSettingsOfTheManual(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "server.jsonc"), blocksOf(t, "docs/server.md", "jsonc")[0])
	p := start(t, dir)

	eventually(t, func() string { return "practice did not start on a server for 16" }, func() bool {
		return strings.Contains(runIn(t, dir, 0, "exec", "status"), "0 of 16 players, 1 resource")
	})
	p.typeLine("practice bot")
	p.await(p.replies, "Added a bot")
}

func TestTheHandshakeOfTheManual(t *testing.T) {
	frames := strings.TrimSpace(blocksOf(t, "docs/clients.md", "json")[0])
	hello, welcome, _ := strings.Cut(frames, "\n")
	p := start(t, t.TempDir())

	//nolint:bodyclose // The library closes the body.
	socket, _, err := websocket.Dial(t.Context(), "ws://"+p.address+"/play", nil)
	must(t, err)
	defer socket.CloseNow() //nolint:errcheck // The server may have closed it first.
	must(t, socket.Write(t.Context(), websocket.MessageText, []byte(hello)))
	_, answer, err := socket.Read(t.Context())
	must(t, err)

	// The page adds spaces, and writes "..." for the random parts.
	fixedParts := strings.Split(strings.ReplaceAll(welcome, " ", ""), "...")
	expectText(t, string(answer), fixedParts...)
}

func TestTheOperatorsCommandsOfTheManual(t *testing.T) {
	p := start(t, copyOf(t, "persistent"))
	output := runScript(t, p.dir, blocksOf(t, "docs/operating.md", "sh")[0])
	expectText(t, output, "ok\n", "0 of 128 players", "today.zip", "/#code=")
}

func TestTheControllerOfTheManual(t *testing.T) {
	enginetest.NeedProgram(t, "curl")
	p := start(t, copyOf(t, "match"))
	eventually(t, p.events, func() bool { return strings.Contains(p.events(), "map_start") })

	toThisServer := strings.NewReplacer("examples/match", ".", "127.0.0.1:7777", p.address)
	output := runScript(t, p.dir, toThisServer.Replace(blocksOf(t, "docs/controller.md", "sh")[0]))
	expectText(t, output, `"reply_to":"a1"`, `"ok":true`, `"reason":"canceled"`)
}

func TestTheFleetOfTheManual(t *testing.T) {
	t.Parallel()
	address := enginetest.FreeAddress(t)
	natsAt(t, address)()

	dir := t.TempDir()
	settings := strings.Replace(blocksOf(t, "docs/fleet.md", "jsonc")[0], "127.0.0.1:4222", address, 1)
	write(t, filepath.Join(dir, "server.jsonc"), settings)
	write(t, filepath.Join(dir, "roster.jsonc"), blocksOf(t, "docs/match.md", "json")[0])
	p := start(t, dir)
	p.await(p.log, "joined the fleet")

	expectText(t, runScript(t, dir, blocksOf(t, "docs/fleet.md", "sh")[1]), "semi-1 queued", p.address)
	eventually(t, p.events, func() bool { return strings.Contains(p.events(), `"match_id":"semi-1"`) })
}
