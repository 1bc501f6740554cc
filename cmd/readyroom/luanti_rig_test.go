package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/clitest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// This file runs Luanti's real server and client for the tests in luanti_test.go.

const luantiServerSettings = `
mg_name = flat
mg_flags = nocaves,nodungeons,nodecorations
mgflat_ground_level = 2
chunksize = 2
max_block_generate_distance = 2
static_spawnpoint = 0,3,0
csm_restriction_flags = 0
chat_message_limit_per_10sec = 100
strip_color_codes = false
`

// The client draws a small picture seldom, since it has no graphics card. Two keys stand in for the mouse buttons.
const luantiClientSettings = `
enable_client_modding = true
enable_sound = false
enable_shaders = false
enable_clouds = false
enable_minimap = false
update_last_checked = disabled
screen_w = 160
screen_h = 120
fps_max = 15
fps_max_unfocused = 15
viewing_range = 20
keymap_dig = KEY_KEY_G
keymap_place = KEY_KEY_U
`

// luantiProgram is a running program of the rig. Its lines are those of both its outputs.
type luantiProgram struct {
	*exec.Cmd
	lines chan string
}

// luantiRig is the lobby example, a Luanti server with the mod, and the client of a player named Ada.
type luantiRig struct {
	t    *testing.T
	host *process
	// home has the game's world and settings, and is the HOME of its programs.
	home           string
	port, display  string
	server, client *luantiProgram
}

// newLuantiRig starts Readyroom, and prepares the game's folders.
func newLuantiRig(t *testing.T) *luantiRig {
	if testing.Short() {
		t.Skip("it runs a real game")
	}
	t.Setenv("PATH", os.Getenv("PATH")+string(os.PathListSeparator)+"/usr/games")
	for _, name := range []string{"minetestserver", "minetest", "Xvfb", "xdotool"} {
		enginetest.NeedProgram(t, name)
	}

	r := &luantiRig{t: t, home: t.TempDir()}
	_, r.port, _ = net.SplitHostPort(enginetest.FreeAddress(t))
	copyFolder(t, "testdata/luanti/game", r.path("world/game"))
	copyFolder(t, "../../examples/luanti/mod/readyroom", r.path("world/worldmods/readyroom"))
	write(t, r.path("world/world.mt"), "gameid = world\nbackend = sqlite3\nauth_backend = files\n")
	copyFolder(t, "testdata/luanti/typist", r.path(".minetest/clientmods/typist"))
	write(t, r.path(".minetest/clientmods/mods.conf"), "load_mod_typist = true\n")
	write(t, r.path("client.conf"), luantiClientSettings)

	dir := copyOf(t, "lobby")
	copyFolder(t, "testdata/luanti/remote", filepath.Join(dir, "resources", "remote"))
	r.host = start(t, dir, "--set", "game.kind=link")
	return r
}

func (r *luantiRig) path(name string) string { return filepath.Join(r.home, filepath.FromSlash(name)) }

// launch starts a program, which is killed when the test ends.
func (r *luantiRig) launch(name string, args ...string) *luantiProgram {
	reader, writer, err := os.Pipe()
	must(r.t, err)
	defer writer.Close()

	command := exec.Command(name, args...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.home, "DISPLAY=" + r.display, "LP_NUM_THREADS=1"}
	command.Stdout = writer
	command.Stderr = writer
	must(r.t, command.Start())
	program := &luantiProgram{Cmd: command, lines: clitest.Lines(reader)}
	r.t.Cleanup(func() { r.kill(program) })
	return program
}

// kill ends a program as a crash would, and returns its unread lines. They end only when no process has the
// program's output open, so this fails if the program leaves a child behind.
func (r *luantiRig) kill(program *luantiProgram) (unread []string) {
	_ = program.Process.Kill() // It may have ended already.
	_ = program.Wait()
	timeout := time.After(clitest.Timeout)
	for {
		select {
		case line, isOpen := <-program.lines:
			if !isOpen {
				return unread
			}
			unread = append(unread, line)
		case <-timeout:
			r.t.Fatalf("%s has left a process behind", program.Path)
		}
	}
}

// startServer runs the game's server with the example's settings, and with some more that override those.
func (r *luantiRig) startServer(settings ...string) {
	example, err := os.ReadFile("../../examples/luanti/minetest.conf")
	must(r.t, err)
	link := []string{
		"secure.readyroom_url = http://" + r.host.address + "/game",
		"secure.readyroom_token = " + r.host.secret("game-token"),
	}
	all := slices.Concat([]string{string(example), luantiServerSettings}, link, settings)
	write(r.t, r.path("server.conf"), strings.Join(all, "\n")+"\n")

	r.server = r.launch("minetestserver", "--config", r.path("server.conf"), "--logfile", "",
		"--world", r.path("world"), "--port", r.port)
}

// restartHost starts Readyroom again, after it was killed, with the same folder and address.
func (r *luantiRig) restartHost() {
	r.host = start(r.t, r.host.dir, "--set", "game.kind=link", "--listen", r.host.address)
}

// startClient connects Ada, in place of any earlier client.
func (r *luantiRig) startClient() {
	if r.display == "" {
		screen := r.launch("Xvfb", "-displayfd", "1", "-screen", "0", "320x240x24", "-nolisten", "tcp", "-noreset")
		for r.display == "" {
			line, _ := clitest.AwaitLine(r.t, screen.lines, "")
			if line != "" && strings.Trim(line, "0123456789") == "" {
				r.display = ":" + line
			}
		}
		r.t.Cleanup(func() {
			_ = screen.Process.Signal(syscall.SIGTERM) // It then removes its socket.
			_ = screen.Wait()
		})
	}
	if r.client != nil {
		r.kill(r.client)
	}
	r.client = r.launch("minetest", "--config", r.path("client.conf"), "--logfile", "",
		"--address", "127.0.0.1", "--port", r.port, "--name", "Ada", "--password", "secret", "--go")
}

// rejoin connects Ada after a kick, and waits until her client logs a text. The game takes a moment to forget a
// player who has left, and refuses their name until then.
func (r *luantiRig) rejoin(text string) {
	r.t.Helper()
	r.startClient()
	var line string
	for !strings.Contains(line, text) {
		line, _ = clitest.AwaitLine(r.t, r.client.lines, "")
		if strings.Contains(line, "Another client is connected") {
			r.startClient()
		}
	}
}

// ask runs Lua in the game's server, where the variable ada is the player, and returns the results as words.
func (r *luantiRig) ask(source string) string {
	r.t.Helper()
	write(r.t, r.path("question.lua"), source)
	must(r.t, os.Rename(r.path("question.lua"), r.path("world/question.lua")))
	line, _ := clitest.AwaitLine(r.t, r.server.lines, "ANSWER ")
	_, answer, _ := strings.Cut(line, "ANSWER ")
	return answer
}

// awaitAnswer asks the game's server until it gives an answer.
func (r *luantiRig) awaitAnswer(source, want string) {
	r.t.Helper()
	var got string
	describe := func() string { return fmt.Sprintf("%s is %q, not %q", source, got, want) }
	eventually(r.t, describe, func() bool {
		got = r.ask(source)
		return got == want
	})
}

// call calls a function of Open77 with a JSON list of arguments, and returns its result as JSON and its reason.
func (r *luantiRig) call(function, arguments string) string {
	r.t.Helper()
	r.host.typeLine("call " + function + " " + arguments)
	line, _ := r.host.await(r.host.log, "] result ")
	_, result, _ := strings.Cut(line, "] result ")
	return result
}

// awaitResult calls a function of Open77 until its result has a text.
func (r *luantiRig) awaitResult(function, arguments, want string) {
	r.t.Helper()
	var got string
	describe := func() string { return fmt.Sprintf("%s returns %s, without %s", function, got, want) }
	eventually(r.t, describe, func() bool {
		got = r.call(function, arguments)
		return strings.Contains(got, want)
	})
}

// say has Ada's client send a line of chat.
func (r *luantiRig) say(text string) {
	r.t.Helper()
	r.ask(`core.chat_send_player("Ada", [==[TYPE ` + text + `]==])`)
}

// awaitTold waits until the client has shown a line that contains a text, and returns that line.
func (r *luantiRig) awaitTold(text string) string {
	r.t.Helper()
	line, _ := clitest.AwaitLine(r.t, r.client.lines, text)
	_, told, _ := strings.Cut(line, "TOLD ")
	return told
}

// press holds a key of the client down while a function runs. The server names that key's control.
func (r *luantiRig) press(key, control string, meanwhile func()) {
	r.t.Helper()
	isDown := "return ada:get_player_control()." + control
	r.xdotool("search", "--name", "Minetest|Luanti", "windowfocus", "--sync", "keydown", "--window", "0", key)
	r.awaitAnswer(isDown, "true")
	meanwhile()
	r.xdotool("keyup", key)
	r.awaitAnswer(isDown, "false")
}

func (r *luantiRig) xdotool(args ...string) {
	r.t.Helper()
	command := exec.CommandContext(r.t.Context(), "xdotool", args...)
	command.Env = append(os.Environ(), "DISPLAY="+r.display)
	if output, err := command.CombinedOutput(); err != nil {
		r.t.Fatalf("xdotool: %v: %s", err, output)
	}
}
