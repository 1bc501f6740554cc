package stdlib_test

import (
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestBotsSkipTheGateAndLastAsLongAsTheirResource(t *testing.T) {
	h := setup.Start(t, files{
		"door": `
			Open77.ready.participate()
			AddEventHandler("playerConnecting", function(name) print(name) end)
		` + onGo(`print(Open77.bots.remove(2))`),
		"a": `print(#Open77.bots.list(), Open77.bots.add("early"))` + onGo(`
			print(Open77.bots.add("Bot"), Open77.players.isBot(2), Open77.ready.isReady(2), Open77.bots.add("Two"))`),
	}, "network.maximumBots=1", "network.maximumPlayers=1")
	h.Join("ada").Emit(`["go"]`)
	_ = h.Reload("a")
	h.Expect(
		"a: 0 nil resource_preparing",
		"door: ada",
		"a: 2 true true nil bot_limit",
		"door: false not_own_bot",
		"a: 1 nil resource_preparing",
	)
	h.Stop("a")
	if impostor := h.Join("bot:1"); h.Player(2) != nil || h.Humans() != 1 || impostor.ID != 0 {
		t.Error("the bot stayed, counted as a human, or had a twin")
	}
}

func TestLabelsAreNeverInherited(t *testing.T) {
	h, ada := play(t, `
		Open77.players.setTag(1, "A\nB")
		Open77.players.setSide(1, "ct")
		print(Open77.players.tag(1), Open77.players.side(1))`)
	h.Expect("a: AB ct")
	bob := h.Join("bob")
	ada.Leave()
	hosttest.ExpectLines(t, bob.Received("player:label"),
		`["player:label",{"playerId":1,"name":"ada","tag":"AB","side":"ct"}]`,
		`..."tag":"","side":""}]`,
	)
	hosttest.ExpectLines(t, h.Join("cy").Received("player:label"))
}

func TestVectors(t *testing.T) {
	h, _ := play(t, `local v = vector3(1, 2, 2)
		print(v, #v, -v, 2 * v - {x = 1, y = 1, z = 1}, v / 2 + 1, v.zx, v.w, v.xw,
			vec(1, 2), vector4(0), quat(0, 0, 0, 1), vec3({3, 4, 0}):normalize())
		print(v == vector3(v), v:dot(v), v:cross(vector3(1, 0, 0)), v:lerp(vector3(3), 0.5),
			v:distanceSquared({x = 0, y = 0, z = 0}), json.encode(v), v:unpack())
		print(getmetatable(v:table()), vector3(1, 2))
		print(vector2("a", 1))
		print(vector2(0/0, 1))
		print(pcall(function() return v + vec(1, 2) end))`)
	h.Expect("a: vector3(1.0, 2.0, 2.0) 3.0 vector3(-1.0, -2.0, -2.0) vector3(1.0, 3.0, 3.0) "+
		"vector3(1.5, 2.0, 2.0) vector2(2.0, 1.0) nil nil "+
		"vector2(1.0, 2.0) vector4(0.0, 0.0, 0.0, 0.0) quat(0.0, 0.0, 0.0, 1.0) vector3(0.6, 0.8, 0.0)",
		`a: true 9.0 vector3(0.0, 2.0, -2.0) vector3(2.0, 2.5, 2.5) 9.0 {"x":1.0,"y":2.0,"z":2.0} 1.0 2.0 2.0`,
		"a: nil nil invalid_vector", "a: nil invalid_vector", "a: nil invalid_vector", "a: false ...invalid_vector...")
}
