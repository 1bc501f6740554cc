package engine_test

import (
	"testing"
	"time"

	"github.com/readyroom/readyroom/host/hosttest"
	"github.com/readyroom/readyroom/internal/enginetest"
)

func TestEachDetail(t *testing.T) {
	for name, c := range map[string]struct {
		act  func(h *enginetest.Host, ada *enginetest.Client)
		want []string
	}{
		"cleared": {
			func(_ *enginetest.Host, ada *enginetest.Client) { ada.Emit(`["release:a"]`) },
			[]string{"a: true", "w: ready 1 cleared"},
		},
		"note": {
			func(_ *enginetest.Host, ada *enginetest.Client) {
				ada.Emit(`["release:a", 1, "a\nb123456789012345678901234567890123456789012345678901234567890éxyz"]`)
			},
			[]string{"a: true", "w: ready 1 ab123456789012345678901234567890123456789012345678901234567890éx"},
		},
		"timeout": {
			func(h *enginetest.Host, _ *enginetest.Client) { h.Advance(time.Hour) },
			[]string{"WRN a: hold on player 1 (session 1) [asking] timed out after 10s", "w: ready 1 timeout:a"},
		},
		"reload": {
			func(h *enginetest.Host, _ *enginetest.Client) { _ = h.Reload("a") },
			[]string{"w: ready 1 resource_reloaded"},
		},
		"restart": {
			func(h *enginetest.Host, _ *enginetest.Client) { _ = h.Restart("a") },
			[]string{"w: ready 1 resource_reloaded"},
		},
		"stop": {
			func(h *enginetest.Host, _ *enginetest.Client) { h.Stop("a") },
			[]string{"w: ready 1 resource_stopped"},
		},
		"removal": {
			func(h *enginetest.Host, _ *enginetest.Client) { h.Save(files{"a": ""}) },
			[]string{"w: ready 1 resource_stopped"},
		},
		"failed restart": {
			func(h *enginetest.Host, _ *enginetest.Client) {
				h.Write(files{"a": `error("no")`})
				h.Act(func() { h.Refresh(h.Scanner.Scan()) })
				_ = h.Restart("a")
			},
			[]string{"ERR a: failed to start: a/main.lua:1: no", "w: ready 1 resource_stopped"},
		},
		"out of memory": {
			func(_ *enginetest.Host, ada *enginetest.Client) { ada.Emit(`["go"]`) },
			[]string{
				"ERR a: error in event go ...: a/main.lua:4: memory budget exceeded (4 MiB)",
				"ERR a: stopped: ...",
				"w: ready 1 resource_stopped",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			fillsMemory := onGo(`local t = {} while true do t[#t + 1] = {} end`)
			h := setup.Start(t, files{"a": participant + fillsMemory, "w": watcher}, "limits.memoryMiB=4")
			ada := h.Join("ada")
			h.Expect()
			c.act(h, ada)
			h.Advance(time.Hour)
			h.Expect(c.want...)
		})
	}
}

func TestWithNoParticipantTheGateIsOpenAtOnceButAfterEveryConnectHandler(t *testing.T) {
	connect := `AddEventHandler("onPlayerConnected", function(id, name)
		print(type(id), name, Open77.ready.hold(id))
	end) `
	h := setup.Start(t, files{"a": watcher + connect, "b": watcher + connect})
	h.Join("ada")
	h.Expect("a: string ada nil already_ready", "b: string ada nil already_ready",
		"a: ready 1 no_holds", "b: ready 1 no_holds")
}

func TestAReleaseAtConnectOpensTheGateInTheSameInstant(t *testing.T) {
	h := setup.Start(t, files{
		"a": participant + `AddEventHandler("onPlayerConnected", function(id) Open77.ready.release(id) end)`,
		"w": watcher + `AddEventHandler("onPlayerConnected", function() print("connected") end)`,
	})
	h.Join("ada")
	h.Expect("w: connected", "w: ready 1 cleared")
}

func TestTheFiveCalls(t *testing.T) {
	h := setup.Start(t, files{"a": participant, "b": onGo(`
		local ready = Open77.ready
		for _, bad in ipairs({0, -1, "5", 0/0, false}) do
			assert(select(2, ready.participate({timeoutMs = bad})) == "invalid_timeout")
		end
		print(ready.isReady(9), json.encode(ready.status(9)), ready.hold(9))
		print(ready.release("9"))
		print(ready.release(1))
		print(ready.hold("1", "mine"))
		Wait(1000)
		print(ready.participate({livenessIntervalMs = 1e9}), ready.hold(1), ready.release(1, 2))
		print(ready.isReady("1"), json.encode(ready.status(1)))`)})
	h.Join("ada").Emit(`["go"]`)
	h.Advance(time.Second)
	h.Expect(
		`b: true {"known":false,"ready":true,"holds":[]} nil unknown_player`,
		"b: false unknown_player",
		"b: false not_held",
		"b: 1",
		"b: true 1 false session_mismatch",
		`b: false {"known":true,"ready":false,"session":1,"ageMs":1000,"holds":[`+
			`{"resource":"a","reason":"asking","ageMs":1000,"remainingMs":9000},`+
			`{"resource":"b","reason":"mine","ageMs":1000,"remainingMs":600000}]}`)
}

func TestExpiryTakesOneHoldAndAHeartbeatIsNeverCutOff(t *testing.T) {
	h := setup.Start(t, files{"a": participant, "w": watcher, "b": participant + onGo(`
		while Open77.ready.hold(source) do Wait(9999) end`)})
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	h.Advance(time.Hour)
	h.Expect("WRN a: hold on player 1 ...")
	ada.Emit(`["release:b"]`)
	h.Advance(time.Hour)
	h.Expect("b: true", "w: ready 1 cleared")
}

func TestAnOldSessionNeverTouchesTheNextOwnerOfTheID(t *testing.T) {
	h := setup.Start(t, files{"a": participant, "w": watcher})
	ada := h.Join("ada")
	h.Join("bob").Emit(`["release:a"]`)
	h.Expect("a: true", "w: ready 2 cleared")
	h.Advance(9 * time.Second)
	ada.Leave()
	cy := h.Join("cy")
	cy.Emit(`["release:a", 1]`)
	h.Advance(9 * time.Second)
	h.Expect("a: false session_mismatch")
	cy.Emit(`["release:a", 3]`)
	h.Expect("a: true", "w: ready 1 cleared")
}

func TestAReloadHandsOverInOneStep(t *testing.T) {
	h := setup.Start(t, files{"a": participant + watcher + startStopLogger})
	h.Join("ada")
	h.Save(files{"a": `Open77.ready.participate({reason = "new"})` + watcher + startStopLogger + `print("loading")`})
	h.Expect("a: start a", "a: stop a reload", "a: loading", "a: start a", "a: ready 1 resource_reloaded")
	if holds := h.Join("bob").Gate.Holds; len(holds) != 1 || holds[0].Reason != "new" {
		t.Fatalf("the next joiner has %v", holds)
	}
	h.Save(files{"a": watcher})
	h.Join("cy")
	h.Expect("a: stop a reload", "a: ready 2 resource_reloaded", "a: ready 3 no_holds")
}

func TestANewGenerationMayHoldAgainWhileItLoads(t *testing.T) {
	h := setup.Start(t, files{"a": participant + watcher})
	ada := h.Join("ada")
	h.Save(files{"a": participant + watcher + `print(Open77.ready.release(1)) print(Open77.ready.hold(1, "still"))`})
	h.Expect("a: false not_held", "a: 1")
	ada.Emit(`["release:a"]`)
	h.Expect("a: true", "a: ready 1 cleared")
}

func TestAFailedReloadChangesNothing(t *testing.T) {
	savesState := `Open77.state.save("old")` + onGo(`print(Open77.state.load())`)
	h := setup.Start(t, files{"a": participant + watcher + startStopLogger + savesState})
	ada := h.Join("ada")
	ada.Received("")
	h.Save(files{"a": `Open77.ready.participate({reason = "new"}) Open77.ready.hold(1, "new") Open77.state.save("new")
		TriggerClientEvent("x", -1) Open77.chat.broadcast("x") DropPlayer(1) CreateThread(print) SetTimeout(1, print)
		error("broken")`})
	h.Advance(time.Second)
	ada.Emit(`["go"]`)
	h.Expect("a: start a", "ERR a: reload failed, so the old version keeps running: a/main.lua:3: broken", "a: old")
	hosttest.ExpectLines(t, ada.Received(""))
	first := ada.Gate.Holds[0]
	next := h.Join("bob").Gate.Holds[0]
	if first.Reason != "asking" || next.Reason != "asking" {
		t.Fatal(first, next)
	}
}

func TestAStopEndsTheDeclarationAndAllPendingWork(t *testing.T) {
	h := setup.Start(t, files{"w": watcher, "a": participant + `
		SetTimeout(50, function() print("timer") end) SetTick(function() print("tick") end)
		CreateThread(function() pcall(Wait, 50) print("thread") end)`})
	h.Stop("a")
	h.Join("ada")
	h.Advance(time.Minute)
	h.Expect("w: ready 1 no_holds")
}

func TestAPlayerWhoLeavesWhileHeldLeavesNothingBehind(t *testing.T) {
	h := setup.Start(t, files{"w": watcher, "a": participant + `
		AddEventHandler("onPlayerDisconnected", function(id, why)
			print(GetPlayerName(id), why, Open77.ready.release(id))
		end)`})
	h.Join("ada").Leave()
	h.Advance(time.Hour)
	h.Expect("a: ada connection_closed false unknown_player")
	if len(h.Barrier.Gates()) != 0 || h.Player(1) != nil {
		t.Fatal("the player is still known")
	}
}

func TestTheHostEnforcesTheGate(t *testing.T) {
	const place = `local p, at = Open77.players, {x = 1, y = 2, z = 3}
		print(select(2, p.teleport(source, at)), select(2, p.kill(source)),
			select(2, p.respawn(source, {position = at})),
			select(2, p.revive(source)), p.getLifeState(source) ~= nil)`
	h := setup.Start(t, files{"a": participant + onGo(place), "b": onGo(place)})
	ada := h.Join("ada")
	ada.Emit(`["go"]`)
	h.Expect(
		"WRN a: a/main.lua:5: player_not_incarnated: ...",
		"a: player_not_incarnated player_not_incarnated player_not_incarnated player_not_incarnated false",
		"WRN b: b/main.lua:2: player_not_ready: cannot place player 1, as a still holds them...",
		"b: player_not_ready player_not_ready player_not_ready player_not_ready false")
	ada.Spawn()
	ada.Emit(`["go"]`)
	h.Expect("a: nil nil nil invalid_state true",
		"b: player_not_ready player_not_ready player_not_ready player_not_ready true")
	h.Advance(time.Minute)
	ada.Emit(`["go"]`)
	h.Expect("WRN a: hold ...", "a: nil nil nil invalid_state true", "b: nil nil nil invalid_state true")
}
