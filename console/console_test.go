package console_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/console"
	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
	"github.com/readyroom/readyroom/stdlib"
)

type desk struct {
	*enginetest.Host
	*console.Console
	t *testing.T
}

func open(t *testing.T, files enginetest.Files) desk {
	h := enginetest.Setup{Modules: []engine.Module{stdlib.Install}, Permissions: []string{"network.events"}}.Start(t, files)
	return desk{h, console.New(h.Public, func() { t.Error("quit") }), t}
}

func (d desk) expect(input string, want ...string) {
	d.t.Helper()
	var out strings.Builder
	d.ServePipe(d.t.Context(), strings.NewReader(input), &out)
	hosttest.ExpectLines(d.t, strings.FieldsFunc(out.String(), func(r rune) bool { return r == '\n' }), want...)
}

var holders = enginetest.Files{
	"zeta": `Open77.ready.participate({reason = "z", timeoutMs = 2000})`,
	"appearance": `Open77.ready.participate()
		AddEventHandler("onPlayerConnected", function(id) Open77.ready.hold(id, "character_creation") end)
		AddEventHandler("onPlayerReady", print)`,
}

func TestTheFourFormsOfReady(t *testing.T) {
	open(t, nil).expect("ready", "participants: none")
	d := open(t, holders)
	d.expect("sim join Ada\r\nsim join Bob", "Ada joined as player 1 (session 1)", "Bob joined as player 2 (session 2)")
	d.expect("ready", "participants: appearance, zeta",
		"player 1 (session 1) held by appearance [character_creation]", "player 1 (session 1) held by zeta [z]",
		"player 2 (session 2) held by appearance [character_creation]", "player 2 (session 2) held by zeta [z]")
	d.Advance(3 * time.Second)
	d.Said()
	d.expect("ready 2", "participants: appearance, zeta", "player 2 (session 2) held by appearance [character_creation]",
		"timeline of player 2 (session 2), Bob:", "  +0.000s connected", "  +0.000s hold by zeta [z]",
		"  +0.000s hold by appearance [character_creation], refreshed 1x, 27s remaining", "  +2.000s hold by zeta expired", "no body yet...")
	d.expect("ready release 2\nready release 2\nready release 9", "released player 2 (session 2) from appearance",
		"player 2 is ready already", "error: no player has the id 9...")
	d.Expect("appearance: 2 cleared")
	d.expect("ready stats", "resource    holds  p50  p99  timeouts", "appearance  1      3s   3s   0", "zeta        2      2s   2s   2")
}

func TestResourceCommands(t *testing.T) {
	d := open(t, enginetest.Files{"a": `print("loaded")`, "bad": "x ="})
	d.expect("status", "up 0s, 0 of 128 players, 1 resources running", "resource bad failed: bad/main.lua:1: ...")
	d.expect("ready", "participants: none", "resource bad failed: ...")
	d.Write(enginetest.Files{"bad": " ", "a": "error('no')", "new": " "})
	d.expect("ensure bad a", "bad started", "error: a was not reloaded: a/main.lua:1: no")
	d.expect("refresh\nstart nw\nstart new\nstart new\nrestart new\nstop new\nreload new", "3 resources found",
		`error: no resource "nw"; did you mean "new"?`, "new started", "new is running already", "new restarted", "new stopped", "error: ...not running...")
	d.expect("resources", "name ...", "a ...running  1...a/main.lua:1: no", "bad ...running  1", "new ...stopped  -")
}

func TestMistakesGetHelp(t *testing.T) {
	open(t, nil).expect("redy\nkick\nsim jion x\nready statz\nhelp kick\n# note\n\n"+strings.Repeat("x", 3<<20)+"\nREADY",
		`error: unknown command "redy"; did you mean "ready"?`, "error: usage: kick ID [REASON]...", "error: usage: sim join NAME...",
		"error: usage: ready [ID] | ready release ID | ready stats", "kick ID [REASON]...  disconnect a player",
		"error: a line is longer than the limit of 1024 KiB", "participants: none")
}

func TestResourcesCommandsAndFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "café menu.txt")
	if err := os.WriteFile(file, []byte("\uFEFFtwo\x1b words"), 0o600); err != nil {
		t.Fatal(err)
	}
	d := open(t, enginetest.Files{"a": `
		RegisterCommand("echo", function(id, args) Open77.chat.send(id, assert(args[1], "nothing")) end, true)
		RegisterCommand("ready", function() print("the gamemode's") end)`})
	d.expect(`echo "@`+file+`"`+"\necho @Ada\necho @missing.json\necho", `two\x1b words`, "@Ada", "error: open missing.json: ...", "error: echo failed: a/main.lua:2: nothing")
	d.Said()
	d.expect("sim join Ada\nsim say 1 /ready\nsim say 1 /quit", "Ada joined ...")
	d.Expect("a: the gamemode's")
}

// realClient is a client that the sim commands must not act for. It keeps the frames that it is sent.
type realClient struct{ frames []string }

func (c *realClient) Send(frame []byte) { c.frames = append(c.frames, string(frame)) }
func (c *realClient) Close()            {}

func TestSimulatedPlayers(t *testing.T) {
	d := open(t, enginetest.Files{"a": `RegisterNetEvent("e", function(...) print(source, json.encode({...})) end)`})
	human := &realClient{}
	d.Act(func() { d.Connect(engine.Identity{Identifier: "real", Name: "real"}, human) })
	d.expect(`sim join "Ada L" steam:1`+"\nsim spawn 2\n"+`sim emit 2 e {"a": [1, 2]} "x y" 3`+"\nsim emit 2 e word\nsim leave 1\nsay hello  all\nstatus",
		"Ada L joined as player 2 (session 2)", "error: argument 1 is not JSON...", "error: player 1 is not simulated", "server: hello  all",
		"up ...", "id ...", "1 ...none", "2   Ada L  steam:1 ...ready  alive")
	d.Expect(`a: 2 [{"a":[1,2]},"x y",3]`)
	d.expect("sim leave 2\nkick 1 be nice", "kicked player 1")
	hosttest.ExpectLines(t, human.frames[1:], `..."text":"hello  all"}]`, `["session:closed","be nice"]`)
}

func TestCompletion(t *testing.T) {
	d := open(t, holders)
	d.Join("ada")
	for line, want := range map[string]string{
		"rel": "reload ", "ensure zeta a": "appearance ", "ready ": "1 release stats ", "ready release ": "1 ", "sim sp": "spawn ", "kick 1 ": "",
	} {
		if _, got := d.Complete(t.Context(), line); strings.Join(got, "") != want {
			t.Errorf("%q completes to %q", line, got)
		}
	}
}

func FuzzLine(f *testing.F) {
	for _, line := range []string{`sim emit 1 "a b" {"x": [1]}`, `sim say 1 /x "y`, "ban 1 7d a  b", "tunables set a b @c", "ready release 1", "help sim"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		d := open(t, holders)
		d.expect("sim join Ada", "...")
		if strings.Contains(strings.ToLower(line), "quit") {
			return
		}
		_, _ = d.Execute(t.Context(), console.Request{Line: line}) // most are refused
		d.expect("ready 99", "error: ...")
	})
}
