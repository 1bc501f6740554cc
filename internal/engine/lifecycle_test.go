package engine_test

import (
	"fmt"
	"testing"
	"testing/fstest"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/engine"
)

// ownStartStopLogger prints the resource's own starts and stops.
const ownStartStopLogger = `for _, event in ipairs({"Start", "Stop"}) do
	AddEventHandler("onResource" .. event, function(name, ...)
		if name == GetCurrentResourceName() then print(event, ...) end
	end)
end `

// chain returns three resources, of which a depends on b, and b depends on c.
func chain() files {
	return files{
		"a/open77.lua": `server_script "main.lua" dependency "b"`,
		"a/main.lua":   ownStartStopLogger,
		"b/open77.lua": `server_script "main.lua" dependency "c >=1.2.0"`,
		"b/main.lua":   ownStartStopLogger + watcher,
		"c/open77.lua": `server_script "main.lua" version "1.2.3"`,
		"c/main.lua":   ownStartStopLogger + `Open77.ready.participate()`,
	}
}

func TestDependenciesStartFirstAndStopLast(t *testing.T) {
	h := setup.Start(t, chain())
	h.Expect("c: Start", "b: Start", "a: Start")
	h.Join("ada")
	_ = h.Restart("c")
	h.Expect("a: Stop restart", "b: Stop restart", "c: Stop restart",
		"c: Start", "b: Start", "a: Start", "b: ready 1 resource_reloaded")
	_ = h.Reload("c")
	h.Expect("c: Stop reload", "c: Start")
	h.Stop("b")
	h.Save(files{"a/main.lua": ownStartStopLogger + "-- edited"})
	h.Expect("a: Stop dependency_stopped", "b: Stop manual")
	_ = h.Reload("a")
	h.Expect("b: Start", "a: Start")
	h.Close()
	h.Close()
	h.Expect("a: Stop shutdown", "b: Stop shutdown", "c: Stop shutdown")
}

func TestAGoodSaveStartsAFailedResourceAndWhatWaitedForIt(t *testing.T) {
	broken := chain()
	broken["c/main.lua"] = "\nlocal x = = 1"
	h := setup.Start(t, broken)
	h.Expect("ERR c: failed to start: c/main.lua:2: unexpected symbol near '='",
		"ERR b: cannot start: b/open77.lua:1: the dependency c is failed",
		"ERR a: cannot start: a/open77.lua:1: the dependency b is blocked")
	h.Save(files{"other/notes.txt": "x"})
	h.Expect()
	h.Save(files{"c/main.lua": ownStartStopLogger})
	h.Expect("c: Start", "b: Start", "a: Start")
	h.Save(files{"c": ""})
	h.Advance(engine.MissingGrace)
	h.Expect("a: Stop dependency_stopped", "b: Stop dependency_stopped", "c: Stop manual",
		"ERR b: cannot start: ...missing dependency...", "ERR a: ...")
	h.Save(chain())
	h.Expect("c: Start", "b: Start", "a: Start")
}

func TestABadResourceGetsAClearErrorAndHarmsNoOther(t *testing.T) {
	for manifest, want := range map[string]string{
		`server_scrpt "main.lua"`: `bad/open77.lua:1: unknown key 'server_scrpt'; did you mean "server_script"?`,
		"\nserver_script 'Main.lua'": `bad/open77.lua:2: script_pattern_empty:Main.lua (no such file); ` +
			`did you mean "main.lua"?`,
		`server_script "../good/main.lua"`: `must be a path inside the resource's folder`,
		`server_script "@good/main.lua"`:   `cross_resource_include_refused:@good/main.lua`,
		`server_script "main.js"`:          `is not a .lua file`,
		`server_script = "main.lua"`:       `expected a value in quotes`,
		`server_scripts { "a" "b" }`:       `expected ',' or '}'`,
		`for i = 1, 2 do end`:              `is never run`,
		`resource "other"`:                 `its folder is "bad"`,
		`dependency "god"`:                 `missing dependency: no resource "god"; did you mean "good"?`,
		`dependency "good >=2"`:            `needs good >=2, but its version is 0.0.0`,
		`dependency "bad"`:                 `dependency cycle: bad -> bad`,
		`server_script "waits.lua"`:        `bad/waits.lua:1: cannot wait while the resource is loading`,
		`server_script "spins.lua"`:        `bad/spins.lua:1: execution budget exceeded`,
	} {
		h := setup.Start(t, files{
			"bad/open77.lua": manifest,
			"bad/main.lua":   " ",
			"bad/waits.lua":  "Wait(0)",
			"bad/spins.lua":  "while true do end",
			"good":           watcher,
		}, "limits.instructions=100000", "limits.loadInstructions=100000")
		h.Join("ada")
		h.Expect("ERR bad: ..."+want+"...", "good: ready 1 no_holds")
	}
}

func TestACycleNamesItsMembers(t *testing.T) {
	h := setup.Start(t, files{"a/open77.lua": `dependency "b"`, "b/open77.lua": `dependency "a"`})
	h.Expect("ERR a: ...dependency cycle: b -> a -> b", "ERR b: ...dependency cycle: a -> b -> a")
}

func TestManifestsAsPeopleWriteThem(t *testing.T) {
	h := setup.Start(t, files{
		"[cat]/café/Open77.lua": "\uFEFF-- note\r\n" +
			"fx_version 'cerulean'\r\n" +
			"server_scripts({ 'server\\\\z.lua', './server/**/*.lua', })\r\n" +
			"shared_script [[s p.lua]];",
		"[cat]/café/s p.lua":          "\uFEFFprint('shared')\r\n",
		"[cat]/café/server/a.lua":     `print("a")`,
		"[cat]/café/server/sub/b.lua": `print("b")`,
		"[cat]/café/server/z.lua":     `print("z")`,
		"[cat]/café/server/.#a.lua":   `print("lock file")`,
		"[cat]/café/unused.lua":       `not Lua at all`,
	}, "resources.load=[cat]/*")
	h.Expect("café: shared", "café: z", "café: a", "café: b")
}

func TestWhichResourcesStart(t *testing.T) {
	withBundled := setup
	withBundled.BuiltIn = fstest.MapFS{
		"on/open77.lua":  {},
		"off/open77.lua": {},
		"own/open77.lua": {Data: []byte("broken")},
	}
	h := withBundled.Start(t, files{
		"a": " ", "skipped": " ", "own": " ", "manual/open77.lua": "auto_start false",
		"x/twin/open77.lua": " ", "y/twin/open77.lua": " ", "stray/main.lua": " ",
	}, "resources.load=*,on,!skip*,onn")
	h.Expect("WRN : stray has Lua files, but no open77.lua...",
		`WRN : resources.load: nothing matches "onn"; did you mean "on"?`,
		"ERR twin: failed to start: two folders have this name: x/twin and y/twin")
	var running []string
	for _, i := range h.Instances() {
		running = append(running, i.Name())
	}
	hosttest.ExpectLines(t, running, "a", "own", "on")
}

func TestOnlyAChangeToWhatRunsReloads(t *testing.T) {
	const main = `print(require("lib.word"))`
	h := setup.Start(t, files{"a": main, "a/lib/word.lua": `return "one"`})
	h.Save(files{"a": main, "a/data/store.lua": "return 1", "a/tests/a_test.lua": "x"})
	h.Expect("a: one")
	h.Save(files{"a/lib/word.lua": `return "two" +`})
	h.Expect("ERR a: reload failed, ...: a/lib/word.lua:1: unexpected symbol near <eof>")
	h.Save(files{"a/lib/word.lua": `return "one"`})
	h.Expect()
	if h.Resource("a").Err != nil {
		t.Fatal("undoing the broken save left its error")
	}
	h.Save(files{"a/lib/word.lua": `return "two"`})
	h.Expect("a: two")
}

func TestSavedStateSurvivesOnlyAReload(t *testing.T) {
	h := setup.Start(t, files{"a": `local state = Open77.state.load() or {[7] = 0}
		state[7] = state[7] + 1
		print(state[7], Open77.state.save(state), GetCurrentResourceGeneration())`})
	_ = h.Reload("a")
	_ = h.Restart("a")
	h.Expect("a: 1 true 1", "a: 2 true 2", "a: 1 true 3")
}

func TestHandlersDoNotPileUpOverRestarts(t *testing.T) {
	script := onGo(`print("handled")`) + `RegisterCommand("go", function() print("command") end)`
	h := setup.Start(t, files{"a": script, "b": " "})
	for range 100 {
		_ = h.Restart("a")
	}
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	ada.Say("/GO")
	h.Expect("a: handled", "a: command")
}

func TestTheSameSeedGivesTheSameTrace(t *testing.T) {
	trace := func(seed int) string {
		const printsChance = `SetTick(function() print(math.random(1e9), {}, GetUnixTime()) end)`
		h := setup.Start(t, files{"a": participant + watcher, "b": printsChance},
			fmt.Sprint("simulation.seed=", seed))
		h.Join("ada")
		h.Advance(11 * time.Second)
		return fmt.Sprint(h.Logged(), h.Resource("b").State == engine.Running)
	}
	if first := trace(1); first != trace(1) || first == trace(2) {
		t.Fatal("traces do not follow the seed")
	}
}
