package stdlib_test

import (
	"testing"
	"time"
)

func TestTeleport(t *testing.T) {
	s := newScene(t)
	s.is(`fields(players.teleport(1, vector3(1, 2, 3), {heading = 90, bucket = 4, fade = false}):await(), "x z state")`,
		"1.0 3.0 settled")
	s.is(`fields(GetPlayerLifeState(1), "yaw bucket"), players.setHeading(1, 45), players.get(1).yaw`,
		"90.0 4 true 45.0")
	s.got(s.ada, "player:life", "...teleported...", "...turned...")
	s.is(`players.teleport(1, {x = 1})`, "nil invalid_position")
	s.is(`players.teleport(1, {x = 0/0, y = 0, z = 0})`, "nil invalid_position")
	s.is(`players.teleport(1, origin, {heading = 0/0})`, "nil invalid_heading")
	s.is(`players.teleport(1, origin, {bucket = -1})`, "nil invalid_bucket")
	s.is(`players.teleport(1, origin, {timeoutMs = 5})`, "nil invalid_argument")
	s.is(`players.teleport(0, origin)`, "nil invalid_player")
	s.is(`players.setHeading(1, "north")`, "false invalid_heading")
	s.is(`players.kill(1), players.teleport(1, origin)`, "true nil player_not_alive")
	s.is(`players.setHeading(1, 0)`, "false player_not_alive")
}

func TestDyingAndComingBack(t *testing.T) {
	s := newScene(t)
	s.is(`listen("onPlayerLifeStateChanged", "open77:playerDied", "open77:playerKilled", "open77:playerRevived",
		"open77:playerRespawned")`, "listening")
	s.is(`players.kill(1, {cause = "luck"})`, "false invalid_argument")
	s.is(`players.kill(1), IsPlayerDead(1), players.kill(1)`, "true true false invalid_state",
		"onPlayerLifeStateChanged 1 2 dead killed",
		`open77:playerDied 1 {"killer":0,"cause":"script","weapon":"resource:a","position":{"x":0,"y":0,"z":0}}`)
	s.is(`players.respawn(1)`, "false invalid_argument")
	s.is(`players.revive(1, {graceMs = 60001})`, "false invalid_argument")
	s.is(`players.revive(1), fields(players.getLifeState(1), "health graceMs")`, "true 0.2 3000",
		"onPlayerLifeStateChanged 1 3 alive revived", "open77:playerRevived 1")
	s.is(`KillPlayer(1, 2, "melee", "knife", 5000), fields(players.getLifeState(1).impulse, "x y")`, "true 1000.0 0.0",
		"onPlayerLifeStateChanged 1 4 dead killed", "open77:playerDied 1 ...",
		`open77:playerKilled 1 2 {"killer":2,...`)
	s.is(`RespawnPlayer(1, 1, 2, 3, 90, 7, 0.5, 0), fields(players.getLifeState(1), "yaw bucket health")`,
		"true 90.0 7 0.5", "onPlayerLifeStateChanged 1 5 alive respawned", "open77:playerRespawned 1")
	s.ada.Received("")
	s.is(`RequestPlayerLifeResync(1), players.kill(9)`, "true false player_not_found")
	s.got(s.ada, "player:life", `..."phase":"alive"...`)
}

func TestAClaimLastsWhileAnyResourceHasOne(t *testing.T) {
	s := newScene(t)
	s.is(`players.setFrozen(1, true), players.setFrozen(1, true), players.setVisible(1, false)`, "true true true")
	s.in("b", `SetPlayerFrozen(1, true), SetPlayerVisible(1, true), IsPlayerVisible(1)`, "true true false")
	s.is(`players.setFrozen(1, false), IsPlayerFrozen(1), players.setFrozen(1)`, "true true false invalid_argument")
	s.ada.Received("")
	_ = s.Reload("b")
	s.is(`fields(players.getLifeState(1), "frozen visible flags")`, "false false 4")
	s.got(s.ada, "player:life", `..."bucket":0,"hidden":true}]`)
	s.Stop("a")
	s.in("b", `players.isVisible(1), players.isVisible(9), players.isFrozen(9)`, "true true nil")
}

func TestWhatEndsEachClaim(t *testing.T) {
	const claimAll = `players.setFrozen(1, true) and players.setVisible(1, false) and players.setFallDamage(1, false)
		and players.setGhosted(1, true, {autoClear = false}) and players.setDriveByEnabled(1, false)`
	const state = `players.getLifeState(1).flags, players.isFallDamageEnabled(1), players.isDriveByEnabled(1)`
	s := newScene(t)
	s.is(claimAll+", "+state, "true 15 false false")
	s.is(`buckets.setPlayer(1, 2), `+state, "true 9 false false")
	s.is(claimAll+`, players.kill(1), `+state, "true true 0 true false")
	s.is(claimAll+`, players.respawn(1, {position = origin}), `+state, "true true 9 false false")
	_ = s.Reload("a")
	s.is(state, "1 true true")
	s.is(claimAll, "true")
	s.ada.Leave()
	s.is(`players.isDriveByEnabled(1)`, "nil player_unavailable")
	s.Join("next").Spawn()
	s.is(state, "0 true true")
}

func TestAGhostClearsOnceItIsAlone(t *testing.T) {
	s := newScene(t)
	s.is(`SetPlayerGhosted(1, true, {clearDistance = 10, clearMs = 500})`, "true")
	s.Advance(5 * time.Second)
	s.is(`players.teleport(1, vector3(20, 0, 0)) and IsPlayerGhosted(1)`, "true")
	s.Advance(400 * time.Millisecond)
	s.is(`players.isGhosted(1)`, "true")
	s.Advance(100 * time.Millisecond)
	s.is(`players.isGhosted(1), players.setGhosted(1, true, {clearMs = -1})`, "false false invalid_argument")
}

func TestSpectating(t *testing.T) {
	s := newScene(t)
	s.is(`players.spectate(1, 1)`, "false cannot_spectate_self")
	s.is(`players.spectate(1, 9)`, "false target_not_found")
	s.is(`players.spectate(1, "x")`, "false invalid_target")
	s.is(`players.spectate(1, false)`, "false not_spectating")
	s.is(`players.spectate(1, 2, {height = 99})`, "false invalid_argument")
	s.is(`players.spectate(3, 2), SpectatePlayer(1, 3)`, "true false target_is_spectating")
	s.is(`players.spectate(1, 2, {distance = 9}), players.spectating(1), ids(players.spectators(2))`, "true 2 [1,3]")
	s.is(`players.spectate(3), players.spectate(1, 3), players.getLifeState(1).flags, ids(GetPlayerSpectators(2))`,
		"true true 5 []")
	s.is(`players.setGhosted(1, true), players.kill(3), players.getLifeState(1).flags, GetPlayerSpectateTarget(1)`,
		"true true 1 0")
	s.got(s.ada, "player:spectate", `["player:spectate",{"target":2,"blendMs":400.0,"distance":9.0,"height":1.5}]`,
		`..."target":3...`, `..."target":0...`)
	s.is(`players.spectate(1, 3)`, "false target_not_alive")
	s.is(`players.spectate(3, 1)`, "false spectator_not_alive")
	s.is(`players.spectate(1, 2), buckets.setPlayer(2, 5), players.spectating(1), players.spectate(1, 2)`,
		"true true 0 false different_bucket")
	s.is(`buckets.setPlayer(2, 0), players.spectate(1, 2)`, "true true")
	s.bob.Leave()
	s.is(`players.spectating(1), players.isVisible(1)`, "0 true")
}

func TestRagdoll(t *testing.T) {
	s := newScene(t)
	s.is(`listen("onPlayerMotionChanged"), players.ragdoll(1, {direction = {x = 0, y = 0}})`,
		"listening nil invalid_direction")
	s.is(`players.ragdoll(1, {durationMs = 0})`, "nil invalid_duration")
	s.is(`fields(players.ragdoll(1, {direction = {x = -1, y = 0}, durationMs = 9000}), "ok id durationMs")`,
		"true 1 3000", "onPlayerMotionChanged 1 1 active...")
	s.got(s.ada, "player:", `["player:ragdoll",{"id":"1","heading":90.0...`, `..."knockedDown":true}]`)
	s.Advance(3 * time.Second)
	s.heard("onPlayerMotionChanged 1 1 ended duration_elapsed")
	s.is(`players.ragdoll(1)`, "nil motion_busy")
	s.Advance(1500 * time.Millisecond)
	s.is(`players.ragdoll(1).ok, players.setFrozen(1, true)`, "true true", "onPlayerMotionChanged 1 2 active...")
	const cleared = `fields(players.clearTasks(1), "motion animation freeze clear")`
	s.in("b", cleared, "not_owned none not_owned true")
	s.is(cleared, "cancelled none released true", "onPlayerMotionChanged 1 2 ended cancelled")
	s.is(cleared+`, players.kill(1), players.ragdoll(1)`, "none none none true true nil body_unavailable")
}
