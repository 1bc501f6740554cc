package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

const clientPackage = clitest.Root + "/console/page/client"

// runProgram runs an outside program in a folder, and returns its standard output.
func runProgram(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	enginetest.NeedProgram(t, program)
	var problems strings.Builder
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	command.Stderr = &problems
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", program, strings.Join(args, " "), err, output, &problems)
	}
	return string(output)
}

// runNode runs Node with a global WebSocket, for which Node 20 needs a flag.
func runNode(t *testing.T, dir string, args ...string) string {
	t.Helper()
	if runProgram(t, dir, "node", "--print", "typeof WebSocket") == "undefined\n" {
		args = append([]string{"--experimental-websocket"}, args...)
	}
	return runProgram(t, dir, "node", args...)
}

func TestTheClientLibraryInNode(t *testing.T) {
	dependOn(t, clientPackage)
	t.Log(runNode(t, clientPackage, "--test", "--test-timeout=120000", "test/clock.test.js", "test/server.test.js"))
}

// writeManualClient starts the server of docs/clients.md, and writes that page's client for it into a file.
func writeManualClient(t *testing.T, path, library string) *clitest.Command {
	server := clitest.Start(t, clitest.CopyManualPage(t, "clients.md"))
	write(t, path, blocksOf(t, "docs/clients.md", "js")[0])
	edit(t, path, "127.0.0.1:7777", server.Address, "./readyroom.mjs", library)
	return server
}

func TestTheClientOfTheManual(t *testing.T) {
	dir := t.TempDir()
	server := writeManualClient(t, filepath.Join(dir, "buy.mjs"), "./readyroom.mjs")
	status, library := server.Request("", "/readyroom.js", "")
	if status != http.StatusOK {
		t.Fatalf("/readyroom.js has the status %d", status)
	}
	write(t, filepath.Join(dir, "readyroom.mjs"), library)

	expectText(t, runNode(t, dir, "buy.mjs"), blocksOf(t, "docs/clients.md", "text")[0])
}

// typedMistakes compiles only if the package's types are found and are precise.
const typedMistakes = `
	import { Client, ReadyroomError, type StatusChange } from "readyroom";

	// @ts-expect-error
	const client = new Client("http://127.0.0.1:1", { ticket: 5 });
	// @ts-expect-error
	client.on("session:welcome", (welcome) => welcome.playerID);
	// @ts-expect-error
	client.onStatus((change: StatusChange) => change.status === "offline");
	// @ts-expect-error
	client.bags.clear();

	new Client("http://127.0.0.1:1", { ticket: async () => "fresh", WebSocket });
	client.on("shop:receipt", (item: string, price: number) => item.repeat(price));
	const price: number = await client.call<number>("shop", "price");
	new ReadyroomError("why").code.repeat(price);
`

func TestThePackedClientLibraryRunsAndHasTypes(t *testing.T) {
	dependOn(t, clientPackage)
	source, err := filepath.Abs(clientPackage)
	must(t, err)
	dir := t.TempDir()
	write(t, filepath.Join(dir, "package.json"), `{"type": "module"}`)
	archive := strings.TrimSpace(runProgram(t, dir, "npm", "pack", "--offline", source))
	runProgram(t, dir, "npm", "install", "--offline", "--no-audit", "./"+archive)

	writeManualClient(t, filepath.Join(dir, "buy.js"), "readyroom")
	expectText(t, runNode(t, dir, "buy.js"), blocksOf(t, "docs/clients.md", "text")[0])

	must(t, os.Rename(filepath.Join(dir, "buy.js"), filepath.Join(dir, "buy.ts")))
	write(t, filepath.Join(dir, "mistakes.ts"), typedMistakes)
	runProgram(t, dir, "tsc", "--strict", "--noEmit", "--module", "nodenext", "buy.ts", "mistakes.ts")
}
