package stdlib_test

import (
	"testing"

	"github.com/readyroom/readyroom/host/hosttest"
)

func TestALife(t *testing.T) {
	h, ada := play(t, `local p = Open77.players
		AddEventHandler("onPlayerLifeStateChanged", print)
		print(p.teleport(1, {x = 1, y = 2, z = 3}, {heading = 90}):await().state, json.encode(p.position(1)))
		print(select(2, p.teleport(1, {x = 1})), select(2, p.teleport(1, {x = 0/0, y = 0, z = 0})), select(2, p.kill(1, {cause = "luck"})))
		print(p.kill(1), p.isDead(1), p.getLifeState(1).weapon, p.teleport(1, {x = 1, y = 2, z = 3}))
		print(p.revive(1), p.getLifeState(1).health, p.respawn(1))
		p.kill(1)
		print(p.respawn(1, {position = {x = 9, y = 9, z = 9}}), p.get(1).position.x, p.kill(2))
		p.kill(1)`)
	ada.Spawn()
	h.Expect(`a: settled {"x":1.0,"y":2.0,"z":3.0,"bucket":0}`, "a: invalid_position invalid_position invalid_argument",
		"a: true true resource:a nil player_not_alive", "a: true 0.2 false invalid_state", "a: true 9.0 false player_not_found",
		"a: 1 2 dead killed", "a: 1 3 alive revived", "a: 1 4 dead killed", "a: 1 5 alive respawned", "a: 1 6 dead killed")
	hosttest.ExpectLines(t, ada.Received("player:life"), "...teleported...", "...killed...", "...revived...", "...killed...", "...respawned...", "...killed...")
}
