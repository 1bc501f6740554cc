package stdlib_test

import (
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestHealth(t *testing.T) {
	h, ada := play(t, `local p = Open77.players
		local function show(...) local v = p.getHealth(1) print(v.health, v.maxHealth, v.armor, ...) end
		p.setArmor(1, 10) show(p.damage(1, 25)) show(p.heal(1, 99)) show(p.setMaxHealth(1, 50))
		p.setGodMode(1, true) show(p.damage(1, 99)) p.setGodMode(1, false) show(p.damage(1, 0/0))
		show(p.damage(1, 99, {killer = 7, cause = "melee"})) print(p.getLifeState(1).killer, p.heal(1, 1))
		show(RevivePlayer(1, 0.5)) KillPlayer(1) RespawnPlayer(1, 1, 2, 3) p.setFrozen(1, true) p.setVisible(1, false)
		local life = p.getLifeState(1) print(life.position.z, life.frozen, life.visible, life.ghosted)`)
	h.Expect("a: 85.0 100.0 0.0 true", "a: 100.0 100.0 0.0 true", "a: 50.0 50.0 0.0 true", "a: 50.0 50.0 0.0 true", "a: 50.0 50.0 0.0 false invalid_argument",
		"a: 0.0 50.0 0.0 true", "a: 7 false player_not_alive", "a: 25.0 50.0 0.0 true", "a: 3.0 true false false")
	hosttest.ExpectLines(t, ada.Received("player:health")[1:2], `["player:health",{"health":85.0,"maxHealth":100.0,"armor":0.0,"godMode":false}]`)
}

func TestTheGateGuardsAllThatHurts(t *testing.T) {
	h := setup.Start(t, files{"holder": `Open77.ready.participate()`, "a": onGo(`local p = Open77.players
		for _, name in ipairs({"damage", "heal", "setHealth", "setMaxHealth", "setArmor"}) do assert(select(2, p[name](1, 1)) == "player_not_ready") end
		for _, name in ipairs({"setGodMode", "setFrozen", "setVisible", "setGhosted"}) do assert(select(2, p[name](1, true)) == "player_not_ready") end
		print(p.setTag(1, "x"), SetPlayerRoutingBucket(1, 4), GetPlayerRoutingBucket(1))`)})
	ada := h.Join("ada")
	ada.Spawn()
	ada.Emit(`["go"]`)
	h.Expect("WRN a: ...holder still holds them...", "a: true true 4")
}

func TestBotsSkipTheGateAndLastAsLongAsTheirResource(t *testing.T) {
	h := setup.Start(t, files{
		"door": `Open77.ready.participate() AddEventHandler("playerConnecting", function(name) print(name) end)` + onGo(`print(Open77.bots.remove(2))`),
		"a":    `print(#Open77.bots.list(), Open77.bots.add("early"))` + onGo(`print(Open77.bots.add("Bot"), Open77.players.isBot(2), Open77.ready.isReady(2), Open77.bots.add("Two"))`),
	}, "network.maximumBots=1", "network.maximumPlayers=1")
	h.Join("ada").Emit(`["go"]`)
	_ = h.Reload("a")
	h.Expect("a: 0 nil resource_preparing", "door: ada", "a: 2 true true nil bot_limit", "door: false not_own_bot", "a: 1 nil resource_preparing")
	h.Stop("a")
	if impostor := h.Join("bot:1"); h.Player(2) != nil || h.Humans() != 1 || impostor.ID != 0 {
		t.Error("the bot stayed, counted as a human, or had a twin")
	}
}

func TestLabelsAreNeverInherited(t *testing.T) {
	h, ada := play(t, `Open77.players.setTag(1, "A\nB") Open77.players.setSide(1, "ct") print(Open77.players.tag(1), Open77.players.side(1))`)
	h.Expect("a: AB ct")
	bob := h.Join("bob")
	ada.Leave()
	hosttest.ExpectLines(t, bob.Received("player:label"), `["player:label",{"playerId":1,"name":"ada","tag":"AB","side":"ct"}]`, `..."tag":"","side":""}]`)
	hosttest.ExpectLines(t, h.Join("cy").Received("player:label"))
}

func TestFindingPlayers(t *testing.T) {
	h := setup.Start(t, files{"a": onGo(`local p = Open77.players
		p.teleport(2, {x = 30, y = 40, z = 0}) p.teleport(3, vector3(3, 4, 0)) p.teleport(4, {x = 1, y = 0, z = 0}, {bucket = 9})
		local function ids(list) for n, row in ipairs(list) do list[n] = row.playerId end return table.concat(list, ",") end
		print(ids(p.nearby(1)), ids(p.nearby(1, 10)), ids(p.nearby({x = 0, y = 0, z = 0}, 10)), p.closest(2).playerId, p.closest(1, 1), p.distance(1, 2))
		print(p.inBucket(9)[1], p.positions()[4].bucket, p.positions()[5], p.identity(1).joinedAt, p.identifiers(1).open77, p.ping(1), p.capacity())
		print(p.nearby(5)) print(p.distance(1, "far"))`)})
	ada := h.Join("ada")
	for _, c := range []*hosttest.Client{ada, h.Join("bob"), h.Join("cy"), h.Join("di")} {
		c.Spawn()
	}
	h.Join("bodiless")
	ada.Emit(`["go"]`)
	h.Expect("a: 3,2 3 1,4,3 3 nil 50.0", "a: 4 9 nil 2030-01-01T00:00:00.000Z ada 0 128", "a: nil player_not_incarnated", "a: nil invalid_position")
}

func TestVectors(t *testing.T) {
	h, _ := play(t, `local v = vector3(1, 2, 2)
		print(v, #v, -v, 2 * v - {x = 1, y = 1, z = 1}, v / 2 + 1, v.zx, v.w, v.xw, vec(1, 2), vector4(0), quat(0, 0, 0, 1), vec3({3, 4, 0}):normalize())
		print(v == vector3(v), v:dot(v), v:cross(vector3(1, 0, 0)), v:lerp(vector3(3), 0.5), v:distanceSquared({x = 0, y = 0, z = 0}), json.encode(v), v:unpack())
		print(getmetatable(v:table()), vector3(1, 2)) print(vector2("a", 1)) print(vector2(0/0, 1)) print(pcall(function() return v + vec(1, 2) end))`)
	h.Expect("a: vector3(1.0, 2.0, 2.0) 3.0 vector3(-1.0, -2.0, -2.0) vector3(1.0, 3.0, 3.0) vector3(1.5, 2.0, 2.0) vector2(2.0, 1.0) nil nil "+
		"vector2(1.0, 2.0) vector4(0.0, 0.0, 0.0, 0.0) quat(0.0, 0.0, 0.0, 1.0) vector3(0.6, 0.8, 0.0)",
		`a: true 9.0 vector3(0.0, 2.0, -2.0) vector3(2.0, 2.5, 2.5) 9.0 {"x":1.0,"y":2.0,"z":2.0} 1.0 2.0 2.0`,
		"a: nil nil invalid_vector", "a: nil invalid_vector", "a: nil invalid_vector", "a: false ...invalid_vector...")
}
