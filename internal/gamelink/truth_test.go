package gamelink_test

import (
	"testing"
	"time"
)

// These tests check that scripts are told what the game has reported, and nothing else.

const bareBody = `{"type":"body","player":"a"}`

func TestWhatABodyReportLeavesOutIsUnknown(t *testing.T) {
	l := start(t, `origin = vec3(0, 0, 0)
		AddEventHandler("open77:playerDied", function(_, how) print(json.decode(how).position) end)`)
	l.attach("bodies", "positions", "health")
	l.report(joinAda, bareBody)

	expectNothingKnown := func() {
		t.Helper()
		l.run(`players.position(1), next(players.positions()), #players.nearby(origin), players.distance(1, origin)`)
		l.run(`players.getHealth(1), Open77.stats.getHealth(1)`)
		l.run(`players.get(1).position, players.get(1).heading, players.get(1).health, players.get(1).fresh`)
		l.run(`players.getLifeState(1).position, players.getLifeState(1).yaw, players.getLifeState(1).health`)
		l.run(`Open77.zones.containsPlayer(1, { position = origin, radius = 5 })`)
		l.Expect("r: nil nil 0 nil position_unknown", "r: nil nil", "r: nil nil nil false",
			"r: nil nil nil", "r: nil position_unknown")
	}
	expectNothingKnown()

	l.report(`{"type":"died","player":"a"}`, `{"type":"positions","bodies":[{"player":"a","x":1,"y":2,"z":3}]}`)
	l.run(`players.position(1).x, players.get(1).heading, players.getHealth(1).health`)
	l.Expect("r: nil", "r: 1.0 nil 0.0")

	// A new life is not where the corpse lay.
	l.report(bareBody)
	expectNothingKnown()
}

func TestAPositionWithoutAHeadingKeepsTheHeading(t *testing.T) {
	l := withAda(t, "")
	l.report(`{"type":"positions","bodies":[{"player":"a","x":1,"y":2,"z":3,"heading":90}]}`,
		`{"type":"positions","bodies":[{"player":"a","x":2,"y":2,"z":3}]}`)
	l.run(`players.get(1).heading`)
	l.Expect("r: 90.0")
}

func TestAMoveDuringTheChecksCounts(t *testing.T) {
	l := start(t, `AddEventHandler("onPlayerConnecting", function(_, deferrals)
		deferrals.defer() Wait(100) deferrals.done()
	end)`)
	l.attach("bodies", "positions")
	l.report(joinAda, bareBody, `{"type":"positions","bodies":[{"player":"a","x":7,"y":2,"z":3}]}`)
	l.Advance(time.Second)
	l.run(`players.position(1).x`)
	l.Expect("r: 7.0")
}

func TestATeleportThatIsDoneWithNoPositionHasReachedItsDestination(t *testing.T) {
	l := start(t, "")
	l.attach("bodies", "placement")
	l.report(joinAda, bareBody)
	l.run(`players.teleport(1, vec3(5000, 5000, 300)):await().z`)
	l.report(`{"type":"done","id":1}`)
	l.Expect("r: 300.0")
}

func TestARefusedTeleportMovesNobody(t *testing.T) {
	l := withAda(t, "")
	l.run(`select(2, players.teleport(1, vec3(5000, 5000, 300)):await()), players.position(1).z`)
	l.report(`{"type":"done","id":1,"error":"blocked"}`)
	l.Expect("r: blocked 3.0")
}

func TestTheStatsEventHasOnlyReportedNumbers(t *testing.T) {
	const script = `AddEventHandler("open77:playerStatsChanged", function(_, health, maximum, stamina)
		print(health, maximum, tonumber(stamina))
	end)`
	l := withAda(t, script)
	l.report(`{"type":"died","player":"a"}`, `{"type":"body","player":"a","health":5}`,
		`{"type":"health","player":"a","health":30}`)
	l.Expect("r: 20 20 nil", "r: 0 20 nil", "r: 5 20 nil", "r: 30 30 nil")

	l = start(t, script)
	l.attach("bodies")
	l.report(joinAda, bareBody, `{"type":"died","player":"a"}`, bareBody)
	l.Expect()
}

func TestExtrasAndScopesAreNotMadeUp(t *testing.T) {
	l := withAda(t, `AddEventHandler("onPlayerEnteredScope", print) AddEventHandler("onPlayerLeftScope", print)`)
	l.report(joinBob, `{"type":"body","player":"b","position":{"x":9000,"y":0,"z":0}}`)
	l.run(`players.getHealth(1).armor, players.get(1).armor, players.get(1).fallDamage, players.closest(1).speed`)
	l.run(`players.isInScope(1, 2)`)
	l.run(`players.requestLifeResync(1)`)
	l.report(`{"type":"leave","player":"b"}`)
	l.Expect("r: nil nil nil nil", "r: false unsupported_by_game", "r: false unsupported_by_game")
}

func TestPositionsAgeWhileTheLinkIsBroken(t *testing.T) {
	l := withAda(t, `here = { position = vec3(1, 2, 3), radius = 5 }`)
	l.GameStatus.LinkBroken = true
	l.GameStatus.LinkBrokenAt = l.Loop.Now()
	l.Advance(2 * time.Second)
	l.run(`players.get(1).ageMs, players.get(1).fresh, GetPlayerLastMsg(1)`)
	l.run(`#Open77.zones.playersIn(here), #Open77.zones.playersIn(here, { maxAgeMs = 500 })`)
	l.run(`Open77.zones.containsPlayer(1, here, { maxAgeMs = 500 })`)
	l.Expect("r: 2000 false 2000", "r: 1 0", "r: nil position_unknown")
}

func TestARevivalIsWhereTheyFellAndHasItsGrace(t *testing.T) {
	l := withAda(t, `AddEventHandler("open77:playerRevived", function() print("revived") end)
		AddEventHandler("open77:playerRespawned", function() print("respawned") end)`)
	l.report(`{"type":"died","player":"a"}`)
	l.run(`players.revive(1, { graceMs = 1000 })`)
	l.expectOrders(`{"type":"respawn","player":"a","position":{"x":1,"y":2,"z":3},"health":4}`)
	l.report(bareBody)
	l.run(`players.damage(1, 1)`)
	l.Advance(time.Second)
	l.run(`players.damage(1, 2)`)
	l.expectOrders(`{"type":"damage","player":"a","points":2}`)

	l.report(`{"type":"died","player":"a"}`, bareBody)
	l.Expect("r: true", "r: revived", "r: true", "r: true", "r: respawned")
}

func TestSuggestionsNeedClientEventsButNoAttachedGame(t *testing.T) {
	l := start(t, `print(Open77.chat.addSuggestion("/home"))`)
	l.attach()
	l.run(`Open77.chat.addSuggestion("/away")`)
	l.Expect("r: true", "r: false unsupported_by_game")
}
