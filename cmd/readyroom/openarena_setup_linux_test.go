package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/readyroom/readyroom/internal/clitest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

const (
	openArenaServer = "/usr/games/openarena-server"
	openArenaClient = "/usr/games/openarena"
)

// openArenaWitness logs what the host believes.
const openArenaWitness = `
AddEventHandler("readyroom:game:mapStart", function(map) print("started " .. map) end)
AddEventHandler("readyroom:game:mapEnd", function(result)
	print(("ended by %s, ct %d, t %d"):format(result.reason, result.scores.ct, result.scores.t))
end)
AddEventHandler("onPlayerDisconnected", function(id) print("gone " .. id) end)
AddEventHandler("open77:playerDied", function(id) print(GetPlayerIdentifier(tonumber(id)) .. " has died") end)
RegisterCommand("me", function(id, args)
	print(("%s says %s"):format(GetPlayerIdentifier(id), table.concat(args, " ")))
	Open77.chat.send(id, "you said " .. table.concat(args, " "))
end)
function show(promise) CreateThread(function() print("answer", promise:await()) end) end
`

// openArena is examples/openarena, running with the real game on a free port of loopback.
type openArena struct {
	*clitest.Command
	t            *testing.T
	dir          string
	port, screen string
	// gameProcess is the id of the dedicated server's process, and of its process group.
	gameProcess int
}

func startOpenArena(t *testing.T) *openArena {
	if testing.Short() {
		t.Skip("it runs a real game")
	}
	for _, program := range []string{openArenaServer, openArenaClient, "Xvfb"} {
		enginetest.NeedProgram(t, program)
	}

	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	clitest.Must(t, err)
	_, port, _ := net.SplitHostPort(socket.LocalAddr().String())
	socket.Close()

	a := &openArena{t: t, dir: clitest.CopyExample(t, "openarena"), port: port, screen: startOpenArenaScreen(t)}
	clitest.EditFile(t, filepath.Join(a.dir, "server.jsonc"), "27960", port, `"door", `, `"door", "witness", `)
	witness := filepath.Join(a.dir, "resources", "witness")
	clitest.WriteFile(t, filepath.Join(witness, "main.lua"), openArenaWitness)
	clitest.WriteFile(t, filepath.Join(witness, "open77.lua"), `resource "witness"
		version "1.0.0"
		permissions { "network.events", "game.control", "game.command", "players.identity.sensitive" }
		server_script "main.lua"`)
	a.run()
	return a
}

// run starts Readyroom, and waits for the game.
func (a *openArena) run() {
	a.t.Chdir(a.dir) // The console's @FILE starts from there.
	a.Command = clitest.Start(a.t, ".", "--set", "game.rosterByName=true")
	a.awaitGame()
}

func (a *openArena) awaitGame() {
	a.t.Helper()
	// The first start may be logged before the address is.
	const started = "started the game's server as process"
	line := strings.Join(a.StartupLog, "\n")
	a.StartupLog = nil
	if !strings.Contains(line, started) {
		line = a.logs(started)
	}
	a.gameProcess, _ = strconv.Atoi(regexp.MustCompile(`process (\d+)`).FindStringSubmatch(line)[1])
	_, before := a.Await(a.Log, "started oa_dm1")
	if log := strings.Join(before, "\n"); strings.Contains(log, " ERR ") {
		a.t.Fatal(log)
	}
}

// logs waits for a line of Readyroom's log.
func (a *openArena) logs(text string) string {
	a.t.Helper()
	line, _ := a.Await(a.Log, text)
	return line
}

// expect waits until a Lua expression, which has no side effects, has a value.
func (a *openArena) expect(expression, want string) {
	a.t.Helper()
	var got string
	clitest.Eventually(a.t, func() string { return expression + " is " + got }, func() bool {
		a.TypeLine(fmt.Sprintf(`lua witness print("value=" .. tostring(%s))`, expression))
		_, got, _ = strings.Cut(a.logs("[witness] value="), "value=")
		return strings.HasPrefix(got, want)
	})
}

// awaitNoGame waits until no process of the game's group is left, other than one that only waits to be reaped.
func (a *openArena) awaitNoGame() {
	a.t.Helper()
	isAlive := regexp.MustCompile(fmt.Sprintf(`\) [^Z] \d+ %d `, a.gameProcess))
	var survivor []byte
	clitest.Eventually(a.t, func() string { return "left behind: " + string(survivor) }, func() bool {
		paths, _ := filepath.Glob("/proc/[0-9]*/stat")
		for _, path := range paths {
			survivor, _ = os.ReadFile(path) // The process may have ended meanwhile.
			if isAlive.Match(survivor) {
				return false
			}
		}
		return true
	})
}

// startForTest starts a program that ends with the test, and returns its input and the lines that it prints.
func startForTest(t *testing.T, command *exec.Cmd, stop os.Signal) (io.Writer, chan string) {
	reader, writer, err := os.Pipe()
	clitest.Must(t, err)
	defer writer.Close()
	command.Stdout = writer
	command.Stderr = writer
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	input, err := command.StdinPipe()
	clitest.Must(t, err)
	clitest.Must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(stop)
		_ = command.Wait()
	})
	return input, clitest.Lines(reader)
}

// startOpenArenaScreen returns the name of a new X display.
func startOpenArenaScreen(t *testing.T) string {
	screen := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24")
	_, lines := startForTest(t, screen, syscall.SIGTERM)
	for line := range lines {
		if _, err := strconv.Atoi(line); err == nil {
			return ":" + line
		}
	}
	t.Fatal("Xvfb has ended")
	return ""
}

// gamer is the game's real client, which draws nothing.
type gamer struct {
	arena  *openArena
	input  io.Writer
	output chan string
}

// launch starts a client, and has it connect.
func (a *openArena) launch(name string, extra ...string) *gamer {
	args := strings.Fields(`+set r_norefresh 1 +set s_initsound 0 +set r_fullscreen 0 +set r_mode 0 +set r_picmip 8
		+set com_maxfps 30 +set net_enabled 1 +set net_ip 127.0.0.1 +set net_port 0 +set com_introplayed 1`)
	args = append(append(args, extra...), "+set", "name", name, "+connect", "127.0.0.1:"+a.port)
	client := exec.Command(openArenaClient, args...)
	client.Env = append(os.Environ(), "HOME="+a.t.TempDir(), "DISPLAY="+a.screen, "LP_NUM_THREADS=1")

	g := &gamer{arena: a}
	g.input, g.output = startForTest(a.t, client, syscall.SIGKILL) // It can hang on SIGTERM.
	return g
}

// join starts a client, and waits until the example has greeted it.
func (a *openArena) join(name string, extra ...string) *gamer {
	a.t.Helper()
	g := a.launch(name, extra...)
	g.sees("Press T")
	return g
}

// types enters a command at the client's console.
func (g *gamer) types(command string) {
	_, err := io.WriteString(g.input, command+"\n")
	clitest.Must(g.arena.t, err)
}

func (g *gamer) says(line string) { g.types(`say "` + line + `"`) }

func (g *gamer) connects() { g.types("connect 127.0.0.1:" + g.arena.port) }

// sees waits for a line on the client's console.
func (g *gamer) sees(text string) {
	g.arena.t.Helper()
	clitest.AwaitLine(g.arena.t, g.output, text)
}

// isOn asks the game for the player's team until that is the wanted one: Red, Blue or Spectator.
func (g *gamer) isOn(want string) {
	g.arena.t.Helper()
	var got string
	clitest.Eventually(g.arena.t, func() string { return "the game says: " + got }, func() bool {
		g.types("team")
		got, _ = clitest.AwaitLine(g.arena.t, g.output, " team")
		return got == want+" team"
	})
}

// seesMenu waits until the client has left the game, and is back at its menu.
func (g *gamer) seesMenu() { g.sees("arenas parsed") }
