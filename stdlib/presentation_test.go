package stdlib_test

import (
	"testing"
	"time"
)

func TestFade(t *testing.T) {
	s := newScene(t)
	s.is(`players.fadeOut(1), FadePlayerScreen(1, true, 0, {timeoutMs = 2000}), players.fadeIn(1, 90)`,
		"true true true")
	s.got(s.ada, "player:fade", `["player:fade",{"out":true,"durationMs":500,"timeoutMs":15000}]`,
		`..."durationMs":0,"timeoutMs":2000}]`, `..."out":false,"durationMs":90...`)
	s.is(`players.fade(1, true, 10001)`, "false invalid_argument")
}

func TestScreenshot(t *testing.T) {
	const request = `players.requestScreenshot(1, {url = "https://example.invalid/up", quality = 50}):await()`
	s := newScene(t)
	s.is(`players.requestScreenshot(1, {url = "https://me:secret@example.invalid"})`, "nil invalid_url")
	s.is(`players.requestScreenshot(1, {url = "http://example.invalid", format = "gif"})`, "nil format_unsupported")
	s.is(`players.requestScreenshot(1, {url = "http://example.invalid", scale = 2})`, "nil invalid_scale")
	s.is(request + ".status")
	s.got(s.ada, "callback:",
		`["callback:request",1,"a","open77:screen:capture",{"url":"https://example.invalid/up"...`)
	s.ada.Emit(`["callback:response",1,true,{"status":201}]`)
	s.heard("201")
	s.is(request)
	s.Advance(20 * time.Second)
	s.heard("nil callback_timeout")
}

func TestHoloCallEyesGlowWhileAnyResourceWantsThem(t *testing.T) {
	s := newScene(t)
	s.is(`listen("onPlayerHoloCallEyesChanged"), players.setHoloCallEyes(1, true, {durationMs = 1000})`,
		"listening true", "onPlayerHoloCallEyesChanged 1 true")
	s.in("b", `players.setHoloCallEyes(1, true)`, "true")
	s.Advance(time.Second)
	s.is(`GetPlayerHoloCallEyes(1), players.getHoloCallEyes(9)`, "true nil player_unavailable")
	s.Stop("b")
	s.heard("onPlayerHoloCallEyesChanged 1 false")
	s.got(s.ada, "player:holo", `["player:holoCallEyes",true]`, `["player:holoCallEyes",false]`)
	s.is(`players.setHoloCallEyes(1, true, {durationMs = -1})`, "false invalid_options")
}

func TestModels(t *testing.T) {
	s := newScene(t)
	s.is(`listen("onPlayerModelChanged", "onPlayerModelReady", "onPlayerModelFailed"), players.setModel(1, "Rogue")`,
		"listening false invalid_record")
	s.is(`players.setModel(1, "Character.A", {appearance = "a/b"})`, "false invalid_appearance")
	s.is(`SetPlayerModel(1, "Character.A", {appearance = "red"})`,
		"true 1", "onPlayerModelChanged 1 Character.A red 1 set")
	s.got(s.ada, "callback:",
		`["callback:request",1,"a","player:model",{"player":1,"revision":1,"record":"Character.A"...`)
	s.in("b", `IsPlayerModelReady(1), ResetPlayerModel(1)`, "false false model_owned_by_other_resource")
	s.ada.Emit(`["callback:response",1,true]`)
	s.heard("onPlayerModelReady 1 1")
	s.is(`players.setModel(1, "Character.A", {appearance = "red", durationMs = 30000})`, "true 1")
	s.Advance(25 * time.Second)
	s.is(`fields(GetPlayerModel(1), "ready remainingMs")`, "true 5000")
	s.Advance(5 * time.Second)
	s.heard("onPlayerModelChanged 1 nil ...expired")

	s.is(`players.setModel(1, "Character.B"), players.setModel(1, "Character.C")`, "true true 4", "...B...", "...C...")
	s.ada.Emit(`["callback:response",2,true]`)
	s.Advance(20 * time.Second)
	s.heard("onPlayerModelFailed 1 4 projection_timeout", "onPlayerModelChanged 1 nil ...projection_timeout")
	s.is(`players.setModel(1, "Character.D", {resetOnDeath = true}), players.kill(1), players.getModel(1)`,
		"true true nil", "...D...", "...died")
}

func TestAttachments(t *testing.T) {
	const toBob = `{parentType = "player", parentId = 2, offset = {z = 1}}`
	s := newScene(t)
	s.is(`AddEventHandler("onPlayerAttachmentChanged", function(state) print(state.phase, state.reason) end) > 0`,
		"true")
	s.is(`fields(players.attach(1, `+toBob+`, 0), "parentId revision phase")`, "2 1 pending", "pending...")
	s.ada.Emit(`["callback:response",1,true]`)
	s.heard("active...")
	s.is(`ids(players.listAttachments()), players.getAttachment(1).offset.z`, "[1] 1.0")
	s.in("b", `ids(players.listAttachments()), players.detach(1)`, "[] nil owned_by_another_resource")
	s.is(`players.detach(1, 7)`, "nil stale_revision")
	s.is(`players.attach(2, {parentType = "player", parentId = 1})`, "nil attachment_cycle")
	s.is(`players.attach(2, {parentType = "vehicle", parentId = 1})`, "nil parent_unavailable")
	s.is(`players.attach(2, {parentType = "player", parentId = 3, offset = {x = 0/0}})`, "nil invalid_attachment")
	s.is(`buckets.setPlayer(2, 4), players.attach(1, `+toBob+`)`, "true nil wrong_bucket", "ended bucket_changed")
	s.is(`buckets.setPlayer(1, 4), players.attach(1, `+toBob+`).phase`, "true pending", "pending...")
	s.Advance(15 * time.Second)
	s.heard("ended timeout")
	s.got(s.ada, "player:detach", `["player:detach"]`, `["player:detach"]`)
}

func TestWantedLevels(t *testing.T) {
	s := newScene(t)
	s.is(`listen("onPlayerWantedChanged"), players.setWanted(1, 6)`, "listening nil invalid_wanted_level")
	s.is(`players.setWanted(1, 4).level, fields(players.setMaxWanted(1, 2), "level maxLevel")`, "4 2 2",
		"onPlayerWantedChanged 1 4 0", "onPlayerWantedChanged 1 2 4")
	s.ada.Received("")
	s.is(`fields(players.setWanted(1, 5), "level requested maxLevel")`, "2 5 2")
	s.got(s.ada, "player:wanted", `["player:wanted",{"level":2,"maxLevel":2}]`)
	s.ada.Leave()
	s.is(`players.setWanted(1, 1)`, "nil player_unavailable")
	s.Join("next")
	s.is(`fields(players.getWanted(1), "level maxLevel enabled")`, "0 5 true")
}

func TestSeatsAreThoseOfWhoeverProvidesVehicles(t *testing.T) {
	s := newScene(t)
	s.is(`players.getVehicleSeat(1), players.warpIntoVehicle(1, 7, -1)`, "nil false vehicles_unavailable")
	s.is(`rawset(Open77, "vehicles", {warpPlayerIntoVehicle = function(...) return "seated", ... end}) and
		players.forceOutOfVehicle(1), players.warpIntoVehicle(1, 7, -1)`, "false seated 1 7 -1")
}
