package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/readyroom/readyroom/internal/engine"
	"github.com/readyroom/readyroom/internal/enginetest"
)

// atOwnStop runs Lua in a resource's handler of its own stop.
func atOwnStop(body string) string {
	// It stays on one line, since tests expect the line numbers of what follows it.
	return `AddEventHandler("onResourceStop", function(name) ` +
		`if name == GetCurrentResourceName() then ` + body + ` end end) `
}

// slowToStop takes a second to stop.
var slowToStop = atOwnStop(`Wait(1000) print("saved")`)

// clerk stands for a database: its export answers after a given time.
const clerk = `exports("file", function(ms, what) Wait(ms) print("filed", what) end) `

// generation numbers the lines of a resource, which print(...) then starts with.
const generation = `local print = function(...) print(GetCurrentResourceGeneration(), ...) end `

func TestNewCodeSeesWhatTheOldStoredAsItStopped(t *testing.T) {
	for name, script := range map[string]string{
		"kvp":   `local coins = Open77.kvp.get("coins", 0) ` + atOwnStop(`Open77.kvp.set("coins", coins)`),
		"state": `local coins = Open77.state.load() or 0 ` + atOwnStop(`Open77.state.save(coins)`),
		"later": `local coins = Open77.kvp.get("coins", 0) ` + atOwnStop(`Wait(0) Open77.kvp.set("coins", coins)`),
	} {
		t.Run(name, func(t *testing.T) {
			script += onGo(`coins = coins + 500`) + `print(coins)`
			h := setup.Start(t, files{"a": script})
			h.Join("ada").Emit(`["go"]`)
			for range 2 {
				script += " "
				h.Save(files{"a": script})
				h.Advance(time.Second)
			}
			h.Expect("a: 0", "a: 500", "a: 500")
		})
	}
}

func TestWhatNewCodeStoresWhileLoadingIsStoredOnceAndAfterTheOldCodesSave(t *testing.T) {
	script := `print("load", Open77.kvp.increment("loads")) ` + atOwnStop(`print("stop", Open77.kvp.get("loads"))`)
	h := setup.Start(t, files{"a": script})
	h.Save(files{"a": script + " "})
	h.Expect("a: load 1", "a: stop 1", "a: load 2")
}

func TestNewCodeThatFailsOnWhatWasSavedLeavesTheOldCodeRunningOnIt(t *testing.T) {
	old := `local coins = Open77.state.load() print("old", coins) ` + atOwnStop(`Open77.state.save(500)`)
	const holdsEveryone = `for _, id in ipairs(GetPlayers()) do Open77.ready.hold(id) end`
	h := setup.Start(t, files{"a": old + participant + holdsEveryone})
	ada := h.Join("ada")
	h.Save(files{"a": `assert(not Open77.state.load(), "unreadable")`})
	h.Expect("a: old nil", "a: old 500",
		"ERR a: reload failed on what the old version saved...a/main.lua:1: unreadable")
	if r := h.Resource("a"); r.State != engine.Running || r.Err == nil || ada.Gate.IsOpen() {
		t.Fatalf("it is %s with the error %v, and the gate has %v", r.State, r.Err, ada.Gate.Holds)
	}
	h.Save(files{"other": " "})
	h.Expect()
}

func TestWhenNeitherVersionLoadsOnWhatWasSavedTheResourceFails(t *testing.T) {
	script := `assert(not Open77.kvp.has("poison"), "poisoned") ` +
		atOwnStop(`Open77.kvp.set("poison", true)`) + participant
	h := setup.Start(t, files{"a": script, "b/open77.lua": `dependency "a"`, "w": watcher})
	h.Join("ada")
	h.Save(files{"a": script + " "})
	h.Expect("ERR a: reload failed, and the old version did not start again: ...poisoned...", "ERR b: cannot start...",
		"w: ready 1 resource_stopped")
}

func TestWorkInFlightFinishesOnEveryKindOfStop(t *testing.T) {
	const script = `local function file(what) Open77.exports.call("clerk", "file", 100, what):await() end
		RegisterCommand("move", function() file("debit") file("credit") end)
		CreateThread(function() file("poll") Wait(50) print("the thread runs on") end)
		SetTimeout(50, function() print("the timer fires") end)
		SetTick(function() if Stopping then print("the tick runs") end end) `
	for name, end := range map[string]func(*enginetest.Host){
		"reload": func(h *enginetest.Host) { h.Save(files{"z": " "}) },
		"stop":   func(h *enginetest.Host) { h.Stop("z") },
		"restart": func(h *enginetest.Host) {
			h.Write(files{"z": " "})
			h.Act(func() { h.Refresh(h.Scanner.Scan()) })
			_ = h.Restart("z")
		},
		"shutdown": func(h *enginetest.Host) { h.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			stop := atOwnStop(`Stopping = true
				for n = 1, 3 do file(n) end
				Open77.exports.call("clerk", "file", 100, "unawaited")`)
			h := setup.Start(t, files{"clerk": clerk, "z": script + stop})
			h.Join("ada").Say("/move")
			end(h)
			h.Advance(time.Second)
			h.Expect("clerk: filed poll", "clerk: filed debit", "clerk: filed 1", "clerk: filed credit",
				"clerk: filed 2", "clerk: filed 3", "clerk: filed unawaited")
		})
	}
}

func TestDisconnectHandlersOfAShutdownFinishBeforeAnyResourceStops(t *testing.T) {
	h := setup.Start(t, files{"z": clerk + atOwnStop(`print("closing")`), "a": `
		AddEventHandler("playerDropped", function()
			Wait(3000)
			for _, step in ipairs({ "select", "update" }) do Open77.exports.call("z", "file", 3000, step):await() end
		end)
		AddEventHandler("onPlayerDisconnected", function() Wait(60000) end)`})
	h.Join("ada")
	h.Close()
	h.Expect("z: filed select", "z: filed update", "z: closing",
		"WRN a: a/main.lua:6: event onPlayerDisconnected (a/main.lua:6) "+
			"was cut off as it needed more than 10s (shutdown)")
	if took := h.Uptime(); took != 9*time.Second {
		t.Errorf("it took %s", took)
	}
}

func TestAHandlerThatIsCutOffIsLoggedWithItsLine(t *testing.T) {
	h := setup.Start(t, files{"clerk": clerk, "z": `RegisterCommand("move", function()
			print("debit")
			Wait(100)
		end)
		RegisterCommand("ask", function() promise.new():await() end)
		CreateThread(function() while true do Wait(100) end end)
		` + atOwnStop(`Open77.exports.call("clerk", "file", 20000):await()`)})
	ada := h.Join("ada")
	ada.Say("/move")
	ada.Say("/move")
	ada.Say("/ask")
	h.Stop("z")
	h.Advance(engine.StopGrace - time.Millisecond)
	h.Expect("z: debit", "z: debit")
	h.Advance(time.Millisecond)
	h.Expect("WRN z: z/main.lua:3: command move (z/main.lua:1) was cut off in a Wait, 2 times (manual)",
		"WRN z: z/main.lua:5: command ask (z/main.lua:5) was cut off after 10s (manual)",
		"WRN z: z/main.lua:7: event onResourceStop (z/main.lua:7) was cut off after 10s (manual)")
}

func TestResourcesThatHangDoNotEachCostAShutdownTheirWholeTime(t *testing.T) {
	resources := files{
		"top/open77.lua": `dependency "r0" server_script "main.lua"`,
		"top/main.lua":   atOwnStop(`Wait(9000) print("saved")`),
	}
	for n := range 5 {
		resources[fmt.Sprint("r", n)] = atOwnStop(`print("told") promise.new():await()`)
	}
	h := setup.Start(t, resources)
	h.Close()
	said := strings.Join(h.Said(), "\n")
	savedTooLate := strings.Index(said, "top: saved") > strings.Index(said, "r0: told")
	if took := h.Uptime(); took > 25*time.Second || savedTooLate {
		t.Errorf("it took %s, and said:\n%s", took, said)
	}
}

func TestWhatComesDuringAReloadWaitsInOrderForTheNewCode(t *testing.T) {
	script := generation + slowToStop + onGo(`print("go", source, ...)`) + `
		for _, event in ipairs({ "onPlayerConnected", "onPlayerDisconnected", "chatMessage" }) do
			AddEventHandler(event, function(id) print(event, id, GetPlayerName(id)) end)
		end
		AddEventHandler("onResourceStart", function(name) if name == "a" then print("start") end end)
		RegisterCommand("do", function(id) print("do", id) end)
		Open77.net.register("ask", function() print("ask") end)`
	h := setup.Start(t, files{"a": script, "b": onGo(`print("go")`)})
	ada, cy := h.Join("ada"), h.Join("cy")
	h.Said()
	h.Save(files{"a": script + " "})
	ada.Emit(`["go", 1]`)
	ada.Say("/do")
	cy.Say("hello")
	cy.Emit(`["callback:request", 1, "a", "ask"]`)
	ada.Emit(`["go", 2]`)
	ada.Leave()
	bob := h.Join("bob")
	h.Expect("b: go", "b: go")

	h.Advance(time.Second)
	h.Expect("a: 1 saved", "a: 2 start",
		"a: 2 go 1 1", "a: 2 do 1", "a: 2 chatMessage 2 cy", "a: 2 ask", "a: 2 go 1 2",
		"a: 2 onPlayerDisconnected 1 ada", "a: 2 onPlayerConnected 3 bob")
	if di := h.Join("di"); bob.ID != 3 || di.ID != 1 {
		t.Errorf("the ids are %d and %d", bob.ID, di.ID)
	}
}

func TestJoinersWaitWhileAResourceThatHoldsOrChecksThemIsReplaced(t *testing.T) {
	const check = `AddEventHandler("playerConnecting", function(name, _, deferrals)
		if name == "mal" then deferrals.done("Not you.") end
	end)`
	checking := setup
	checking.Permissions = []string{engine.GatePermission}
	for name, restart := range map[string]bool{"reload": false, "restart": true} {
		t.Run(name, func(t *testing.T) {
			replace := func(h *enginetest.Host) {
				if restart {
					_ = h.Restart("a")
				} else {
					_ = h.Reload("a")
				}
			}
			h := checking.Start(t, files{"a": slowToStop + check})
			replace(h)
			ada, mal := h.Join("ada"), h.Join("mal")
			ada.Spawn()
			h.Advance(999 * time.Millisecond)
			waited := ada.ID == 0 && mal.Gone == ""
			h.Advance(time.Millisecond)
			if !waited || ada.Life == nil || mal.Gone != "Not you." {
				t.Errorf("waited: %v; ada has the body %v, and mal was told %q", waited, ada.Life, mal.Gone)
			}

			h = setup.Start(t, files{"a": slowToStop + participant})
			replace(h)
			ada, quitter := h.Join("ada"), h.Join("quitter")
			quitter.Leave()
			h.Advance(time.Second)
			if ada.ID != 1 || ada.Gate.IsOpen() || h.Humans() != 1 {
				t.Errorf("ada is player %d of %d, with the holds %v", ada.ID, h.Humans(), ada.Gate.Holds)
			}
		})
	}
}

func TestAHoldDoesNotExpireWhileItsHolderIsBeingReplaced(t *testing.T) {
	h := setup.Start(t, files{"a": watcher + atOwnStop(`Wait(9000)`) + `Open77.ready.participate({ timeoutMs = 2000 })
		for _, id in ipairs(GetPlayers()) do Open77.ready.hold(id) end`})
	h.Join("ada")
	_ = h.Reload("a")
	h.Advance(10999 * time.Millisecond)
	h.Expect()
	h.Advance(time.Millisecond)
	h.Expect("WRN a: hold on player 1...", "a: ready 1 timeout:a")
}

func TestCallsOfAResourceThatIsBeingReloadedReachTheNewCode(t *testing.T) {
	bank := `local coins = Open77.state.load() or 0
		exports("add", function(n) coins = coins + n return coins end) ` +
		atOwnStop(`Open77.state.save(coins) Wait(1000)`)
	later := onGo(`print(Open77.exports.call("bank", "add", 10):await())`)
	h := setup.Start(t, files{"bank": bank, "later": later, "shop": `
		local stock = 1
		RegisterCommand("buy", function()
			if stock > 0 then
				print("paid", exports.bank:add(1))
				stock = stock - 1
			end
		end)
		AddEventHandler("chatMessage", function() print(select(2, pcall(exports.bank.add, 100))) end)`})
	ada := h.Join("ada")
	_ = h.Reload("bank")
	ada.Say("/buy")
	ada.Say("/buy")
	ada.Emit(`["go"]`)
	ada.Say("hello")
	h.Expect("shop: export bank:add export_resource_unavailable")
	h.Advance(2 * time.Second)
	h.Expect("shop: paid 1", "later: 11")
}

func TestWorkInFlightMayCallBackIntoItsOwnResource(t *testing.T) {
	h := setup.Start(t, files{
		"a": `exports("name", function() return "ada" end) ` +
			atOwnStop(`Open77.exports.call("log", "note"):await() print("saved")`),
		"log": onGo(`print(exports.a:name(), "later")`) +
			`exports("note", function() Wait(10) print(exports.a:name()) end)`,
	})
	ada := h.Join("ada")
	_ = h.Reload("a")
	ada.Emit(`["go"]`)
	h.Advance(time.Second)
	h.Expect("log: ada", "a: saved", "log: ada later")
}

func TestChangesThatAreAskedForMeanwhileFollowInOrder(t *testing.T) {
	version := func(n int) files { return files{"a": slowToStop + fmt.Sprintf(`print("version %d")`, n)} }
	h := setup.Start(t, version(1))
	for n := 2; n <= 4; n++ {
		h.Save(version(n))
	}
	h.Stop("a")
	h.Advance(time.Minute)
	h.Expect("a: version 1", "a: saved", "a: version 2", "a: saved", "a: version 4", "a: saved")
}

func TestAShutdownDuringAReloadStillGivesTheNewCodeItsDisconnects(t *testing.T) {
	h := setup.Start(t, files{"a": generation + slowToStop + `AddEventHandler("playerDropped", print)`})
	h.Join("ada")
	_ = h.Reload("a")
	h.Close()
	h.Expect("a: 1 saved", "a: 2 server_shutdown", "a: 2 saved")
}

func TestAStopHandlerMayLeaveItsSavingToAnotherTask(t *testing.T) {
	const script = `local function save() Open77.kvp.set("coins", 500) end
		AddEventHandler("save", function() Wait(100) save() end)
		print(Open77.kvp.get("coins", 0)) `
	for name, handler := range map[string]string{
		"thread":  `CreateThread(function() Wait(100) save() end)`,
		"event":   `TriggerEvent("save")`,
		"timeout": `SetTimeout(100, save) SetTimeout(60000, print) ClearTimeout(SetTimeout(5000, print))`,
	} {
		t.Run(name, func(t *testing.T) {
			h := setup.Start(t, files{"a": script + atOwnStop(handler)})
			_ = h.Reload("a")
			h.Advance(100 * time.Millisecond)
			h.Expect("a: 0", "a: 500")
		})
	}
}
